#include "backend/cpu/cpu.h"
#include "common/statistics.h"

static strata_status gather(strata_context *context, strata_type type, ValueMap map, int32_t count,
                            const void *input, void *values)
{
    (void)context;
    for (int32_t e = 0; e < count; e++) {
        const Span span = map_span(map, e);
        double sum = load_real(type, input, map.sources[span.begin]);
        for (int32_t k = span.begin + 1; k < span.end; k++) {
            sum = rounded_real(type, sum + load_real(type, input, map.sources[k]));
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
            store(type, diagonal, row, load_real_or_zero(type, values, position));
        }
    }
    return STRATA_OK;
}

static double diagonal_at(strata_type type, Csr csr, const void *values, int32_t row)
{
    return load_real_or_zero(type, values, find_entry(csr, row, row));
}

static void measure_symmetry(strata_type type, Csr csr, const void *values, int32_t row,
                             ValueStatistics *statistics)
{
    for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
        const int32_t column = csr.columns[e];
        const double value = load_real(type, values, e);
        const double mirror = load_real_or_zero(type, values, find_mirror(csr, row, column));
        if (column != row && value != mirror) {
            statistics->asymmetric = 1;
            statistics->asymmetric_past_rounding |=
                differ_beyond_rounding(type, value, mirror, diagonal_at(type, csr, values, row),
                                       diagonal_at(type, csr, values, column));
        }
    }
}

static strata_status measure_values(strata_context *context, strata_type type, Csr csr,
                                    const void *values, ValueStatistics *statistics)
{
    (void)context;
    *statistics = (ValueStatistics){0};
    for (int32_t row = 0; row < csr.rows; row++) {
        double sum = 0;
        double magnitudes = 0;
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            sum += load_real(type, values, e);
            magnitudes += fabs(load_real(type, values, e));
            statistics->non_finite |= !isfinite(load_real(type, values, e));
        }
        const int32_t split = lower_bound(csr.columns, csr.offsets[row], csr.offsets[row + 1], row);
        count_row(&statistics->rows, csr, row, split, diagonal_at(type, csr, values, row), sum,
                  magnitudes);
        if (csr.rows == csr.cols && !statistics->asymmetric_past_rounding) {
            measure_symmetry(type, csr, values, row, statistics);
        }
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
    double sum = 0;
    for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
        sum += load_real(type, product->values, e) *
               load_real(type, product->x.values, dense_index(product->x, csr.columns[e], column));
    }
    const int64_t k = dense_index(product->y, row, column);
    const double kept =
        product->beta != 0 ? product->beta * load_real(type, product->y.values, k) : 0;
    store(type, product->y.values, k, product->alpha * sum + kept);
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
                        dense_vector(product->x), product->beta, dense_vector(product->y)});
}

const ValueOps cpu_value_ops = {
    .gather = gather,
    .diagonal = extract_diagonal,
    .measure = measure_values,
    .row_maxima = row_maxima,
    .plan_spmv = plan_spmv,
    .spmv = spmv,
    .spmm = spmm,
};
