#include "backend/cpu/cpu.h"

#include <string.h>

static double scale_at(strata_type type, const void *scales, int32_t i)
{
    return scales != NULL ? load_real(type, scales, i) : 1;
}

static strata_status norm_sums(strata_context *context, strata_type type, int32_t length,
                               const void *x, const void *divisors, double *partials,
                               double sums[NORM_SUMS])
{
    (void)context;
    partials[NORM_SMALL] = partials[NORM_MEDIUM] = partials[NORM_LARGE] = 0;
    for (int32_t i = 0; i < length; i++) {
        norm_add(partials, load_real(type, x, i) / scale_at(type, divisors, i));
    }
    memcpy(sums, partials, NORM_SUMS * sizeof *sums);
    return STRATA_OK;
}

static strata_status take_step(strata_context *context, const Space *space, Step step)
{
    (void)context;
    if (step != STEP_NONE) {
        recurrence_step(space->state, step, space->sums, 0, 1);
    }
    return STRATA_OK;
}

static double dot(const Space *space, const void *x, const void *scales, const void *y)
{
    const strata_type type = space->type;
    double sum = 0;
    for (int32_t i = 0; i < space->length; i++) {
        sum += load_real(type, x, i) * (scale_at(type, scales, i) * load_real(type, y, i));
    }
    return sum;
}

static double term_at(strata_type type, Term term, int32_t i)
{
    const double weight = term_weight(term);
    return weight != 0 ? weight * load_real(type, term.vector, i) : 0;
}

static strata_status combine(strata_context *context, const Space *space,
                             const Combination *combination)
{
    if (space_is_stopped(space)) {
        return STRATA_OK;
    }
    const strata_type type = space->type;
    const Term *terms = combination->terms;
    const Term *corrections = combination->corrections;
    for (int32_t i = 0; i < space->length && corrections[0].vector != NULL; i++) {
        store(type, space->correction, i,
              load_real(type, space->correction, i) + term_at(type, corrections[0], i) +
                  term_at(type, corrections[1], i));
    }
    void *out = combination->out;
    for (int32_t i = 0; i < space->length; i++) {
        store(type, out, i,
              scale_at(type, combination->term_scales, i) * term_at(type, terms[0], i) +
                  term_at(type, terms[1], i) + term_at(type, terms[2], i));
    }
    if (combination->dot_with != NULL) {
        space->sums[0] = dot(space, out, combination->dot_scales, combination->dot_with);
    }
    if (combination->step != STEP_NONE) {
        space->sums[combination_sums(combination) - 1] = dot(space, out, NULL, out);
    }
    return take_step(context, space, combination->step);
}

static strata_status pass_basis(strata_context *context, const Space *space, BasisPass pass)
{
    if (space_is_stopped(space)) {
        return STRATA_OK;
    }
    for (int32_t i = 0; i < space->length && pass.weights != NULL; i++) {
        double sum = load_real(space->type, pass.w, i);
        for (int32_t j = 0; j < pass.count; j++) {
            sum += pass.weights[j] * load_real(space->type, pass.basis, j * space->stride + i);
        }
        store(space->type, pass.w, i, sum);
    }
    for (int32_t j = 0; j < basis_pass_sums(&pass) && pass.step != STEP_NONE; j++) {
        const void *vector = (const char *)pass.basis + value_bytes(space->type, j * space->stride);
        space->sums[j] = dot(space, pass.w, NULL, pass.with_itself ? pass.w : vector);
    }
    return take_step(context, space, pass.step);
}

static strata_status multiply(strata_context *context, const Space *space, const SpmvPlan *plan,
                              const Spmv *product, const void *dot_with, Step step)
{
    if (space_is_stopped(space)) {
        return STRATA_OK;
    }
    TRY(cpu_value_ops.spmv(context, plan, product));
    if (step != STEP_NONE) {
        space->sums[0] = dot(space, product->y, NULL, dot_with);
    }
    return take_step(context, space, step);
}

static strata_status find_residual(strata_context *context, Residual residual)
{
    (void)context;
    for (int32_t row = 0; row < residual.a.csr.rows; row++) {
        store_residual(&residual, row, compensated_product(&residual, team_of_one(row)));
    }
    return STRATA_OK;
}

static strata_status scale_rows(strata_context *context, strata_type type, int32_t rows,
                                int32_t columns, const void *scales, Dense b, Dense x)
{
    (void)context;
    for (int32_t j = 0; j < columns; j++) {
        for (int32_t i = 0; i < rows; i++) {
            store(type, x.values, dense_index(x, i, j),
                  scale_at(type, scales, i) * load_real(type, b.values, dense_index(b, i, j)));
        }
    }
    return STRATA_OK;
}

const VectorOps cpu_vector_ops = {
    .norm_sums = norm_sums,
    .combine = combine,
    .pass_basis = pass_basis,
    .multiply = multiply,
    .residual = find_residual,
    .step = take_step,
    .scale_rows = scale_rows,
};
