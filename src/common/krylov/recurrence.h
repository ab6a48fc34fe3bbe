/* The scalar side of the Krylov methods. It lives in device memory, and each step runs there as
 * the last act of the reduction whose sums it takes. */
#ifndef STRATA_COMMON_KRYLOV_RECURRENCE_H
#define STRATA_COMMON_KRYLOV_RECURRENCE_H

#include "common/krylov/bicgstab.h"
#include "common/krylov/cg.h"
#include "common/krylov/gmres.h"
#include "common/krylov/minres.h"

/* u.v is the sum of conj(u(i)) v(i). */
typedef enum {
    STEP_NONE,               /* No sums are taken. */
    STEP_DEFERRED,           /* They are only left in memory, for other ranks to add to. */
    STEP_CG_DIRECTION,       /* r.z */
    STEP_CG_LENGTH,          /* p.Ap */
    STEP_CG_RESIDUAL,        /* r.r */
    STEP_CG_BOTH,            /* r.z, r.r: the residual, and then the next direction */
    STEP_BICGSTAB_LENGTH,    /* shadow.v */
    STEP_BICGSTAB_STABILIZE, /* s.t, t.t */
    STEP_BICGSTAB_RESIDUAL,  /* shadow.r, r.r */
    STEP_MINRES_START,       /* u.z */
    STEP_MINRES_DIAGONAL,    /* v.Av */
    STEP_MINRES_ROTATE,      /* u.z */
    STEP_MINRES_RESIDUAL,    /* r.r */
    STEP_GMRES_PROJECT,      /* w against each basis vector */
    STEP_GMRES_REPROJECT,    /* the same again */
    STEP_GMRES_ROTATE,       /* w.w */
    STEP_GMRES_SOLVE         /* None; runs after the stop. */
} Step;

/* The sums are of `type`, f64 or c128. Where one must be real, its first part is all that is read.
 */
HOST_DEVICE void recurrence_serial_step(Recurrence *state, Step step, strata_type type,
                                        const double *sums)
{
    const int32_t second = value_parts(type);
    switch (step) {
    case STEP_CG_DIRECTION:
        cg_direction(state, type, load(type, sums, 0));
        break;
    case STEP_CG_LENGTH:
        cg_length(state, type, load(type, sums, 0));
        break;
    case STEP_CG_RESIDUAL:
        cg_residual(state, sums[0]);
        break;
    case STEP_MINRES_RESIDUAL:
        recurrence_end_iteration(state, sqrt(sums[0]));
        break;
    case STEP_CG_BOTH:
        cg_residual(state, sums[second]);
        cg_direction(state, type, load(type, sums, 0));
        break;
    case STEP_BICGSTAB_LENGTH:
        bicgstab_length(state, type, load(type, sums, 0));
        break;
    case STEP_BICGSTAB_STABILIZE:
        bicgstab_stabilize(state, type, conjugate(load(type, sums, 0)), sums[second]);
        break;
    case STEP_BICGSTAB_RESIDUAL:
        recurrence_end_iteration(state, sqrt(sums[second]));
        bicgstab_direction(state, type, load(type, sums, 0));
        break;
    case STEP_MINRES_START:
        minres_start(state, sums[0]);
        break;
    case STEP_MINRES_DIAGONAL:
        minres_diagonal(state, sums[0]);
        break;
    case STEP_MINRES_ROTATE:
        minres_rotate(state, sums[0]);
        minres_watch_condition(state);
        break;
    case STEP_GMRES_ROTATE:
        gmres_rotate(state, type, sqrt(sums[0]));
        break;
    case STEP_GMRES_SOLVE:
        gmres_solve(state, type);
        break;
    default:
        break;
    }
}

/* Each of `threads` threads calls this. Most steps are the first one's alone. */
HOST_DEVICE void recurrence_step(Recurrence *state, Step step, strata_type type, const double *sums,
                                 int32_t thread, int32_t threads)
{
    if (step == STEP_GMRES_PROJECT || step == STEP_GMRES_REPROJECT) {
        for (int32_t i = thread; i <= state->iterations && !state->stopped; i += threads) {
            gmres_project(state, i, load(type, sums, i), step == STEP_GMRES_REPROJECT);
        }
    } else if (thread == 0 && (!state->stopped || step == STEP_GMRES_SOLVE)) {
        recurrence_serial_step(state, step, type, sums);
    }
}

#endif
