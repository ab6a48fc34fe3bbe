// The compensated residual of common/residual.h. A team of lanes owns a row. A long row goes to its
// warp, and one that would hold up even a warp goes to the whole block. No block waits for another.
#include "kernels/common/row_teams.cuh"
#include "kernels/vector/vector.h"

namespace
{

constexpr int most_entries_per_warp = 4096;

// The warps' sums are added in order.
__device__ void sum_with_block(const Residual &residual, int32_t row, int32_t part)
{
    __shared__ CompensatedSum shares[block_warps];
    const CompensatedSum share =
        compensated_product(&residual, {row, threadIdx.x, block_threads, true}, part);
    if (lane_id() == 0) {
        shares[warp_in_block()] = share;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        CompensatedSum sum = {};
        for (const CompensatedSum &each : shares) {
            sum = compensated_add(sum, each);
        }
        store_residual(&residual, row, part, sum);
    }
    __syncthreads();
}

template <typename T>
__global__ void __launch_bounds__(block_threads) residual_kernel(Residual residual, int bits)
{
    residual.a.type = Scalar<T>::tag;
    const Csr csr = residual.a.csr;
    const RowTeam own = team_at(thread_in_grid(), bits, csr.rows);
    const bool needs_block = own.is_busy && row_length(csr, own.row) > most_entries_per_warp;
    work_in_teams(csr, busy_if(own, !needs_block),
                  [&](RowTeam team) { find_row_residual(&residual, team); });
    if (__syncthreads_or(needs_block) == 0) {
        return;
    }
    const int64_t first = int64_t{blockIdx.x} * block_threads >> bits;
    for (int64_t row = first; row < first + (block_threads >> bits) && row < csr.rows; row++) {
        const bool is_long = row_length(csr, static_cast<int32_t>(row)) > most_entries_per_warp;
        for (int32_t part = 0; part < parts_v<T> && is_long; part++) {
            sum_with_block(residual, static_cast<int32_t>(row), part);
        }
    }
}

} // namespace

cudaError_t launch_residual(cudaStream_t stream, int processors, Residual residual)
{
    const Csr csr = residual.a.csr;
    const int bits = team_bits_for(csr, int64_t{processors} * most_resident_threads);
    return dispatch(residual.a.type, [&](auto t) {
        return launch(residual_kernel<decltype(t)>, team_grid(csr, bits), stream, residual, bits);
    });
}
