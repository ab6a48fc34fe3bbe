// A front's update: its children's, gathered, less L21 D U12. So assembly costs no pass of its own,
// and needs no atomics. A block takes a column of tiles, and each warp a quarter of a tile, which
// it multiplies on the FP64 tensor cores.
#include "kernels/direct/direct.h"

#include "kernels/common/overlap.cuh"
#include "kernels/common/warp.cuh"

namespace
{

constexpr int update_threads = 2 * UPDATE_TILE;
constexpr int quarter = UPDATE_TILE / 2;

// The tensor cores multiply 8 x 4 by 4 x 8.
constexpr int fragment = 8;
constexpr int fragment_depth = 4;
constexpr int fragments = quarter / fragment;

// Some rows of a panel, and their places in each child. The padding spreads a fragment over the
// banks.
struct Strip {
    double values[FRONT_PIVOTS][UPDATE_TILE + fragment_depth];
    int32_t places[FRONT_CHILDREN][UPDATE_TILE];
};

// In each fragment a lane has two adjacent rows of one column.
struct Sums {
    double values[fragments][fragments][2];
    int first_row;
    int first_column;

    __device__ int row(int r, int half) const
    {
        return first_row + r * fragment + 2 * (lane_id() % fragment_depth) + half;
    }

    __device__ int column(int c) const
    {
        return first_column + c * fragment + lane_id() / fragment_depth;
    }
};

// Lane l gives element (l / 4, l % 4) of the columns' operand and of the rows'.
__device__ void multiply_add(double (&sums)[2], double of_columns, double of_rows)
{
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(sums[0]), "+d"(sums[1])
        : "d"(of_columns), "d"(of_rows));
#else
    for (int k = 0; k < fragment_depth; k++) {
        const double factor = __shfl_sync(all_lanes, of_columns, k, fragment_depth);
        for (int half = 0; half < 2; half++) {
            const int row = 2 * (lane_id() % fragment_depth) + half;
            sums[half] += factor * __shfl_sync(all_lanes, of_rows, row * fragment_depth + k);
        }
    }
#endif
}

__device__ void stage_places(const Factors &factors, const Front &front, int32_t first,
                             Strip &strip)
{
    const int i = thread_in_block() % UPDATE_TILE;
#pragma unroll
    for (int turn = 0; turn < FRONT_CHILDREN / 2; turn++) {
        const int k = 2 * turn + thread_in_block() / UPDATE_TILE;
        if (k < front.child_count) {
            const int64_t map = factors.children[front.children + k].maps + front.pivots;
            strip.places[k][i] = first + i < front.rest ? factors.maps[map + first + i] : -1;
        }
    }
}

// The upper panel's rows are multiplied by -D.
template <typename T, int side>
__device__ void stage_values(const Factors &factors, const Front &front, int32_t first,
                             Strip &strip)
{
    const int i = thread_in_block() % UPDATE_TILE;
    const T *panel = static_cast<const T *>(factors.panels) +
                     panel_start(factors.form, &front, side) + front.pivots + first + i;
    double values[FRONT_PIVOTS / 2];
#pragma unroll
    for (int turn = 0; turn < FRONT_PIVOTS / 2; turn++) {
        const int j = 2 * turn + thread_in_block() / UPDATE_TILE;
        values[turn] = j < front.pivots && first + i < front.rest
                           ? panel[int64_t{j} * front_height(&front)] *
                                 (side == 0 ? 1 : -factors.pivots[front.first + j])
                           : 0;
    }
#pragma unroll
    for (int turn = 0; turn < FRONT_PIVOTS / 2; turn++) {
        strip.values[2 * turn + thread_in_block() / UPDATE_TILE][i] = values[turn];
    }
}

