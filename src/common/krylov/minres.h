/* The scalar steps of MINRES (Paige and Saunders, 1975). It minimises the residual in the norm of
 * M^-1, so the residual itself is updated too, for its 2-norm. */
#ifndef STRATA_COMMON_KRYLOV_MINRES_H
#define STRATA_COMMON_KRYLOV_MINRES_H

#include "common/krylov/state.h"

/* Rounding units by which a singular matrix may miss being singular. */
#define MINRES_ROUNDING_SLACK 16.0

/* beta = sqrt(u.M^-1 u) */
HOST_DEVICE double minres_norm(Recurrence *state, double form)
{
    if (!isfinite(form)) {
        recurrence_stop(state, STRATA_REASON_NON_FINITE);
    } else if (form < 0) {
        recurrence_stop(state, STRATA_REASON_INDEFINITE);
    }
    return sqrt(form);
}

HOST_DEVICE void minres_start(Recurrence *state, double form)
{
    MinresState *own = &state->minres;
    own->beta = own->rotated_rhs = minres_norm(state, form);
    own->inverse_beta = recurrence_divide(state, STRATA_F64, 1, own->beta);
    own->cosine = -1;
}

HOST_DEVICE void minres_diagonal(Recurrence *state, double alpha)
{
    MinresState *own = &state->minres;
    own->alpha = alpha;
    own->lanczos[0] = recurrence_divide(state, STRATA_F64, alpha, own->beta);
}

/* Extends the QR factorization of the Lanczos matrix by its new column. */
HOST_DEVICE void minres_rotate(Recurrence *state, double form)
{
    MinresState *own = &state->minres;
    const double beta = minres_norm(state, form);
    own->lanczos[1] = beta * real_part(own->inverse_beta);
    own->beta = beta;
    own->inverse_beta = 1 / beta;
    own->largest = fmax(own->largest, fmax(fabs(own->alpha), beta));

    const double far = own->above[1];
    const double near = own->cosine * own->above[0] + own->sine * own->alpha;
    const double unrotated = own->sine * own->above[0] - own->cosine * own->alpha;
    own->above[1] = own->sine * beta;
    own->above[0] = -own->cosine * beta;
    const double diagonal = hypot(unrotated, beta);
    own->cosine = unrotated / diagonal;
    own->sine = beta / diagonal;
    own->length = own->cosine * own->rotated_rhs;
    own->rotated_rhs *= own->sine;
    own->direction[0] = 1 / diagonal;
    own->direction[1] = near / diagonal;
    own->direction[2] = far / diagonal;
    own->residual[0] = own->sine * own->sine;
    own->residual[1] = real_part(own->length) / diagonal;
}

/* w is a column of V R^-1, so its norm bounds the condition of A from below. Where that is past
 * what the type resolves, the residual lies in a null space, and x would only grow. */
HOST_DEVICE void minres_watch_condition(Recurrence *state)
{
    MinresState *own = &state->minres;
    const double fresh = real_part(own->direction[0]) * own->largest;
    const double near = real_part(own->direction[1]);
    const double far = real_part(own->direction[2]);
    const double square = fresh * fresh + near * near * own->squares[0] +
                          far * far * own->squares[1] + 2 * near * far * own->product;
    own->product = -near * own->squares[0] - far * own->product;
    own->squares[1] = own->squares[0];
    own->squares[0] = square;
    if (!(sqrt(fabs(square)) * MINRES_ROUNDING_SLACK * state->epsilon < 1)) {
        recurrence_stop(state, STRATA_REASON_BREAKDOWN);
    }
}

#endif
