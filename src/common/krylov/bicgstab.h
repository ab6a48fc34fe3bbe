/* The scalar steps of BiCGSTAB. */
#ifndef STRATA_COMMON_KRYLOV_BICGSTAB_H
#define STRATA_COMMON_KRYLOV_BICGSTAB_H

#include "common/krylov/state.h"

HOST_DEVICE void bicgstab_length(Recurrence *state, strata_type type, Number shadow_v)
{
    BicgstabState *own = &state->bicgstab;
    own->rho = state->iterations == 0 ? 1 : own->rho;
    own->alpha = recurrence_divide(state, type, own->rho, shadow_v);
}

/* t = 0 means that the first half of the iteration solved the system, or that the second can add
 * nothing. The residual tells which. */
HOST_DEVICE void bicgstab_stabilize(Recurrence *state, strata_type type, Number ts, double tt)
{
    state->bicgstab.omega = tt == 0 ? 0 : recurrence_divide(state, type, ts, tt);
}

HOST_DEVICE void bicgstab_direction(Recurrence *state, strata_type type, Number rho)
{
    BicgstabState *own = &state->bicgstab;
    if (is_zero(type, rho)) {
        recurrence_stop(state, STRATA_REASON_BREAKDOWN);
    }
    own->beta_omega = times(type, recurrence_divide(state, type, rho, own->rho), own->alpha);
    own->beta = recurrence_divide(state, type, own->beta_omega, own->omega);
    own->rho = rho;
}

#endif
