/* The scalar steps of conjugate gradients. */
#ifndef STRATA_COMMON_KRYLOV_CG_H
#define STRATA_COMMON_KRYLOV_CG_H

#include "common/krylov/state.h"

/* A definite form keeps one sign, which may be either. `previous` is 0 the first time. */
HOST_DEVICE void cg_require_definite(Recurrence *state, double previous, double form)
{
    if (form == 0 || (previous > 0 && form < 0) || (previous < 0 && form > 0)) {
        recurrence_stop(state, STRATA_REASON_INDEFINITE);
    }
}

/* The residual can grow by the root of A's condition number. Growth well past what the type
 * resolves means that A is singular, and b outside its range. */
HOST_DEVICE void cg_residual(Recurrence *state, double square)
{
    const double most_growth = 10 / sqrt(state->epsilon);
    recurrence_end_iteration(state, sqrt(square));
    if (state->residual > most_growth * state->least_residual) {
        recurrence_stop(state, STRATA_REASON_BREAKDOWN);
    }
}

HOST_DEVICE void cg_direction(Recurrence *state, double rho)
{
    CgState *cg = &state->cg;
    cg_require_definite(state, cg->rho, rho);
    cg->beta = state->iterations == 0 ? 0 : recurrence_divide(state, rho, cg->rho);
    cg->rho = rho;
}

HOST_DEVICE void cg_length(Recurrence *state, double curvature)
{
    CgState *cg = &state->cg;
    cg_require_definite(state, cg->curvature, curvature);
    cg->curvature = curvature;
    const double alpha = recurrence_divide(state, cg->rho, curvature);
    cg->alpha = state->stopped ? 0 : alpha;
}

#endif
