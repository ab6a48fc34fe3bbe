/* The loop around every method: true residuals, restarts, and the verdict. */
#ifndef STRATA_KRYLOV_CYCLES_H
#define STRATA_KRYLOV_CYCLES_H

#include "krylov/forecast.h"
#include "krylov/solver.h"

/* One solve, with b and x in device memory. */
typedef struct {
    strata_solver *solver;
    const void *b;
    void *x;
    bool keeps_best; /* A cycle that raises the residual is taken back, even at the limit. */

    double b_norm;
    double target;
    int64_t limit;
    double residual; /* The true one. */
    int64_t iterations;
    bool monitored; /* On any rank. */
    bool halted;    /* By a monitor. */
} Solve;

/* How a stage ended. */
typedef struct {
    strata_reason reason;
    int64_t iterations;
    bool at_rounding_floor; /* The method claimed a residual that the true one does not follow. */
    bool abandoned;         /* It would have needed more iterations than it was allowed. */
    double forecast;        /* If so, how many more. */
} StageEnd;

/* Measures b and the first residual, which it leaves in work vector 0. */
strata_status solve_begin(Solve *solve);

/* Puts the residual there again, after a change of stage. */
strata_status solve_resume(Solve *solve);

/* Runs the present stage from that residual. It is abandoned once it seems to need more than
 * `patience` further iterations. */
strata_status solve_run_stage(Solve *solve, double patience, StageEnd *end);

static inline double relative_residual(const Solve *solve, double residual)
{
    return residual == 0 ? 0 : residual / solve->b_norm;
}

#endif
