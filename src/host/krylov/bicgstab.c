/* BiCGSTAB, preconditioned on the right. */
#include "core/transfer.h"
#include "krylov/operations.h"

/* T follows R so that one pass gives both t.s and t.t; s overwrites r. */
enum { R, T, SHADOW, P, V, P_HAT, S_HAT, WORK_VECTORS };

static strata_status begin(const Cycle *cycle)
{
    const strata_solver *solver = cycle->solver;
    return device_copy(solver->context, work_vector(solver, SHADOW), work_vector(solver, R),
                       vector_bytes(solver));
}

static strata_status iterate(const Cycle *cycle)
{
    const strata_solver *solver = cycle->solver;
    const BicgstabState *state = &cycle->space.state->bicgstab;
    void *r = work_vector(solver, R);
    void *s = r;
    void *t = work_vector(solver, T);
    void *shadow = work_vector(solver, SHADOW);
    void *p = work_vector(solver, P);
    void *v = work_vector(solver, V);
    void *p_hat = work_vector(solver, P_HAT);
    void *s_hat = work_vector(solver, S_HAT);

    /* p = r + beta (p - omega v);  v = A M^-1 p;  alpha = shadow.r / shadow.v */
    TRY(combine(cycle,
                (Combination){
                    .out = p,
                    .terms = {{1, NULL, r}, {1, &state->beta, p}, {-1, &state->beta_omega, v}},
                }));
    TRY(precondition(cycle, p, p_hat));
    TRY(multiply(cycle, p_hat, v, shadow, STEP_BICGSTAB_LENGTH));

    /* s = r - alpha v;  t = A M^-1 s;  omega = t.s / t.t */
    TRY(combine(cycle, (Combination){.out = s, .terms = {{1, NULL, r}, {-1, &state->alpha, v}}}));
    TRY(precondition(cycle, s, s_hat));
    TRY(multiply(cycle, s_hat, t, NULL, STEP_NONE));
    TRY(dots(cycle, t, s, 2, STEP_BICGSTAB_STABILIZE));

    /* x += M^-1 (alpha p + omega s);  r = s - omega t */
    return combine(
        cycle, (Combination){.out = r,
                             .terms = {{1, NULL, s}, {-1, &state->omega, t}},
                             .corrections = {{1, &state->alpha, p_hat}, {1, &state->omega, s_hat}},
                             .dot_with = shadow,
                             .step = STEP_BICGSTAB_RESIDUAL});
}

const KrylovMethod bicgstab_method = {.name = "bicgstab",
                                      .work_vectors = WORK_VECTORS,
                                      .period = 1,
                                      .begin = begin,
                                      .iterate = iterate};
