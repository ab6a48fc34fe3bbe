// A thread owns a row or an entry, and waits for no other.
#include "kernels/algebra/entrywise.h"

#include "kernels/common/for_each.cuh"
#include "kernels/common/marks.cuh"

namespace
{

template <typename T>
__device__ T times_factor(T value, const void *factors, int32_t k)
{
    return factors != nullptr ? value * static_cast<const T *>(factors)[k] : value;
}

template <typename T>
cudaError_t scale(cudaStream_t stream, Sparse a, const void *row_factors,
                  const void *column_factors, void *scaled)
{
    return for_each_entry(stream, a.csr, [=] __device__(int32_t row, int32_t e) {
        const T value = times_factor(static_cast<const T *>(a.values)[e], row_factors, row);
        static_cast<T *>(scaled)[e] = times_factor(value, column_factors, a.csr.columns[e]);
    });
}

template <typename T>
cudaError_t mark_survivors(cudaStream_t stream, const void *values, double tolerance, Marks kept)
{
    return mark_where(stream, kept, [=] __device__(int32_t e) {
        return survives_drop(Scalar<T>::tag, static_cast<const T *>(values)[e], tolerance);
    });
}

template <typename T>
cudaError_t copy_kept(cudaStream_t stream, Sparse a, Marks kept, int32_t *columns, void *values)
{
    return for_each(stream, a.csr.nnz, [=] __device__(int32_t e) {
        if (is_marked(kept, e)) {
            const int32_t place = mark_rank(kept, e);
            columns[place] = a.csr.columns[e];
            static_cast<T *>(values)[place] = static_cast<const T *>(a.values)[e];
        }
    });
}

} // namespace

cudaError_t launch_map_entries(cudaStream_t stream, EntryMap map)
{
    return for_each_entry(stream, map.operand,
                          [=] __device__(int32_t row, int32_t e) { map_entry(map, row, e); });
}

cudaError_t launch_invert(cudaStream_t stream, const int32_t *order, int32_t count,
                          int32_t *inverse)
{
    return for_each(stream, count, [=] __device__(int32_t k) { inverse[order[k]] = k; });
}

cudaError_t launch_renumber(cudaStream_t stream, Csr csr, const int32_t *numbers, int32_t *rows,
                            int32_t *columns)
{
    return for_each_entry(stream, csr, [=] __device__(int32_t row, int32_t e) {
        rows[e] = numbers[row];
        columns[e] = numbers[csr.columns[e]];
    });
}

cudaError_t launch_scale(cudaStream_t stream, Sparse a, const void *row_factors,
                         const void *column_factors, void *scaled)
{
    return dispatch(a.type, [&](auto t) {
        return scale<decltype(t)>(stream, a, row_factors, column_factors, scaled);
    });
}

cudaError_t launch_mark_kept(cudaStream_t stream, Sparse a, double tolerance, bool keeps_diagonal,
                             Marks kept)
{
    TRY_LAUNCH(dispatch(a.type, [&](auto t) {
        return mark_survivors<decltype(t)>(stream, a.values, tolerance, kept);
    }));
    return for_each(stream, keeps_diagonal ? a.csr.rows : 0, [=] __device__(int32_t row) {
        const int32_t diagonal = find_entry(a.csr, row, row);
        if (diagonal >= 0) {
            add_mark(kept, diagonal);
        }
    });
}

cudaError_t launch_copy_kept(cudaStream_t stream, Sparse a, Marks kept, int32_t *columns,
                             void *values)
{
    return dispatch(
        a.type, [&](auto t) { return copy_kept<decltype(t)>(stream, a, kept, columns, values); });
}
