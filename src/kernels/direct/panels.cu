// A front's panels. Every block assembles and factors F11 for itself, which is quicker than waiting
// for one that does. Meanwhile each thread assembles a row of a panel in registers, and then
// applies the same elimination to it.
#include "kernels/direct/direct.h"

#include "common/direct/elimination.h"
#include "kernels/common/for_each.cuh"
#include "kernels/common/overlap.cuh"
#include "kernels/common/warp.cuh"

namespace
{

constexpr int panel_warps = PANEL_ROWS / WARP;
static_assert(FRONT_PIVOTS == int{WARP}, "a lane owns a row of F11");

struct Children {
    Child each[FRONT_CHILDREN];
    int32_t pivot_places[FRONT_CHILDREN][FRONT_PIVOTS];
    int32_t row_places[FRONT_CHILDREN][PANEL_ROWS];
};

// `row` is the thread's, or -1.
__device__ void stage_children(const Factors &factors, const Front &front, int32_t row,
                               Children &children)
{
#pragma unroll
    for (int k = 0; k < FRONT_CHILDREN; k++) {
        if (k < front.child_count) {
            const Child child = factors.children[front.children + k];
            children.row_places[k][threadIdx.x] = row >= 0 ? factors.maps[child.maps + row] : -1;
            if (warp_in_block() == k % panel_warps) {
                children.pivot_places[k][lane_id()] =
                    lane_id() < front.pivots ? factors.maps[child.maps + lane_id()] : -1;
            }
            if (threadIdx.x == 0) {
                children.each[k] = child;
            }
        }
    }
    __syncthreads();
}

// A warp takes every fourth column.
__device__ void assemble_block(const Factors &factors, const Front &front, const Children &children,
                               PivotBlock &block)
{
    constexpr int columns = FRONT_PIVOTS / panel_warps;
    const int i = lane_id();
    double sums[columns];
#pragma unroll
    for (int q = 0; q < columns; q++) {
        const int j = q * panel_warps + warp_in_block();
        sums[q] = max(i, j) < front.pivots ? own_block_entry(&factors, &front, i, j) : 0;
    }
    if (thread_in_block() < front.pivots) {
        block.sizes[i] = number_of_key(factors.sizes[factors.of_rows.order[front.first + i]]);
    }
#pragma unroll 2
    for (int k = 0; k < front.child_count; k++) {
        const int32_t *places = children.pivot_places[k];
#pragma unroll
        for (int q = 0; q < columns; q++) {
            sums[q] += child_entry(&factors, &children.each[k], places[i],
                                   places[q * panel_warps + warp_in_block()]);
        }
    }
#pragma unroll
    for (int q = 0; q < columns; q++) {
        block.entries[q * panel_warps + warp_in_block()][i] = sums[q];
    }
    __syncthreads();
}

// A row of the rest lies below every pivot in a child too, so no symmetric entry needs mirroring.
template <typename T>
__device__ void add_children(const Factors &factors, const Front &front, const Children &children,
                             bool is_upper, double (&row)[FRONT_PIVOTS])
{
    for (int k = 0; k < front.child_count; k++) {
        const int32_t own = children.row_places[k][threadIdx.x];
        if (own < 0) {
            continue;
        }
        const int64_t rest = children.each[k].rest;
        const T *update = static_cast<const T *>(factors.updates) + children.each[k].updates;
#pragma unroll
        for (int j = 0; j < FRONT_PIVOTS; j++) {
            const int32_t pivot = children.pivot_places[k][j];
            row[j] += pivot >= 0 ? update[update_place(factors.form, rest, is_upper ? pivot : own,
                                                       is_upper ? own : pivot)]
                                 : 0;
        }
    }
}

template <typename T, bool is_lu>
__global__ void __launch_bounds__(PANEL_ROWS, 4)
    panel_kernel(Factors factors, const FrontTask *tasks)
{
    __shared__ Children children;
    __shared__ PivotBlock block;
    factors.stored = Scalar<T>::tag;
    factors.form = is_lu ? FACTOR_LU : (factors.form == FACTOR_LDL ? FACTOR_LDL : FACTOR_CHOLESKY);
    const FrontTask task = tasks[blockIdx.x];
    const Front front = factors.fronts[task.front];

    // The upper panel's rows follow the lower's.
    const int32_t height = front_height(&front);
    const bool is_upper = is_lu && task.row + thread_in_block() >= height;
    const int32_t i = task.row + thread_in_block() - (is_upper ? height : 0);
    const bool is_in_rest = i >= front.pivots && i < height;
    T *own = static_cast<T *>(factors.panels) + panel_start(factors.form, &front, is_upper) + i;
    stage_children(factors, front, is_in_rest ? i : -1, children);

    await_earlier_kernels();
    assemble_block(factors, front, children, block);
    // In a small front the last warp has no rows.
    if (warp_in_block() == panel_warps - 1) {
        factor_block(&factors, &front, &block, task.row == 0,
                     {0, static_cast<uint32_t>(lane_id()), WARP, true});
    }
    double row[FRONT_PIVOTS];
#pragma unroll
    for (int j = 0; j < FRONT_PIVOTS; j++) {
        row[j] = is_in_rest && j < front.pivots ? own[int64_t{j} * height] : T(i == j);
    }
    add_children<T>(factors, front, children, is_upper, row);
    __syncthreads();
    if (i >= height) {
        return;
    }
    eliminate_row(&block, front.pivots, is_upper || !is_lu, row);
#pragma unroll
    for (int j = 0; j < FRONT_PIVOTS; j++) {
        if (j < front.pivots) {
            own[int64_t{j} * height] = static_cast<T>(row[j]);
        }
    }
}

} // namespace

cudaError_t launch_front_scatter(cudaStream_t stream, const Factors *factors, Sparse a)
{
    const Factors copy = *factors;
    return for_each_entry(stream, a.csr, [=] __device__(int32_t row, int32_t entry) {
        scatter_entry(&copy, a, row, entry);
    });
}

cudaError_t launch_front_panels(cudaStream_t stream, const Factors *factors, TaskList tasks)
{
    return dispatch(factors->stored, [&](auto t) {
        using T = decltype(t);
        return launch_overlapped(factors->form == FACTOR_LU ? panel_kernel<T, true>
                                                            : panel_kernel<T, false>,
                                 {tasks.count, PANEL_ROWS}, stream, *factors, tasks.tasks);
    });
}
