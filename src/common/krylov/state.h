/* The scalars of a Krylov method, and the tests that all methods share.
 *
 * A method solves for a correction whose right side has norm 1, so no scalar here depends on the
 * scale of b. */
#ifndef STRATA_COMMON_KRYLOV_STATE_H
#define STRATA_COMMON_KRYLOV_STATE_H

#include "common/scalar.h"

#include <stddef.h>
#include <strata/solver.h>

typedef struct {
    Number rho;
    Number alpha; /* How far x has yet to go along the latest direction. */
    Number beta;
    Number curvature;
} CgState;

typedef struct {
    Number rho;
    Number alpha;
    Number beta;
    Number beta_omega;
    Number omega;
} BicgstabState;

/* All are real. Those that weigh a vector are Numbers, as every weight is. */
typedef struct {
    double alpha; /* The Lanczos matrix's newest diagonal entry, */
    double beta;  /* and the one beside it. */
    Number inverse_beta;
    Number lanczos[2]; /* Weights of the two Lanczos vectors before the next. */
    double largest;    /* Of that matrix's entries. */

    double cosine; /* The latest rotation, */
    double sine;
    double above[2]; /* what the rotations so far leave above the next diagonal entry, */
    double rotated_rhs;

    Number direction[3]; /* and the weights in the updates of w, x and r. */
    Number length;
    Number residual[2];

    double squares[2]; /* Of the latest two w, times `largest`, in the norm of M, */
    double product;    /* and one with the other. */
} MinresState;

/* Column j of the triangular factor starts at j (j + 1) / 2. */
typedef struct {
    Number *factor;
    Number *cosines;
    double *sines;
    Number *rotated_rhs;
    Number *weights; /* Of the basis vectors, in the next linear combination. */
    Number inverse_norm;
} GmresState;

/* More than the iterations that the device may be ahead of the host. */
enum { RECENT_RESIDUALS = 160 };

typedef struct {
    double target;       /* The residual at which to stop. */
    double epsilon;      /* The vectors' rounding unit. */
    int32_t limit;       /* On the iterations. */
    int32_t is_bilinear; /* As in Space. CG is then COCG. */
    double *residuals;   /* A ring of RECENT_RESIDUALS, by iteration, or NULL. */

    int32_t iterations;
    int32_t stopped; /* Once set, steps and vector updates do nothing. */
    strata_reason reason;
    int32_t best_iteration; /* The first with the least residual. */
    double residual;
    double least_residual;

    union {
        MinresState minres; /* The largest comes first, so that an initializer zeroes them all. */
        CgState cg;
        BicgstabState bicgstab;
        GmresState gmres;
    };
} Recurrence;

HOST_DEVICE void recurrence_stop(Recurrence *state, strata_reason reason)
{
    if (!state->stopped) {
        state->stopped = 1;
        state->reason = reason;
    }
}

/* numerator / denominator, or a stop with the reason why there is no such number. */
HOST_DEVICE Number recurrence_divide(Recurrence *state, strata_type type, Number numerator,
                                     Number denominator)
{
    const Number quotient = over(type, numerator, denominator);
    if (!is_finite(type, numerator) || !is_finite(type, denominator)) {
        recurrence_stop(state, STRATA_REASON_NON_FINITE);
    } else if (!is_finite(type, quotient)) {
        recurrence_stop(state, STRATA_REASON_BREAKDOWN);
    }
    return quotient;
}

HOST_DEVICE void recurrence_end_iteration(Recurrence *state, double residual)
{
    state->iterations++;
    state->residual = residual;
    if (state->residuals != NULL) {
        state->residuals[state->iterations % RECENT_RESIDUALS] = residual;
    }
    if (residual < state->least_residual) {
        state->least_residual = residual;
        state->best_iteration = state->iterations;
    }
    if (!isfinite(residual)) {
        recurrence_stop(state, STRATA_REASON_NON_FINITE);
    } else if (residual <= state->target) {
        recurrence_stop(state, STRATA_REASON_CONVERGED);
    } else if (residual * state->epsilon > 1) {
        /* It divided by a rounding error: no digit of x is left, and going on would overflow. */
        recurrence_stop(state, STRATA_REASON_BREAKDOWN);
    } else if (state->iterations == state->limit) {
        recurrence_stop(state, STRATA_REASON_ITERATION_LIMIT);
    }
}

#endif
