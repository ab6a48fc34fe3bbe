/* Gathers, the statistics of a matrix's values, and products with vectors. */
#include "backend/cpu/cpu.h"
#include "common/statistics.h"

static strata_status gather(strata_context *context, strata_type type, ValueMap map, int32_t count,
                            const void *input, void *values)
{
    (void)context;
    for (int32_t e = 0; e < count; e++) {
        const Span span = map_span(map, e);
        Number sum = load(type, input, map.sources[span.begin]);
        for (int32_t k = span.begin + 1; k < span.end; k++) {
            sum = rounded(type, sum + load(type, input, map.sources[k]));
        }
        store(type, values, e, sum);
    }
    return STRATA_OK;
}

static strata_status extract_diagonal(strata_context *context, strata_type type, Csr csr,
                                      const void *values, int32_t *positions, void *diagonal)
{
    (void)context;
    for (int32_t row = 0; row < diagonal_length(csr); row++) {
        const int32_t position = find_entry(csr, row, row);
        if (positions != NULL) {
            positions[row] = position;
        }
        if (diagonal != NULL) {
            store(type, diagonal, row, load_or_zero(type, values, position));
        }
    }
    return STRATA_OK;
}

static strata_status conjugate_all(strata_context *context, strata_type type, int32_t rows,
                                   int32_t columns, Dense in, Dense out)
{
    (void)context;
    for (int32_t j = 0; j < columns; j++) {
        for (int32_t i = 0; i < rows; i++) {
            store(type, out.values, dense_index(out, i, j),
                  conjugate(load(type, in.values, dense_index(in, i, j))));
        }
    }
    return STRATA_OK;
}

static strata_status measure_values(strata_context *context, strata_type type, Csr csr,
                                    const void *values, ValueStatistics *statistics)
{
    (void)context;
    const Sparse a = {type, csr, (void *)values};
    *statistics = (ValueStatistics){0};
    for (int32_t row = 0; row < csr.rows; row++) {
        Number sum = 0;
        double magnitudes = 0;
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            const Number value = load(type, values, e);
            sum += value;
            magnitudes += magnitude(type, value);
            statistics->non_finite |= !is_finite(type, value);
            if (csr.rows == csr.cols && !symmetry_is_settled(statistics)) {
                compare_with_mirror(statistics, a, row, e, find_mirror(csr, row, csr.columns[e]));
            }
        }
        count_row(&statistics->rows, a, row, sum, magnitudes);
    }
    return STRATA_OK;
}

static strata_status row_maxima(strata_context *context, Sparse a, double *maxima)
{
    (void)context;
    for (int32_t row = 0; row < a.csr.rows; row++) {
        find_row_maximum(a, team_of_one(row), maxima);
    }
    return STRATA_OK;
}

static strata_status plan_spmv(Arena *arena, Csr csr, const SpmvPlan **plan)
{
    (void)arena;
    (void)csr;
    *plan = NULL;
    return STRATA_OK;
}

static void multiply_row(const Spmm *product, int32_t row, int32_t column)
{
    const strata_type type = product->type;
    const Csr csr = product->csr;
    Number sum = 0;
    for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
        sum +=
            times(type, conjugate_if(product->conjugates, load(type, product->values, e)),
                  load(type, product->x.values, dense_index(product->x, csr.columns[e], column)));
    }
    const int64_t k = dense_index(product->y, row, column);
    const Number kept =
        product->beta != 0 ? times(type, product->beta, load(type, product->y.values, k)) : 0;
    store(type, product->y.values, k, times(type, product->alpha, sum) + kept);
}

static strata_status spmm(strata_context *context, const SpmvPlan *plan, const Spmm *product)
{
    (void)context;
    (void)plan;
    for (int32_t row = 0; row < product->csr.rows; row++) {
        for (int32_t column = 0; column < product->columns; column++) {
            multiply_row(product, row, column);
        }
    }
    return STRATA_OK;
}

static strata_status spmv(strata_context *context, const SpmvPlan *plan, const Spmv *product)
{
    return spmm(context, plan,
                &(Spmm){product->type, product->csr, product->values, 1, product->alpha,
                        dense_vector(product->x), product->beta, dense_vector(product->y),
                        product->conjugates});
}

const ValueOps cpu_value_ops = {
    .gather = gather,
    .conjugate = conjugate_all,
    .diagonal = extract_diagonal,
    .measure = measure_values,
    .row_maxima = row_maxima,
    .plan_spmv = plan_spmv,
    .spmv = spmv,
    .spmm = spmm,
};
