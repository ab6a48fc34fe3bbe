/* What each test starts with: a context and a type. Everything that the helpers in this folder make
 * is freed after the test, and the context must then hold nothing more. */
#ifndef STRATA_TESTS_FIXTURE_H
#define STRATA_TESTS_FIXTURE_H

#include "support/allocator.h"
#include "support/harness.h"

#include <stdint.h>

typedef struct {
    strata_context *context;
    strata_backend backend;
    strata_type type;
    bool is_complex;
    bool is_wide; /* f64 or c128. */
    size_t value_bytes;
    size_t part_bytes;        /* Of a real or an imaginary part. */
    double tolerance;         /* For a short, well-conditioned computation in this type. */
    TestAllocator *allocator; /* That of the context which the test starts with. */
} Fixture;

extern Fixture fixture;

void fixture_set_up(strata_backend backend, strata_type type);
void fixture_tear_down(void);

/* Calls `destroy` on the object after the test, and returns the object. */
void *defer(void (*destroy)(void *), void *object);

/* For loops: frees now whatever was deferred after the mark was taken. */
const void *defer_mark(void);
void release_since(const void *mark);

strata_context *keep_context(strata_context *context);
strata_matrix *keep_matrix(strata_matrix *matrix);
strata_levels *keep_levels(strata_levels *levels);
strata_sweep *keep_sweep(strata_sweep *sweep);
strata_precond *keep_precond(strata_precond *precond);
strata_solver *keep_solver(strata_solver *solver);

/* Makes a new context the fixture's, and returns the one that was. */
strata_context *switch_context(strata_context_options options);

/* The same with a CPU context, for the oracle's answer. */
strata_context *switch_to_cpu(void);

int64_t bytes_held(void);
int64_t peak_bytes(void);

/* The library's requests so far, to the fixture's allocator and to the host's heap. */
int64_t allocations(void);

/* Zeroed host memory. */
void *host_bytes(size_t bytes);
#define HOST_ARRAY(Type, count) ((Type *)host_bytes(sizeof(Type) * (size_t)(count)))

#endif
