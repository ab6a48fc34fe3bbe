// out = op(D^-1) in. A thread owns a row, and a block whole nodes. It reads all their input before
// it writes, so the two may be one array.
#include "kernels/blocks/blocks.h"

#include "kernels/triangular/handoff.cuh"

namespace
{

static_assert(LARGEST_FACTORED_BLOCK <= block_threads);

template <typename T>
__global__ void __launch_bounds__(block_threads) scale_nodes(BlockScaling scaling)
{
    __shared__ T in[block_threads];
    const int size = scaling.size;
    const int own = thread_in_block() / size;
    const int i = thread_in_block() - own * size;
    const int64_t node = int64_t{blockIdx.x} * (block_threads / size) + own;
    const bool has_row = own < block_threads / size && node < scaling.nodes;
    const T *inverses = static_cast<const T *>(scaling.inverses);
    const T start = pivot_log_failed(*scaling.log) ? not_a_number<T>() : 0;
    for (int column = 0; column < scaling.columns; column++) {
        const int64_t row = node * size + i;
        if (has_row) {
            in[threadIdx.x] =
                static_cast<const T *>(scaling.in.values)[dense_index(scaling.in, row, column)];
        }
        // The first of a row's inverses are on their way while the block meets.
        T early[LARGEST_TUNED_BLOCK];
#pragma unroll
        for (int j = 0; j < LARGEST_TUNED_BLOCK; j++) {
            early[j] = has_row && j < size
                           ? __ldg(inverses + inverse_index(size, scaling.op, node, i, j))
                           : 0;
        }
        __syncthreads();
        if (has_row) {
            T sum = start;
#pragma unroll
            for (int j = 0; j < LARGEST_TUNED_BLOCK; j++) {
                sum += j < size ? early[j] * in[own * size + j] : 0;
            }
            for (int j = LARGEST_TUNED_BLOCK; j < size; j++) {
                sum += inverses[inverse_index(size, scaling.op, node, i, j)] * in[own * size + j];
            }
            static_cast<T *>(scaling.out.values)[dense_index(scaling.out, row, column)] = sum;
        }
        __syncthreads();
    }
}

} // namespace

cudaError_t launch_block_scaling(cudaStream_t stream, const BlockScaling *scaling)
{
    const Grid grid = {divide_up(scaling->nodes, block_threads / scaling->size)};
    return dispatch(scaling->type, [&](auto t) {
        return launch(scale_nodes<decltype(t)>, grid, stream, *scaling);
    });
}
