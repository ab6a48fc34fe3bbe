#include "krylov/operations.h"

#include "core/transfer.h"

static const VectorOps *vector_ops(const Krylov *krylov)
{
    return krylov->context->backend->vector;
}

strata_status vector_norm(Krylov *krylov, const void *x, double *norm)
{
    const Space *space = &krylov->space;
    double sums[NORM_SUMS];
    TRY(vector_ops(krylov)->norm_sums(krylov->context, space->type, space->length, x, NULL,
                                      space->partials, sums));
    TRY(ranks_sum(&krylov->ranks, sums, NORM_SUMS));
    *norm = norm_from_sums(sums);
    return STRATA_OK;
}

strata_status pair_norms(Krylov *krylov, const void *const pair[2], const void *divisors,
                         double norms[2])
{
    double sums[2][NORM_SUMS];
    TRY(vector_ops(krylov)->pair_norm_sums(krylov->context, &krylov->space, pair, divisors, sums));
    for (int k = 0; k < 2; k++) {
        TRY(ranks_sum(&krylov->ranks, sums[k], NORM_SUMS));
        norms[k] = norm_from_sums(sums[k]);
    }
    return STRATA_OK;
}

strata_status take_step(const Cycle *cycle, Step step)
{
    return vector_ops(cycle->krylov)->step(cycle->krylov->context, &cycle->space, step);
}

/* The step for the back end to take after its sums. With several ranks it waits for the global
 * sum. */
static Step local_step(const Cycle *cycle, Step step)
{
    return has_other_ranks(&cycle->krylov->ranks) && step != STEP_NONE ? STEP_DEFERRED : step;
}

/* Takes the step that local_step deferred, if it did. */
static strata_status global_step(const Cycle *cycle, int32_t count, Step step)
{
    if (local_step(cycle, step) == step) {
        return STRATA_OK;
    }
    Krylov *krylov = cycle->krylov;
    count *= value_parts(cycle->space.type);
    const size_t bytes = sizeof(double) * (size_t)count;
    TRY(host_copy(krylov->context, krylov->ranks.buffer, cycle->space.sums, bytes));
    TRY(ranks_sum(&krylov->ranks, krylov->ranks.buffer, count));
    TRY(host_copy(krylov->context, cycle->space.sums, krylov->ranks.buffer, bytes));
    return take_step(cycle, step);
}

strata_status combine(const Cycle *cycle, Combination combination)
{
    const Step step = combination.step;
    combination.step = local_step(cycle, step);
    TRY(vector_ops(cycle->krylov)->combine(cycle->krylov->context, &cycle->space, &combination));
    return global_step(cycle, combination_sums(&combination), step);
}

strata_status pass_basis(const Cycle *cycle, BasisPass pass)
{
    const Step step = pass.step;
    pass.step = local_step(cycle, step);
    TRY(vector_ops(cycle->krylov)->pass_basis(cycle->krylov->context, &cycle->space, pass));
    return global_step(cycle, basis_pass_sums(&pass), step);
}

strata_status dots(const Cycle *cycle, const void *x, const void *first, int32_t count, Step step)
{
    return pass_basis(cycle,
                      (BasisPass){.w = (void *)x, .basis = first, .count = count, .step = step});
}

/* A callback may fail on one rank alone. */
static strata_status apply(const Cycle *cycle, const Operator *applied, const void *x, void *y)
{
    Krylov *krylov = cycle->krylov;
    const Space *space = &cycle->space;
    const Columns columns = {space->further_columns + 1, across_columns(space, x),
                             across_columns(space, y)};
    const int32_t most = columns.count < applied->least_shared ? 1 : columns.count;
    strata_status status = STRATA_OK;
    for (int32_t done = 0; done < columns.count && status == STRATA_OK; done += most) {
        status =
            applied->apply(applied, krylov->op, some_columns(space->type, columns, done, most));
    }
    return status == STRATA_ERROR_CALLBACK ? ranks_defer_failure(&krylov->ranks, status) : status;
}

strata_status multiply(const Cycle *cycle, const void *x, void *y, const void *dot_with, Step step)
{
    const Operator *a = &cycle->krylov->a;
    if (a->apply_with_dot != NULL) {
        return a->apply_with_dot(a, cycle->krylov->op, &cycle->space, x, y, dot_with, step);
    }
    TRY(apply(cycle, a, x, y));
    return step != STEP_NONE ? dots(cycle, y, dot_with, 1, step) : STRATA_OK;
}

strata_status precondition(const Cycle *cycle, const void *r, void *z)
{
    const Krylov *krylov = cycle->krylov;
    if (!krylov->m->is_diagonal) {
        return apply(cycle, krylov->m, r, z);
    }
    return combine(cycle, (Combination){.out = z,
                                        .terms = {{krylov->identity_scale, NULL, r}},
                                        .term_scales = krylov->m->diagonal});
}

strata_status basis_products(Krylov *krylov, Basis basis, const void *x, Number *products)
{
    const BasisPass pass = {
        .w = (void *)x, .basis = basis.vectors, .count = basis.count, .step = STEP_DEFERRED};
    TRY(vector_ops(krylov)->pass_basis(krylov->context, &krylov->space, pass));
    const strata_type type = wide_type(krylov->space.type);
    double sums[2 * MAX_BASIS];
    TRY(host_copy(krylov->context, sums, krylov->space.sums, value_bytes(type, basis.count)));
    TRY(ranks_sum(&krylov->ranks, sums, basis.count * value_parts(type)));
    for (int32_t j = 0; j < basis.count; j++) {
        products[j] = load(type, sums, j);
    }
    return STRATA_OK;
}

strata_status add_basis(Krylov *krylov, Basis basis, const Number *weights, void *x)
{
    Number *sums = (Number *)krylov->space.sums;
    TRY(host_copy(krylov->context, sums, weights, sizeof *weights * (size_t)basis.count));
    const BasisPass pass = {.w = x, .basis = basis.vectors, .count = basis.count, .weights = sums};
    return vector_ops(krylov)->pass_basis(krylov->context, &krylov->space, pass);
}

strata_status conjugate_vector(const Krylov *krylov, void *x)
{
    const Space *space = &krylov->space;
    return is_complex(space->type)
               ? krylov->context->backend->values->conjugate(krylov->context, space->type,
                                                             space->length, 1, dense_vector(x),
                                                             dense_vector(x))
               : STRATA_OK;
}

/* The second pass removes what rounding left of a part that was far larger than the rest. */
strata_status project_out(Krylov *krylov, Basis basis, void *x)
{
    for (int pass = 0; pass < 2 && basis.count > 0; pass++) {
        Number weights[MAX_BASIS];
        TRY(basis_products(krylov, basis, x, weights));
        for (int32_t j = 0; j < basis.count; j++) {
            weights[j] = -weights[j];
        }
        TRY(add_basis(krylov, basis, weights, x));
    }
    return STRATA_OK;
}
