/* The loop around every method: true residuals, restarts, and the verdict.
 *
 * A solve is one or more runs, each with the method and the M^-1 that are selected at the time. */
#ifndef STRATA_KRYLOV_SOLVE_H
#define STRATA_KRYLOV_SOLVE_H

#include "krylov/forecast.h"
#include "krylov/history.h"

/* One solve, with b and x in device memory. The caller sets the first group of fields. */
typedef struct {
    Krylov *krylov;
    const void *b;
    void *x;
    bool use_guess;
    double rtol;
    double atol;
    int64_t limit;   /* On the iterations of all runs. If negative, solve_begin sets the default. */
    bool keeps_best; /* A cycle that raises the residual is taken back, even at the limit. */
    bool keeps_last; /* A cycle that fails is not run again to its best iterate. */
    bool ignores_rounding;  /* As in Residual. */
    Basis null_space;       /* Orthonormal. It is projected out of x. */
    const History *history; /* For the first guess, or NULL. */

    double b_norm;
    double target;
    double residual; /* The true one. */
    int64_t iterations;
    bool monitored; /* On any rank. */
    bool halted;    /* By a monitor. */
} Solve;

/* How a run ended. */
typedef struct {
    strata_reason reason;
    int64_t iterations;
    /* The method's own residual met the target, and the true one did not follow: rounding has set
     * the attainable accuracy. */
    bool at_attainable_accuracy;
    bool too_slow;   /* It was abandoned, as its forecast was past the switch threshold. */
    double forecast; /* If so, how many more iterations it would have needed. */
} RunEnd;

/* Measures b and the first residual, which it leaves in work vector 0. */
strata_status solve_begin(Solve *solve);

/* Puts the residual there again, after a change of method or of M. */
strata_status solve_resume(Solve *solve);

/* Iterates from that residual until the solve converges or fails, or until a forecast finds that
 * more than `switch_threshold` iterations remain. */
strata_status solve_run(Solve *solve, double switch_threshold, RunEnd *end);

/* An unpreconditioned method's count on a 2D grid grows with the root of the rows. */
static inline int64_t default_limit(double rows)
{
    return 10000 + (int64_t)(20 * sqrt(rows));
}

static inline double relative_residual(const Solve *solve, double residual)
{
    return residual == 0 ? 0 : residual / solve->b_norm;
}

#endif
