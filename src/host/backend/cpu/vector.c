/* The Krylov methods' vector operations. */
#include "backend/cpu/cpu.h"

#include <string.h>

static Number scaled(strata_type type, const void *scales, int32_t i, Number value)
{
    return scales != NULL ? times(type, load(type, scales, i), value) : value;
}

static strata_status norm_sums(strata_context *context, strata_type type, int32_t length,
                               const void *x, const void *divisors, double *partials,
                               double sums[NORM_SUMS])
{
    (void)context;
    partials[NORM_SMALL] = partials[NORM_MEDIUM] = partials[NORM_LARGE] = 0;
    for (int32_t i = 0; i < length; i++) {
        norm_add_parts(partials, type,
                       load(type, x, i) / (divisors != NULL ? load_real(type, divisors, i) : 1));
    }
    memcpy(sums, partials, NORM_SUMS * sizeof *sums);
    return STRATA_OK;
}

static strata_status pair_norm_sums(strata_context *context, const Space *space,
                                    const void *const pair[2], const void *divisors,
                                    double sums[2][NORM_SUMS])
{
    TRY(norm_sums(context, space->type, space->length, pair[0], divisors, space->partials,
                  sums[0]));
    return norm_sums(context, space->type, space->length, pair[1], divisors, space->partials,
                     sums[1]);
}

static strata_status take_step(strata_context *context, const Space *space, Step step)
{
    (void)context;
    if (step != STEP_NONE) {
        recurrence_step(space->state, step, wide_type(space->type), space->sums, 0, 1);
    }
    return STRATA_OK;
}

/* Sum j = u.(scales v), where a NULL u stands for v's conjugate in any space. */
static void dot(const Space *space, int32_t j, const void *u, const void *scales, const void *v)
{
    const strata_type type = space->type;
    const bool conjugates = u == NULL || !space->is_bilinear;
    Number sum = 0;
    for (int32_t i = 0; i < space->length; i++) {
        const Number left = conjugate_if(conjugates, load(type, u != NULL ? u : v, i));
        sum += times(type, load(type, v, i), scaled(type, scales, i, left));
    }
    store(wide_type(type), space->sums, j, sum);
}

static Number term_at(strata_type type, Term term, int32_t i)
{
    const Number weight = term_weight(term);
    return !is_zero(type, weight) ? times(type, weight, load(type, term.vector, i)) : 0;
}

static strata_status combine_one(strata_context *context, const Space *space,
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
              load(type, space->correction, i) + term_at(type, corrections[0], i) +
                  term_at(type, corrections[1], i));
    }
    void *out = combination->out;
    for (int32_t i = 0; i < space->length; i++) {
        store(type, out, i,
              scaled(type, combination->term_scales, i, term_at(type, terms[0], i)) +
                  term_at(type, terms[1], i) + term_at(type, terms[2], i));
    }
    if (combination->dot_with != NULL) {
        dot(space, 0, combination->dot_with, combination->dot_scales, out);
    }
    if (combination->step != STEP_NONE) {
        dot(space, combination_sums(combination) - 1, NULL, NULL, out);
    }
    return take_step(context, space, combination->step);
}

static strata_status pass_one_basis(strata_context *context, const Space *space, BasisPass pass)
{
    if (space_is_stopped(space)) {
        return STRATA_OK;
    }
    for (int32_t i = 0; i < space->length && pass.weights != NULL; i++) {
        Number sum = load(space->type, pass.w, i);
        for (int32_t j = 0; j < pass.count; j++) {
            sum += times(space->type, pass.weights[j],
                         load(space->type, pass.basis, j * space->stride + i));
        }
        store(space->type, pass.w, i, sum);
    }
    for (int32_t j = 0; j < basis_pass_sums(&pass) && pass.step != STEP_NONE; j++) {
        const void *vector = (const char *)pass.basis + value_bytes(space->type, j * space->stride);
        dot(space, j, pass.with_itself ? NULL : vector, NULL, pass.w);
    }
    return take_step(context, space, pass.step);
}

static strata_status multiply_one(strata_context *context, const Space *space, const SpmvPlan *plan,
                                  const Spmv *product, const void *dot_with, Step step)
{
    if (space_is_stopped(space)) {
        return STRATA_OK;
    }
    TRY(cpu_value_ops.spmv(context, plan, product));
    if (step != STEP_NONE) {
        dot(space, 0, dot_with, NULL, product->y);
    }
    return take_step(context, space, step);
}

static strata_status combine(strata_context *context, const Space *space,
                             const Combination *combination)
{
    TRY(combine_one(context, space, combination));
    for (int32_t j = 1; j <= space->further_columns; j++) {
        const Space own = column_space(*space, j);
        const Combination one = column_combination(space, j, *combination);
        TRY(combine_one(context, &own, &one));
    }
    return STRATA_OK;
}

static strata_status pass_basis(strata_context *context, const Space *space, BasisPass pass)
{
    TRY(pass_one_basis(context, space, pass));
    for (int32_t j = 1; j <= space->further_columns; j++) {
        const Space own = column_space(*space, j);
        TRY(pass_one_basis(context, &own, column_pass(space, j, pass)));
    }
    return STRATA_OK;
}

static strata_status multiply(strata_context *context, const Space *space, const SpmvPlan *plan,
                              const Spmv *product, const void *dot_with, Step step)
{
    TRY(multiply_one(context, space, plan, product, dot_with, step));
    for (int32_t j = 1; j <= space->further_columns; j++) {
        const Space own = column_space(*space, j);
        Spmv one = *product;
        one.x = in_column(space, j, one.x);
        one.y = in_column(space, j, one.y);
        TRY(multiply_one(context, &own, plan, &one, in_column_if_any(space, j, dot_with), step));
    }
    return STRATA_OK;
}

static strata_status find_residual(strata_context *context, Residual residual)
{
    (void)context;
    for (int32_t row = 0; row < residual.a.csr.rows; row++) {
        find_row_residual(&residual, team_of_one(row));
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
                  scaled(type, scales, i, load(type, b.values, dense_index(b, i, j))));
        }
    }
    return STRATA_OK;
}

const VectorOps cpu_vector_ops = {
    .norm_sums = norm_sums,
    .pair_norm_sums = pair_norm_sums,
    .combine = combine,
    .pass_basis = pass_basis,
    .multiply = multiply,
    .residual = find_residual,
    .step = take_step,
    .scale_rows = scale_rows,
};
