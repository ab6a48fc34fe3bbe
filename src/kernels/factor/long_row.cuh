// One entry of a long row, by a warp:
//
//     s = a(i,j) - the sum over k < min(i, j) of l(i,k) u(k,j);
//     l(i,j) = s / u(j,j), or u(i,j) = s.
//
// Unlike row-wise elimination, this lets the entries of a row advance together wherever they do not
// need one another.
#ifndef STRATA_KERNELS_FACTOR_LONG_ROW_CUH
#define STRATA_KERNELS_FACTOR_LONG_ROW_CUH

#include "kernels/factor/factoring.cuh"

// This lane's part of the sum. The shorter of L's row and U's column is looked up in the longer.
template <typename T>
__device__ T sum_products(const Factoring<T> &matrix, const FactorPlan &plan, Span in_row,
                          Span in_column)
{
    const bool walks_row = span_length(in_row) < span_length(in_column);
    const Span walked = walks_row ? in_row : in_column;
    const Span searched = walks_row ? in_column : in_row;
    const int32_t *walked_ks = walks_row ? matrix.csr.columns : plan.upper_columns.columns;
    const int32_t *searched_ks = walks_row ? plan.upper_columns.columns : matrix.csr.columns;
    T sum = 0;
    for (int32_t left = span_length(walked) - lane_id(); left > 0; left -= WARP) {
        const int32_t own = walked.end - left;
        const int32_t found =
            find_sorted(searched_ks, searched.begin, searched.end, walked_ks[own]);
        if (found >= 0) {
            const T *l = matrix.slot(walks_row ? own : found);
            const T *u = matrix.slot(plan.upper_entries[walks_row ? found : own]);
            const T seen_l = peek(l);
            const T seen_u = peek(u);
            sum = fma(await(l, seen_l), await(u, seen_u), sum);
        }
    }
    return sum;
}

template <typename T>
__device__ void factor_entry(const Factoring<T> &matrix, const FactorPlan &plan, int32_t row,
                             int32_t entry)
{
    const int32_t column = matrix.column(entry);
    const Span in_row = {matrix.csr.offsets[row], min(entry, matrix.splits[row])};
    const Span in_column = {plan.upper_columns.offsets[column],
                            plan.upper_columns.offsets[column + 1]};
    const T *pivot = matrix.pivot(column);
    const T original = matrix.original(entry);
    const T sum = warp_sum(sum_products(matrix, plan, in_row, in_column));
    if (lane_id() != 0) {
        return;
    }
    if (column < row) {
        publish(*matrix.slot(entry), (original - sum) / await(pivot, pending<T>()));
    } else if (column > row) {
        publish(*matrix.slot(entry), matrix.right_of_diagonal(original) - sum);
    } else {
        matrix.settle_pivot(row, matrix.shifted(original) - sum);
    }
}

#endif
