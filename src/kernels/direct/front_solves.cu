// A front's part in a solve. A block owns some rows of its rest. On the way up each block finds z
// for itself. On the way down each leaves its part of U12 x2, and the last to arrive adds them in
// order.
#include "kernels/direct/direct.h"

#include "kernels/common/access.cuh"
#include "kernels/common/overlap.cuh"
#include "kernels/common/warp.cuh"

namespace
{

constexpr int solve_warps = SOLVE_ROWS / WARP;

// A warp takes every fourth column of a panel.
constexpr int warp_columns = FRONT_PIVOTS / solve_warps;

__device__ int warp_column(int q)
{
    return q * solve_warps + warp_in_block();
}

template <typename T>
struct Panel {
    const T *values;
    int64_t height;
    int32_t pivots;

    __device__ Panel(const Factors &factors, const Front &front, strata_op op, int side)
        : values(static_cast<const T *>(factors.panels) + solve_panel(&factors, &front, op, side)),
          height(front_height(&front)), pivots(front.pivots)
    {
    }

    // The lane's row of the top, in its warp's columns.
    __device__ void load_top(double (&top)[warp_columns]) const
    {
#pragma unroll
        for (int q = 0; q < warp_columns; q++) {
            top[q] = max(lane_id(), warp_column(q)) < pivots
                         ? values[warp_column(q) * height + lane_id()]
                         : 0;
        }
    }

    __device__ double of_rest(int32_t row, int j) const
    {
        return j < pivots && pivots + row < height ? values[j * height + pivots + row] : 0;
    }

    // A thread asks for a quarter of one column's rows.
    __device__ void prefetch_rest(int32_t first) const
    {
        for (int32_t row = first + warp_in_block() * WARP;
             row < first + (warp_in_block() + 1) * WARP; row += line_bytes / sizeof(T)) {
            if (lane_id() < pivots && pivots + row < height) {
                prefetch(values + lane_id() * height + pivots + row);
            }
        }
    }
};

// Where a row of the front is among the children's carries.
struct Sources {
    int64_t places[FRONT_CHILDREN];

    __device__ Sources(const Factors &factors, const Front &front, int32_t row, bool exists)
    {
#pragma unroll
        for (int k = 0; k < FRONT_CHILDREN; k++) {
            places[k] = -1;
            if (exists && k < front.child_count) {
                const Child &child = factors.children[front.children + k];
                const int32_t place = factors.maps[child.maps + row];
                places[k] = place >= 0 ? child.rows + place : -1;
            }
        }
    }

