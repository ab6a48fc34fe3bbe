// The values of a product of matrices of blocks, by Gustavson's method (1978). A warp owns a row of
// blocks of the result, and sums it in shared memory, a window of blocks at a time. It takes the
// blocks of the left row in order, and its lanes share out the columns of each right row. Those are
// all different, so no sum needs atomics. No warp waits for another.
#include "kernels/multigrid/multigrid.h"

#include "kernels/common/warp.cuh"

namespace
{

constexpr int product_warps = 4;
constexpr int window_blocks = WARP;

template <int height, int width>
struct Window {
    int32_t columns[window_blocks];
    double sums[height][window_blocks * width];
};

// window += (a block of the left row, whose rows are `step` apart) (the right row with this span)
template <typename T, int height, int inner, int width>
__device__ void add_right_row(Window<height, width> &window, int count, const T *left, int32_t step,
                              const Blocks &right, Span span)
{
    const int32_t length = span_length(span) * width;
    const T *values = static_cast<const T *>(right.values) + int64_t{span.begin} * inner * width;
    for (int32_t k = lane_id(); k < length; k += WARP) {
        const int32_t column = right.graph.columns[span.begin + k / width];
        double factors[inner];
#pragma unroll
        for (int s = 0; s < inner; s++) {
            factors[s] = values[s * length + k];
        }
        const int32_t slot = find_sorted(window.columns, 0, count, column);
        if (slot >= 0) {
#pragma unroll
            for (int r = 0; r < height; r++) {
                double sum = window.sums[r][slot * width + k % width];
#pragma unroll
                for (int s = 0; s < inner; s++) {
                    sum += __ldg(left + r * step + s) * factors[s];
                }
                window.sums[r][slot * width + k % width] = sum;
            }
        }
    }
    __syncwarp();
}

// The lanes look up a warp's worth of right rows at once.
template <typename T, int height, int inner, int width>
__device__ void sum_window(Window<height, width> &window, int count, int32_t node,
                           const Blocks &left, const Blocks &right)
{
    const Span row = {left.graph.offsets[node], left.graph.offsets[node + 1]};
    const T *values = static_cast<const T *>(left.values) + int64_t{row.begin} * height * inner;
    for (int32_t first = row.begin; first < row.end; first += WARP) {
        const int32_t middle = left.graph.columns[min(first + lane_id(), row.end - 1)];
        const Span own = {right.graph.offsets[middle], right.graph.offsets[middle + 1]};
        for (int lane = 0; lane < min(WARP, row.end - first); lane++) {
            add_right_row<T, height, inner, width>(
                window, count, values + (first - row.begin + lane) * inner,
                span_length(row) * inner, right,
                {__shfl_sync(all_lanes, own.begin, lane), __shfl_sync(all_lanes, own.end, lane)});
        }
    }
}

// The grid's second dimension shares out a long row's windows.
template <typename T, int height, int inner, int width>
__global__ void __launch_bounds__(product_warps *WARP)
    block_product_kernel(Blocks left, Blocks right, Blocks result)
{
    __shared__ Window<height, width> windows[product_warps];
    Window<height, width> &window = windows[warp_in_block()];
    const auto node = static_cast<int32_t>(blockIdx.x * product_warps + warp_in_block());
    if (node >= result.graph.rows) {
        return;
    }
    const Span row = {result.graph.offsets[node], result.graph.offsets[node + 1]};
    for (auto first = static_cast<int32_t>(row.begin + blockIdx.y * window_blocks); first < row.end;
         first += static_cast<int32_t>(gridDim.y) * window_blocks) {
        const int count = min(window_blocks, row.end - first);
        window.columns[lane_id()] = result.graph.columns[first + min(lane_id(), count - 1)];
        for (int r = 0; r < height; r++) {
            for (int k = lane_id(); k < count * width; k += WARP) {
                window.sums[r][k] = 0;
            }
        }
        __syncwarp();
        sum_window<T, height, inner, width>(window, count, node, left, right);
        for (int r = 0; r < height; r++) {
            T *target = static_cast<T *>(result.values) + block_row(result, node, first, r);
            for (int k = lane_id(); k < count * width; k += WARP) {
                target[k] = static_cast<T>(window.sums[r][k]);
            }
        }
        __syncwarp();
    }
}

template <typename T, int height, int inner, int width>
cudaError_t block_product(cudaStream_t stream, const NodeWork &work)
{
    const Csr graph = work.result.graph;
    cudaLaunchConfig_t config =
        launch_config({divide_up(graph.rows, product_warps), product_warps * WARP}, stream);
    config.gridDim.y = static_cast<unsigned>(divide_up(graph.nnz / graph.rows + 1, window_blocks));
    return cudaLaunchKernelEx(&config, block_product_kernel<T, height, inner, width>, work.left,
                              work.right, work.result);
}

// A P and R (A P) on the finest level, and both on the others.
template <typename T, int fine, int coarse>
cudaError_t galerkin_product(cudaStream_t stream, const NodeWork &work)
{
    if (work.left.height == fine) {
        return block_product<T, fine, fine, coarse>(stream, work);
    }
    return work.left.width == fine ? block_product<T, coarse, fine, coarse>(stream, work)
                                   : block_product<T, coarse, coarse, coarse>(stream, work);
}

} // namespace

cudaError_t launch_block_product(cudaStream_t stream, const NodeWork *work)
{
    return dispatch_real(work->level.type, [&](auto t) {
        return work->right.width == 3 ? galerkin_product<decltype(t), 2, 3>(stream, *work)
                                      : galerkin_product<decltype(t), 3, 6>(stream, *work);
    });
}
