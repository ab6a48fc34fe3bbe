/* The scalar steps of GMRES. */
#ifndef STRATA_COMMON_KRYLOV_GMRES_H
#define STRATA_COMMON_KRYLOV_GMRES_H

#include "common/krylov/state.h"

HOST_DEVICE Number *gmres_column(const GmresState *own, int32_t j)
{
    return own->factor + (ptrdiff_t)j * (j + 1) / 2;
}

/* Takes w's product with basis vector i. */
HOST_DEVICE void gmres_project(const Recurrence *state, int32_t i, Number product, bool again)
{
    Number *column = gmres_column(&state->gmres, state->iterations);
    column[i] = product + (again ? column[i] : 0);
    state->gmres.weights[i] = -product;
}

/* Extends the QR factorization of the Hessenberg matrix by its new column, which ends in `below`.
 * That is real, and so are the sines. */
HOST_DEVICE void gmres_rotate(Recurrence *state, strata_type type, double below)
{
    GmresState *own = &state->gmres;
    const int32_t j = state->iterations;
    Number *column = gmres_column(own, j);
    double largest = 0;
    Number lower = column[0];
    for (int32_t i = 0; i < j; i++) {
        const Number upper =
            times(type, conjugate(own->cosines[i]), lower) + own->sines[i] * column[i + 1];
        lower = times(type, own->cosines[i], column[i + 1]) - own->sines[i] * lower;
        column[i] = upper;
        largest = fmax(largest, magnitude(type, upper));
    }
    const double diagonal = hypot(magnitude(type, lower), below);
    if (!isfinite(diagonal) || diagonal <= state->epsilon * largest) {
        recurrence_stop(state,
                        isfinite(diagonal) ? STRATA_REASON_BREAKDOWN : STRATA_REASON_NON_FINITE);
        return;
    }
    const Number cosine = lower / diagonal;
    const double sine = below / diagonal;
    const double rhs = j == 0 ? 1 : real_part(own->rotated_rhs[j]);
    own->cosines[j] = cosine;
    own->sines[j] = sine;
    column[j] = diagonal;
    own->rotated_rhs[j] = conjugate(cosine) * rhs;
    own->rotated_rhs[j + 1] = -sine * rhs;
    own->inverse_norm = 1 / below;
    recurrence_end_iteration(state, fabs(sine * rhs));
}

/* The weights that minimise the residual over the basis so far, by back substitution. */
HOST_DEVICE void gmres_solve(const Recurrence *state, strata_type type)
{
    const GmresState *own = &state->gmres;
    for (int32_t i = state->iterations - 1; i >= 0; i--) {
        Number sum = own->rotated_rhs[i];
        for (int32_t j = i + 1; j < state->iterations; j++) {
            sum -= times(type, gmres_column(own, j)[i], own->weights[j]);
        }
        own->weights[i] = sum / real_part(gmres_column(own, i)[i]);
    }
}

#endif
