// A thread owns an entry, and waits for no other.
#include "kernels/matrix/transpose.h"

#include "kernels/common/for_each.cuh"
#include "kernels/common/warp.cuh"

namespace
{

template <typename T>
cudaError_t transpose_values(cudaStream_t stream, Sparse a, bool conjugates, Sparse transposed)
{
    return for_each_entry(stream, transposed.csr, [=] __device__(int32_t row, int32_t e) {
        const int32_t mirror = find_mirror(a.csr, row, transposed.csr.columns[e]);
        static_cast<T *>(transposed.values)[e] =
            conjugate_if(conjugates, static_cast<const T *>(a.values)[mirror]);
    });
}

} // namespace

cudaError_t launch_count_columns(cudaStream_t stream, Csr csr, int32_t *counts)
{
    return for_each(stream, csr.nnz, [=] __device__(int32_t e) {
        // Atomics on one address queue up, so a warp makes one for each column.
        const int32_t column = csr.columns[e];
        const unsigned peers = __match_any_sync(__activemask(), column);
        if (lane_id() == lowest_lane(peers)) {
            atomicAdd(&counts[column], __popc(peers));
        }
    });
}

cudaError_t launch_find_rows(cudaStream_t stream, Csr csr, Span entries, int32_t *rows)
{
    return for_each(stream, span_length(entries), [=] __device__(int32_t k) {
        rows[k] = row_of_entry(csr, 0, csr.rows, entries.begin + k);
    });
}

// While the items are placed, a cursor is held back by the position of its key's first item.
cudaError_t launch_append_by_key(cudaStream_t stream, const int32_t *keys, const int32_t *items,
                                 int32_t count, int32_t *cursors, int32_t *list)
{
    TRY_LAUNCH(for_each(stream, count, [=] __device__(int32_t k) {
        if (k == 0 || keys[k - 1] != keys[k]) {
            cursors[keys[k]] -= k;
        }
    }));
    TRY_LAUNCH(for_each(stream, count,
                        [=] __device__(int32_t k) { list[cursors[keys[k]] + k] = items[k]; }));
    return for_each(stream, count, [=] __device__(int32_t k) {
        if (k + 1 == count || keys[k + 1] != keys[k]) {
            cursors[keys[k]] += k + 1;
        }
    });
}

cudaError_t launch_transpose_values(cudaStream_t stream, Sparse a, bool conjugates,
                                    Sparse transposed)
{
    return dispatch(a.type, [&](auto t) {
        return transpose_values<decltype(t)>(stream, a, conjugates, transposed);
    });
}
