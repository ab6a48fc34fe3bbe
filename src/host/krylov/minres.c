/* Preconditioned MINRES. The Lanczos vectors u and the directions w each take turns in two places.
 */
#include "core/transfer.h"
#include "krylov/operations.h"

enum { R, V, Z, U, OTHER_U, W, OTHER_W, WORK_VECTORS };

/* u = r;  z = M^-1 u;  beta = sqrt(u.z) */
static strata_status begin(const Cycle *cycle)
{
    const strata_solver *solver = cycle->solver;
    void *u = work_vector(solver, U);
    void *z = work_vector(solver, Z);
    TRY(device_copy(solver->context, u, work_vector(solver, R), vector_bytes(solver)));
    TRY(precondition(cycle, u, z));
    return dots(cycle, u, z, 1, STEP_MINRES_START);
}

static strata_status iterate(const Cycle *cycle)
{
    const strata_solver *solver = cycle->solver;
    const MinresState *state = &cycle->space.state->minres;
    const int32_t turn = cycle->iteration % 2;
    void *r = work_vector(solver, R);
    void *v = work_vector(solver, V);
    void *z = work_vector(solver, Z);
    void *q = z;
    void *u = work_vector(solver, U + turn);
    void *next_u = work_vector(solver, OTHER_U - turn); /* It holds the one before u. */
    void *last_w = work_vector(solver, W + turn);
    void *w = work_vector(solver, OTHER_W - turn); /* It holds the one before last_w. */

    /* v = z / beta;  q = A v;  alpha = v.q */
    TRY(combine(cycle, (Combination){.out = v, .terms = {{1, &state->inverse_beta, z}}}));
    TRY(multiply(cycle, v, q, v, STEP_MINRES_DIAGONAL));

    /* The next u is q less its parts along the last two;  z = M^-1 u;  beta = sqrt(u.z) */
    TRY(combine(cycle, (Combination){.out = next_u,
                                     .terms = {{1, NULL, q},
                                               {-1, &state->lanczos[0], u},
                                               {-1, &state->lanczos[1], next_u}}}));
    TRY(precondition(cycle, next_u, z));
    TRY(dots(cycle, next_u, z, 1, STEP_MINRES_ROTATE));

    /* w is the next column of V R^-1;  x += length w;  r follows. */
    TRY(combine(cycle, (Combination){.out = w,
                                     .terms = {{1, &state->direction[0], v},
                                               {-1, &state->direction[1], last_w},
                                               {-1, &state->direction[2], w}}}));
    return combine(cycle, (Combination){.out = r,
                                        .terms = {{1, &state->residual[0], r},
                                                  {-1, &state->residual[1], next_u}},
                                        .corrections = {{1, &state->length, w}},
                                        .step = STEP_MINRES_RESIDUAL});
}

const KrylovMethod minres_method = {.name = "minres",
                                    .work_vectors = WORK_VECTORS,
                                    .period = 2,
                                    .begin = begin,
                                    .iterate = iterate};
