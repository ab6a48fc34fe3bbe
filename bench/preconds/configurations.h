/* The rows of the table of preconditioners. */
#ifndef BENCH_PRECONDS_CONFIGURATIONS_H
#define BENCH_PRECONDS_CONFIGURATIONS_H

#include <strata/strata.h>

/* CG runs where the matrix is symmetric with a positive diagonal, and BiCGSTAB elsewhere. */
typedef enum { FOR_CG, FOR_BICGSTAB, FOR_BOTH } Use;

typedef struct {
    const char *name;
    Use use;
    strata_precond_kind kind;
    strata_precond_options options; /* Without their size. */
} Configuration;

/* Ends with a NULL name. */
extern const Configuration configurations[];

/* Gallery names up to a NULL, used if no matrix is named. */
extern const char *const configuration_problems[];

#endif
