/* What a time-stepping code does: new values, a new preconditioner and a solve, over and over.
 * It asserts nothing itself, so that any thread may run it. */
#ifndef STRATA_TESTS_WORKLOAD_H
#define STRATA_TESTS_WORKLOAD_H

#include "stress/simulations.h"

/* Cycles take the simulation's solvers in turn, and the sets of values too. */
enum { VALUE_SETS = 3 };

typedef struct {
    strata_context *context;
    strata_matrix *stiffness;
    strata_matrix *lower;
    strata_matrix *mass;
    strata_matrix *sum;
    strata_matrix *a;
    int solver_count;
    strata_precond *preconds[MAX_SOLVERS];
    strata_solver *solvers[MAX_SOLVERS];
    void *b;
    void *x;
    int64_t bytes;
    unsigned char *host_x;
    int64_t unconverged;
} Workload;

/* Destroy it even if this fails. */
strata_status workload_create(strata_context *context, strata_type type, Simulation simulation,
                              Workload *workload);
void workload_destroy(void *workload);

/* The cycles in which each solver meets each set of values. */
int workload_period(const Workload *workload);

/* Runs those cycles, and hashes the bits of their solutions and reports. Once a solve has not
 * converged, the digest is 0. */
strata_status workload_run_period(Workload *workload, uint64_t *digest);

/* One period of a new workload. */
strata_status workload_digest(strata_context *context, strata_type type, Simulation simulation,
                              uint64_t *digest);

#endif
