/* The application suite: systems as HPC codes produce them, at any size, made on the host.
 * docs/benchmark.md describes each. */
#ifndef BENCH_APPLICATIONS_APPLICATIONS_H
#define BENCH_APPLICATIONS_APPLICATIONS_H

#include <stdbool.h>
#include <stdint.h>

/* A in CSR form, b, and what its user would know about it. Entry k of a complex A is
 * values[k] + i imaginary[k]. b is always real. */
typedef struct Application {
    int32_t rows;
    int32_t *offsets;
    int32_t *columns;
    double *values;
    double *imaginary; /* As long as `values`, or NULL for a real A. */
    double *b;
    int32_t block_size;
    double *coordinates;       /* x, y and z for each node, or NULL. */
    int32_t *fields;           /* 0 or 1 for each row, or NULL. */
    struct Application *schur; /* Its A is the Schur matrix. Or NULL. */
} Application;

/* NULL past the last. */
const char *application_name(int index);

/* The size at which the benchmark runs it. */
int64_t application_full_size(int index);

/* Whether it couples several kinds of physics, so that multigrid alone does not suit it. */
bool application_is_coupled(int index);

/* Whether it has `imaginary`, and so needs a complex type. */
bool application_is_complex(int index);

/* Size 0 is the benchmark's. `step` moves the bubble, and the others ignore it. It fails for an
 * unknown name, a size below 2 or too large for 32-bit indices, and for want of memory. */
bool application_create(const char *name, int64_t size, int32_t step, Application *application);

/* Also after a failure. */
void application_free(Application *application);

#endif
