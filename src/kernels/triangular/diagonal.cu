// A thread owns a row or an entry, and waits for no other.
#include "kernels/triangular/diagonal.h"

#include "kernels/common/access.cuh"
#include "kernels/common/for_each.cuh"
#include "kernels/triangular/pivot.cuh"

namespace
{

template <typename T>
cudaError_t find_zero(cudaStream_t stream, Triangle triangle, const void *values, PivotLog *log)
{
    return for_each(stream, triangle.csr.rows, [=] __device__(int32_t row) {
        const T diagonal = static_cast<const T *>(values)[triangle.splits[row]];
        if (diagonal_is_singular(Scalar<T>::tag, diagonal, T{1} / diagonal)) {
            log_failure(log, row);
        }
    });
}

template <typename T>
cudaError_t gather_cholesky(cudaStream_t stream, Elimination elimination, const int32_t *sources,
                            int32_t count, void *values)
{
    const auto *factors = static_cast<const T *>(elimination.factors);
    return for_each(stream, count, [=] __device__(int32_t e) {
        const int32_t source = sources[e];
        const int32_t diagonal = elimination.splits[elimination.csr.columns[source]];
        const T l = source == diagonal ? T{1} : factors[source];
        static_cast<T *>(values)[e] = l * sqrt(real_part(factors[diagonal]));
    });
}

template <typename T>
cudaError_t invert_diagonal(cudaStream_t stream, Elimination elimination, void *inverses)
{
    auto *pivots = static_cast<T *>(elimination.factors);
    TRY_LAUNCH(for_each(stream, elimination.csr.rows, [=] __device__(int32_t row) {
        const T diagonal = value_or_zero<T>(
            elimination.input, diagonal_entry(elimination.csr, elimination.splits, row));
        const auto shifted = as<T>(shifted_diagonal(elimination.rule, diagonal));
        pivots[row] = replace_small_pivot(elimination.rule, elimination.log, row, shifted);
        check_pivot(elimination.rule, elimination.log, row, pivots[row]);
    }));
    return for_each(stream, elimination.csr.rows, [=] __device__(int32_t row) {
        static_cast<T *>(inverses)[row] = inverse_unless_failed(elimination.log, pivots[row]);
    });
}

} // namespace

cudaError_t launch_find_zero_diagonal(cudaStream_t stream, strata_type type, Triangle triangle,
                                      const void *values, PivotLog *log)
{
    return dispatch(type,
                    [&](auto t) { return find_zero<decltype(t)>(stream, triangle, values, log); });
}

cudaError_t launch_check_f32_range(cudaStream_t stream, Elimination elimination)
{
    return for_each_entry(stream, elimination.csr, [=] __device__(int32_t row, int32_t e) {
        if (overflows_f32(&elimination, row, e)) {
            log_failure(elimination.log, max(row, elimination.csr.columns[e]));
        }
    });
}

cudaError_t launch_gather_cholesky(cudaStream_t stream, Elimination elimination,
                                   const int32_t *sources, int32_t count, void *values)
{
    return dispatch(elimination.type, [&](auto t) {
        return gather_cholesky<decltype(t)>(stream, elimination, sources, count, values);
    });
}

cudaError_t launch_invert_diagonal(cudaStream_t stream, Elimination elimination, void *inverses)
{
    return dispatch(elimination.type, [&](auto t) {
        return invert_diagonal<decltype(t)>(stream, elimination, inverses);
    });
}
