/* Preconditioned MINRES (Paige and Saunders 1975), for Hermitian A and positive definite M. It
 * minimises the M^-1-norm of the residual, by the Lanczos recurrence and a QR factorization of its
 * tridiagonal matrix. The Lanczos vectors u and the directions w each take turns in two places. */
#include "core/transfer.h"
#include "krylov/operations.h"

enum { R, V, Z, U, OTHER_U, W, OTHER_W, WORK_VECTORS };

/* u = r;  z = M^-1 u;  beta = sqrt(u.z) */
static strata_status begin(const Cycle *cycle)
{
    const Krylov *krylov = cycle->krylov;
    void *u = work_vector(krylov, U);
    void *z = work_vector(krylov, Z);
    TRY(device_copy(krylov->context, u, work_vector(krylov, R), vector_bytes(krylov)));
    TRY(precondition(cycle, u, z));
    return dots(cycle, u, z, 1, STEP_MINRES_START);
}

static strata_status iterate(const Cycle *cycle)
{
    const Krylov *krylov = cycle->krylov;
    const MinresState *state = &cycle->space.state->minres;
    const int32_t turn = cycle->iteration % 2;
    void *r = work_vector(krylov, R);
    void *v = work_vector(krylov, V);
    void *z = work_vector(krylov, Z);
    void *q = z;
    void *u = work_vector(krylov, U + turn);
    void *next_u = work_vector(krylov, OTHER_U - turn); /* It holds the one before u. */
    void *last_w = work_vector(krylov, W + turn);
    void *w = work_vector(krylov, OTHER_W - turn); /* It holds the one before last_w. */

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

const KrylovMethod minres_method = {.work_vectors = WORK_VECTORS,
                                    .period = 2,
                                    .needs_symmetry = true,
                                    .squares_scale = true,
                                    .work = {.products = 1, .vector_passes = 20, .launches = 6},
                                    .begin = begin,
                                    .iterate = iterate};