    __device__ double sum(const Factors &factors) const
    {
        double total = 0;
#pragma unroll
        for (const int64_t place : places) {
            total += place >= 0 ? factors.carries[place] : 0;
        }
        return total;
    }
};

// One warp more than the rows need gathers the pivots' right side.
constexpr int forward_threads = SOLVE_ROWS + WARP;

template <typename T>
__global__ void __launch_bounds__(forward_threads)
    forward_kernel(Factors factors, const FrontTask *tasks, FrontSolve solve)
{
    __shared__ double v[FRONT_PIVOTS];
    __shared__ double diagonal[FRONT_PIVOTS];
    __shared__ double z[FRONT_PIVOTS];
    const FrontTask task = tasks[blockIdx.x];
    const Front front = factors.fronts[task.front];
    const Panel<T> lower(factors, front, solve.op, 0);
    const bool has_pivots = warp_in_block() == solve_warps;
    const int32_t row = task.row + thread_in_block();
    const bool exists = has_pivots ? lane_id() < front.pivots : row < front.rest;
    const Sources sources(factors, front, has_pivots ? lane_id() : front.pivots + row, exists);
    double top[warp_columns] = {};
    double sum = 0;
    if (has_pivots) {
        diagonal[lane_id()] = exists ? factors.pivots[front.first + lane_id()] : 0;
        sum = exists ? right_side_at(&factors, &solve, front.first + lane_id()) : 0;
    } else {
        Panel<T>(factors, front, solve.op, 1).load_top(top);
        lower.prefetch_rest(task.row);
    }

    await_earlier_kernels();
    sum += sources.sum(factors);
    if (has_pivots) {
        v[lane_id()] = sum;
    }
    __syncthreads();
    if (!has_pivots) {
#pragma unroll
        for (int q = 0; q < warp_columns; q++) {
            const double product = warp_sum(top[q] * v[lane_id()]);
            if (lane_id() == 0) {
                z[warp_column(q)] =
                    warp_column(q) < front.pivots ? diagonal[warp_column(q)] * product : 0;
            }
        }
    }
    __syncthreads();
    if (exists && has_pivots && task.row == 0) {
        factors.solution[front.first + lane_id()] = z[lane_id()];
    } else if (exists && !has_pivots) {
#pragma unroll
        for (int j = 0; j < FRONT_PIVOTS; j++) {
            sum -= lower.of_rest(row, j) * z[j];
        }
        factors.carries[front.rows + row] = sum;
    }
}

// The front's carries are no longer needed, and hold the parts. It is false in all but the last
// block.
__device__ bool add_parts(const Factors &factors, const Front &front, FrontTask task,
                          double (&sums)[solve_warps][FRONT_PIVOTS])
{
    __shared__ bool is_last;
    const int32_t blocks = (front.rest + SOLVE_ROWS - 1) / SOLVE_ROWS;
    double *parts = factors.carries + front.rows + lane_id();
    if (warp_in_block() == 0) {
        parts[task.row / SOLVE_ROWS * FRONT_PIVOTS] = sums[0][lane_id()];
        __threadfence();
        __syncwarp();
        // The count wraps to zero at the last arrival, ready for the next solve.
        if (lane_id() == 0) {
            is_last = atomicInc(&factors.arrivals[task.front], blocks - 1) == blocks - 1;
        }
    }
    __syncthreads();
    if (!is_last) {
        return false;
    }
    __threadfence();
    double sum = 0;
#pragma unroll 4
    for (int32_t block = warp_in_block(); block < blocks; block += solve_warps) {
        sum += __ldcg(parts + block * FRONT_PIVOTS);
    }
    sums[warp_in_block()][lane_id()] = sum;
    __syncthreads();
    return true;
}

template <typename T>
__global__ void __launch_bounds__(SOLVE_ROWS)
    backward_kernel(Factors factors, const FrontTask *tasks, FrontSolve solve)
{
    __shared__ double known[SOLVE_ROWS];
    __shared__ double sums[solve_warps][FRONT_PIVOTS];
    __shared__ double unknowns[solve_warps][FRONT_PIVOTS];
    const FrontTask task = tasks[blockIdx.x];
    const Front front = factors.fronts[task.front];
    const Panel<T> upper(factors, front, solve.op, 1);
    const int32_t row = task.row + thread_in_block();
    const int32_t source = row < front.rest ? factors.rows[front.rows + row] : -1;
    const bool is_pivot = lane_id() < front.pivots;
    const double diagonal = is_pivot ? factors.pivots[front.first + lane_id()] : 0;
    double top[warp_columns];
    Panel<T>(factors, front, solve.op, 0).load_top(top);
    upper.prefetch_rest(task.row);

    await_earlier_kernels();
    const double z = is_pivot ? factors.solution[front.first + lane_id()] : 0;
    known[threadIdx.x] = source >= 0 ? factors.solution[source] : 0;
    sums[warp_in_block()][lane_id()] = 0;
    __syncthreads();
    double products[warp_columns] = {};
#pragma unroll
    for (int k = 0; k < warp_columns * solve_warps; k++) {
        const int i = k % solve_warps * WARP + lane_id();
        products[k / solve_warps] +=
            upper.of_rest(task.row + i, warp_column(k / solve_warps)) * known[i];
    }
#pragma unroll
    for (int q = 0; q < warp_columns; q++) {
        const double product = warp_sum(products[q]);
        if (lane_id() == 0) {
            sums[0][warp_column(q)] = product;
        }
    }
    __syncthreads();
    if (front.rest > SOLVE_ROWS && !add_parts(factors, front, task, sums)) {
        return;
    }
    const int j = lane_id();
    const double v =
        is_pivot ? z - diagonal * (sums[0][j] + sums[1][j] + sums[2][j] + sums[3][j]) : 0;
    double part = 0;
#pragma unroll
    for (int q = 0; q < warp_columns; q++) {
        part += top[q] * __shfl_sync(all_lanes, v, warp_column(q));
    }
    unknowns[warp_in_block()][j] = part;
    __syncthreads();
    if (warp_in_block() == 0 && is_pivot) {
        deliver_unknown(&factors, &solve, front.first + j,
                        unknowns[0][j] + unknowns[1][j] + unknowns[2][j] + unknowns[3][j]);
    }
}

} // namespace

// Before its wait a kernel reads the factors and b, which the first must not do early.
cudaError_t launch_front_forward(cudaStream_t stream, const Factors *factors, TaskList tasks,
                                 FrontSolve solve, bool is_first)
{
    return dispatch(factors->stored, [&](auto t) {
        const auto kernel = forward_kernel<decltype(t)>;
        const Grid grid = {tasks.count, forward_threads};
        return is_first ? launch(kernel, grid, stream, *factors, tasks.tasks, solve)
                        : launch_overlapped(kernel, grid, stream, *factors, tasks.tasks, solve);
    });
}

cudaError_t launch_front_backward(cudaStream_t stream, const Factors *factors, TaskList tasks,
                                  FrontSolve solve)
{
    return dispatch(factors->stored, [&](auto t) {
        return launch_overlapped(backward_kernel<decltype(t)>, {tasks.count, SOLVE_ROWS}, stream,
                                 *factors, tasks.tasks, solve);
    });
}
