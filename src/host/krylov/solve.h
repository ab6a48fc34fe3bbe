/* The loop around every method: true residuals, restarts, and the verdict.
 *
 * A solve is one or more runs, each with the method and the M^-1 that are selected at the time. */
#ifndef STRATA_KRYLOV_SOLVE_H
#define STRATA_KRYLOV_SOLVE_H

#include "krylov/forecast.h"
#include "krylov/residual.h"

/* How a run ended. */
typedef struct {
    int64_t iterations;
    strata_reason reason;
    /* The method's own residual met the target, and the true one did not follow: rounding has set
     * the attainable accuracy. */
    bool at_attainable_accuracy;
    bool too_slow;   /* It was abandoned, as its forecast was past the switch threshold. */
    double forecast; /* If so, how many more iterations it would have needed. */
} RunEnd;

/* Measures b and the first residual, which it leaves in work vector 0. */
strata_status solve_begin(Solve *solve);

/* Iterates from that residual until the solve converges or fails, or until a forecast finds that
 * more than `switch_threshold` iterations remain. */
strata_status solve_run(Solve *solve, double switch_threshold, RunEnd *end);

/* The same for solves on the first columns of a group (group.h), which share their passes. */
strata_status solves_run(Solve *const *solves, int32_t count, double switch_threshold,
                         RunEnd *ends);

/* An unpreconditioned method's count on a 2D grid grows with the root of the rows. */
static inline int64_t default_limit(double rows)
{
    return 10000 + (int64_t)(20 * sqrt(rows));
}

#endif
