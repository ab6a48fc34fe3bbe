/* Restarted GMRES (Saad and Schultz 1986) and flexible GMRES (Saad 1993), preconditioned on the
 * right. They minimise |r - A M^-1 V y| over y, where V is the Arnoldi basis.
 *
 * The basis fills the first restart + 1 work vectors, starting from the residual. After it comes
 * one vector z or, if M may vary, one for each v. */
#include "core/transfer.h"
#include "krylov/operations.h"

static void *z_vector(const Krylov *krylov, int32_t j)
{
    return work_vector(krylov, krylov->restart + 1 + (krylov->method->bases > 1 ? j : 0));
}

static strata_status iterate(const Cycle *cycle)
{
    const Krylov *krylov = cycle->krylov;
    const int32_t count = cycle->iteration + 1;
    void *basis = work_vector(krylov, 0);
    void *w = work_vector(krylov, count);
    void *z = z_vector(krylov, cycle->iteration);
    const Number *weights = krylov->gmres.weights;

    /* w = A M^-1 v(j) */
    TRY(precondition(cycle, work_vector(krylov, cycle->iteration), z));
    TRY(multiply(cycle, z, w, NULL, STEP_NONE));

    /* w -= V V^H w. Classical Gram-Schmidt, twice, is orthogonal to rounding in three passes. */
    TRY(dots(cycle, w, basis, count, STEP_GMRES_PROJECT));
    TRY(pass_basis(cycle, (BasisPass){w, basis, count, weights, false, STEP_GMRES_REPROJECT}));
    TRY(pass_basis(cycle, (BasisPass){w, basis, count, weights, true, STEP_GMRES_ROTATE}));

    /* v(j + 1) = w / |w| */
    return combine(
        cycle, (Combination){.out = w, .terms = {{1, &cycle->space.state->gmres.inverse_norm, w}}});
}

/* sum += vectors y, where y minimises the residual. */
static strata_status add_best(const Cycle *cycle, const void *vectors, void *sum)
{
    TRY(take_step(cycle, STEP_GMRES_SOLVE));
    return pass_basis(cycle, (BasisPass){.w = sum,
                                         .basis = vectors,
                                         .count = cycle->iteration,
                                         .weights = cycle->krylov->gmres.weights});
}

/* x = M^-1 V y */
static strata_status finish(const Cycle *cycle)
{
    const Krylov *krylov = cycle->krylov;
    void *z = z_vector(krylov, 0);
    TRY(device_fill(krylov->context, z, 0, vector_bytes(krylov)));
    TRY(add_best(cycle, work_vector(krylov, 0), z));
    return precondition(cycle, z, cycle->space.correction);
}

/* x = Z y */
static strata_status finish_flexible(const Cycle *cycle)
{
    return add_best(cycle, z_vector(cycle->krylov, 0), cycle->space.correction);
}

const KrylovMethod gmres_method = {
    .work_vectors = 2,
    .bases = 1,
    .squares_scale = true,
    .work = {.products = 1, .vector_passes = 55, .launches = 8},
    .iterate = iterate,
    .finish = finish,
};

const KrylovMethod fgmres_method = {
    .work_vectors = 1,
    .bases = 2,
    .squares_scale = true,
    .work = {.products = 1, .vector_passes = 55, .launches = 8},
    .iterate = iterate,
    .finish = finish_flexible,
};
