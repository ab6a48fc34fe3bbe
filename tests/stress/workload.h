/* What a time-stepping code does: new values, a new preconditioner and a solve, over and over.
 * It asserts nothing itself, so that any thread may run it. */
#ifndef STRATA_TESTS_WORKLOAD_H
#define STRATA_TESTS_WORKLOAD_H

#include <strata/strata.h>

/* Cycles take the pairings of method and preconditioner in turn, and the sets of values too. */
enum { PAIRINGS = 4, VALUE_SETS = 3, WORKLOAD_PERIOD = PAIRINGS * VALUE_SETS };

typedef struct {
    strata_context *context;
    strata_matrix *stiffness;
    strata_matrix *lower;
    strata_matrix *mass;
    strata_matrix *sum;
    strata_matrix *a;
    strata_precond *preconds[PAIRINGS];
    strata_solver *solvers[PAIRINGS];
    void *b;
    void *x;
    int64_t bytes;
    unsigned char *host_x;
    int64_t unconverged;
} Workload;

/* A 7-point grid of edge^3 rows. Destroy it even if this fails. */
strata_status workload_create(strata_context *context, strata_type type, int64_t edge,
                              Workload *workload);
void workload_destroy(Workload *workload);

/* Runs WORKLOAD_PERIOD cycles, and hashes the bits of their solutions and reports. Once a
 * solve has not converged, the digest is 0. */
strata_status workload_run_period(Workload *workload, uint64_t *digest);

/* One period of a new workload. */
strata_status workload_digest(strata_context *context, strata_type type, int64_t edge,
                              uint64_t *digest);

#endif