template <typename T>
__device__ void add_child(const Factors &factors, const Child &child, const int32_t *row_places,
                          const int32_t *column_places, Sums &sums)
{
#pragma unroll
    for (int c = 0; c < fragments; c++) {
        const int32_t j = column_places[sums.column(c)];
        const int32_t least = factors.form == FACTOR_LU ? 0 : j;
        const T *column = static_cast<const T *>(factors.updates) + child.updates +
                          update_place(factors.form, child.rest, 0, j);
#pragma unroll
        for (int k = 0; k < 2 * fragments; k++) {
            const int32_t i = row_places[sums.row(k / 2, k % 2)];
            sums.values[c][k / 2][k % 2] += j >= 0 && i >= least ? column[i] : 0;
        }
    }
}

__device__ void add_product(const Strip &rows, const Strip &columns, int32_t pivots, Sums &sums)
{
    const int offset = lane_id() / fragment_depth;
    for (int j = lane_id() % fragment_depth, first = 0; first < pivots;
         j += fragment_depth, first += fragment_depth) {
#pragma unroll
        for (int k = 0; k < fragments * fragments; k++) {
            multiply_add(sums.values[k / fragments][k % fragments],
                         columns.values[j][sums.column(k / fragments)],
                         rows.values[j][sums.first_row + k % fragments * fragment + offset]);
        }
    }
}

template <typename T>
__device__ void store_sums(const Factors &factors, const Front &front, FrontTask tile,
                           const Sums &sums)
{
#pragma unroll
    for (int c = 0; c < fragments; c++) {
        const int32_t j = tile.column + sums.column(c);
        const int32_t least = factors.form == FACTOR_LU ? 0 : j;
        T *column = static_cast<T *>(factors.updates) + front.updates +
                    update_place(factors.form, front.rest, 0, j);
#pragma unroll
        for (int k = 0; k < 2 * fragments; k++) {
            const int32_t i = tile.row + sums.row(k / 2, k % 2);
            if (max(i, j) < front.rest && i >= least) {
                column[i] = static_cast<T>(sums.values[c][k / 2][k % 2]);
            }
        }
    }
}

template <typename T, FactorForm form>
__global__ void __launch_bounds__(update_threads, 4)
    update_kernel(Factors factors, const FrontTask *tasks)
{
    __shared__ Strip rows;
    __shared__ Strip columns;
    __shared__ Child children[FRONT_CHILDREN];
    factors.form = form;
    FrontTask tile = tasks[blockIdx.x];
    const Front front = factors.fronts[tile.front];
    if (thread_in_block() < front.child_count) {
        children[threadIdx.x] = factors.children[front.children + threadIdx.x];
    }
    stage_places(factors, front, tile.column, columns);
    stage_places(factors, front, tile.row, rows);

    await_earlier_kernels();
    stage_values<T, 1>(factors, front, tile.column, columns);
    while (true) {
        stage_values<T, 0>(factors, front, tile.row, rows);
        __syncthreads();
        Sums sums = {{}, warp_in_block() % 2 * quarter, warp_in_block() / 2 * quarter};
        if (max(tile.row + sums.first_row, tile.column + sums.first_column) < front.rest) {
            for (int k = 0; k < front.child_count; k++) {
                add_child<T>(factors, children[k], rows.places[k], columns.places[k], sums);
            }
            add_product(rows, columns, front.pivots, sums);
            store_sums<T>(factors, front, tile, sums);
        }
        if (--tile.count == 0) {
            return;
        }
        tile.row += UPDATE_TILE;
        __syncthreads();
        stage_places(factors, front, tile.row, rows);
    }
}

} // namespace

cudaError_t launch_front_updates(cudaStream_t stream, const Factors *factors, TaskList tasks)
{
    return dispatch(factors->stored, [&](auto t) {
        using T = decltype(t);
        return launch_overlapped(factors->form == FACTOR_LU ? update_kernel<T, FACTOR_LU>
                                                            : update_kernel<T, FACTOR_LDL>,
                                 {tasks.count, update_threads}, stream, *factors, tasks.tasks);
    });
}
