// The set-up's passes. A team owns a row, and no pass reads what another row writes in it.
#include "kernels/multigrid/multigrid.h"

#include "common/multigrid/rows.h"
#include "kernels/common/for_each.cuh"
#include "kernels/common/row_teams.cuh"
#include "kernels/spmv/chunks.cuh"

#include <array>
#include <utility>

namespace
{

// About what a large GPU holds. The order of sums follows from it, so it is not read off the GPU.
constexpr int64_t resident_threads = 1 << 18;

template <typename T, RowPass pass>
__global__ void __launch_bounds__(block_threads) pass_kernel(RowWork work, int team_bits)
{
    work.level.a.type = Scalar<T>::tag;
    const Csr csr = work.level.a.csr;
    if constexpr (pass >= PASS_WEIGH) {
        work_in_teams(csr, team_at(thread_in_grid(), team_bits, csr.rows),
                      [&](RowTeam team) { pass_row(pass, &work, team); });
    } else if (thread_in_grid() < csr.rows) {
        pass_row(pass, &work, team_of_one(static_cast<int32_t>(thread_in_grid())));
    }
}

template <typename T, size_t... passes>
constexpr auto pass_kernels(std::index_sequence<passes...> /*all*/)
{
    return std::array{pass_kernel<T, static_cast<RowPass>(passes)>...};
}

template <typename T>
cudaError_t row_pass(cudaStream_t stream, RowPass pass, const RowWork &work)
{
    const Csr csr = work.level.a.csr;
    int team_bits = pass >= PASS_WEIGH ? team_bits_for(csr, resident_threads) : 0;
    // Luby's rounds read only the links, which are few in a long row.
    if ((pass == PASS_SPREAD || pass == PASS_ELECT) && csr.rows > resident_threads) {
        team_bits = std::max(team_bits - 1, 0);
    }
    return launch(pass_kernels<T>(std::make_index_sequence<PASS_KINDS>{})[pass],
                  {divide_up(int64_t{csr.rows} << team_bits, block_threads)}, stream, work,
                  team_bits);
}

// A block owns one of the product's chunks. Its threads label the entries with their rows, and then
// stream them, with all their loads ahead of the first store.
template <typename T>
__global__ void __launch_bounds__(block_threads) rescale_kernel(Rescaling rescaling, SpmvPlan plan)
{
    constexpr int per_thread = SPMV_CHUNK_CAPACITY / block_threads;
    __shared__ int32_t rows[SPMV_CHUNK_CAPACITY];
    rescaling.matrix.type = Scalar<T>::tag;
    const Csr csr = rescaling.matrix.csr;
    const Chunk chunk(plan, blockIdx.x);
    const int32_t first = chunk.from.entry;
    const int count = chunk.to.entry - first;
    const int last_local_row = min(chunk.to.row, csr.rows - 1) - chunk.from.row;
    for (int local_row = thread_in_block(); local_row <= last_local_row;
         local_row += block_threads) {
        const int32_t row = chunk.from.row + local_row;
        const int end = min(csr.offsets[row + 1] - first, count);
        for (int k = max(csr.offsets[row] - first, 0); k < end; k++) {
            rows[k] = row;
        }
    }
    __syncthreads();
    Wide<T> values[per_thread];
#pragma unroll
    for (int j = 0; j < per_thread; j++) {
        const int k = j * block_threads + thread_in_block();
        values[j] = k < count ? as<Wide<T>>(rescaled_entry(rescaling, rows[k], first + k)) : 0;
    }
#pragma unroll
    for (int j = 0; j < per_thread; j++) {
        const int k = j * block_threads + thread_in_block();
        if (k < count) {
            store(rescaling.stored_type, rescaling.stored, first + k, values[j]);
        }
    }
}

template <typename T>
cudaError_t rescale(cudaStream_t stream, const Rescaling &rescaling)
{
    return launch(rescale_kernel<T>, {rescaling.plan->chunks}, stream, rescaling, *rescaling.plan);
}

} // namespace

cudaError_t launch_row_pass(cudaStream_t stream, RowPass pass, const RowWork *work)
{
    return dispatch(work->level.a.type,
                    [&](auto t) { return row_pass<decltype(t)>(stream, pass, *work); });
}

cudaError_t launch_find_weight_scale(cudaStream_t stream, LanczosLog *log)
{
    return for_each(stream, 1, [=] __device__(int /*only*/) { find_weight_scale(log); });
}

cudaError_t launch_rescale(cudaStream_t stream, Rescaling rescaling)
{
    return dispatch(rescaling.matrix.type,
                    [&](auto t) { return rescale<decltype(t)>(stream, rescaling); });
}
