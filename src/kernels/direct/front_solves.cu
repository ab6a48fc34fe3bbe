// A solve is one launch up the tree and one down it, with the hand-offs of triangular/handoff.cuh.
//
// A block's first warp has the top of a panel, and the others some rows of the rest. Each thread
// loads its row into registers before it waits for anything. Warps with no rows return at once, and
// barriers do not wait for them. common/contract/direct_ops.h has the formulas.
#include "kernels/direct/direct.h"

#include "kernels/triangular/handoff.cuh"

namespace
{

constexpr int solve_threads = WARP + SOLVE_ROWS;

// One more would spill registers.
constexpr int resident_blocks = 3;

// How many slots a thread polls at once.
constexpr int batch = FRONT_CHILDREN;

struct Share {
    FrontTask task;
    Front front;
    bool has_top;
    int32_t row; // Of the front.
    bool exists;

    __device__ Share(const Factors &factors, FrontTask of_block)
        : task(of_block), front(factors.fronts[task.front]), has_top(warp_in_block() == 0),
          row(has_top ? lane_id() : front.pivots + task.row + thread_in_block() - WARP),
          exists(row < (has_top ? front.pivots : front_height(&front)))
    {
    }

    __device__ int warps_with_rows() const
    {
        return (min(front.rest - task.row, SOLVE_ROWS) + WARP - 1) / WARP;
    }

    // For a row of the rest: its place among the fronts' rows and carries.
    __device__ int64_t in_rests() const
    {
        return front.rows + row - front.pivots;
    }
};

template <typename T>
struct PanelRow {
    T values[FRONT_PIVOTS];

    __device__ PanelRow(const Factors &factors, const Share &share, strata_op op, int side)
    {
        const T *start = static_cast<const T *>(factors.panels) +
                         solve_panel(&factors, &share.front, op, side) + share.row;
        const int32_t height = front_height(&share.front);
        const int32_t count = share.exists ? share.front.pivots : 0;
#pragma unroll
        for (int j = 0; j < FRONT_PIVOTS; j++) {
            values[j] = j < count ? start[int64_t{j} * height] : 0;
        }
    }

    __device__ double dot(const double (&vector)[FRONT_PIVOTS]) const
    {
        double sums[4] = {};
#pragma unroll
        for (int j = 0; j < FRONT_PIVOTS; j++) {
            sums[j % 4] += values[j] * vector[j];
        }
        return (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }

    // Lane j gets column j of the warp's weighted rows, summed. In each round a lane hands half of
    // its columns to another.
    __device__ double column_sum(double weight) const
    {
        double sums[FRONT_PIVOTS];
#pragma unroll
        for (int j = 0; j < FRONT_PIVOTS; j++) {
            sums[j] = values[j] * weight;
        }
#pragma unroll
        for (int round = 1; round <= warp_bits; round++) {
            const int half = WARP >> round;
            const bool keeps_later = (lane_id() & half) != 0;
#pragma unroll
            for (int j = 0; j < half; j++) {
                const double given = keeps_later ? sums[j] : sums[j + half];
                const double kept = keeps_later ? sums[j + half] : sums[j];
                sums[j] = kept + __shfl_xor_sync(all_lanes, given, half);
            }
        }
        return sums[0];
    }
};

// The sum of slot(0) to slot(count - 1) in that order, once each is published. A slot may be null.
template <typename Slot>
__device__ double await_sum(int32_t count, Slot slot)
{
    double sum = 0;
    for (int32_t first = 0; first < count; first += batch) {
        const double *slots[batch];
        double seen[batch];
#pragma unroll
        for (int k = 0; k < batch; k++) {
            slots[k] = first + k < count ? slot(first + k) : nullptr;
            seen[k] = slots[k] != nullptr ? pending<double>() : 0;
        }
        for (bool waits = true; waits;) {
            waits = false;
#pragma unroll
            for (int k = 0; k < batch; k++) {
                seen[k] = is_pending(seen[k]) ? peek(slots[k]) : seen[k];
            }
            for (const double value : seen) {
                waits |= is_pending(value);
            }
        }
        for (const double value : seen) {
            sum += value;
        }
    }
    return sum;
}

// Each of a front's blocks finds its z, the pivots' part of L^-1 b, for itself.
template <typename T>
__global__ void __launch_bounds__(solve_threads, resident_blocks)
    forward_kernel(Factors factors, TaskList list, FrontSolve solve)
{
    __shared__ double z[FRONT_PIVOTS];
    const Share share(factors, list.tasks[take_ticket(&factors.tickets[0])]);
    const Front &front = share.front;
    if (warp_in_block() > share.warps_with_rows()) {
        return;
    }
    const PanelRow<T> row(factors, share, solve.op, share.has_top ? 1 : 0);
    const bool is_pivot = share.has_top && share.exists;
    const double diagonal = is_pivot ? factors.pivots[front.first + share.row] : 0;
    double v = is_pivot ? right_side_at(&factors, &solve, front.first + share.row) : 0;
    v += await_sum(share.exists ? front.child_count : 0, [&](int32_t k) {
        const int64_t first = factors.children[front.children + k].rows;
        const int32_t place = place_in_child(&factors, &front, k, share.row);
        return place >= 0 ? &factors.carries[first + place] : nullptr;
    });
    if (share.has_top) {
        const double sum = row.column_sum(v);
        z[lane_id()] = is_pivot ? diagonal * sum : 0;
    }
    __syncthreads();
    if (share.exists && !share.has_top) {
        publish(factors.carries[share.in_rests()], v - row.dot(z));
    } else if (is_pivot && share.task.row == 0) {
        factors.halfway[front.first + share.row] = z[lane_id()];
    }
}

// Each block finds its rows' part of U12 x2. The front's first block adds up the parts: its rows
// are the last to be solved, and its ticket comes after the others'.
template <typename T>
__global__ void __launch_bounds__(solve_threads, resident_blocks)
    backward_kernel(Factors factors, TaskList list, FrontSolve solve)
{
    __shared__ double sums[solve_threads / WARP][FRONT_PIVOTS];
    const Share share(factors, list.tasks[list.count - 1 - take_ticket(&factors.tickets[1])]);
    const Front &front = share.front;
    const bool collects = share.task.row == 0;
    if (warp_in_block() > share.warps_with_rows() || front.pivots == 0) {
        return;
    }
    const PanelRow<T> row(factors, share, solve.op, share.has_top ? 0 : 1);
    const bool is_pivot = share.has_top && share.exists;
    const int32_t place = is_pivot ? front.first + share.row : 0;
    const double diagonal = factors.pivots[place];
    const double z = factors.halfway[place];
    double *parts = factors.parts + part_place(front.rows) + lane_id();
    double sum = 0;
    if (share.has_top) {
        const int32_t others = collects ? (front.rest - 1) / SOLVE_ROWS : 0;
        sum = await_sum(others,
                        [&](int32_t k) { return &parts[int64_t{others - 1 - k} * FRONT_PIVOTS]; });
    } else {
        const double *x = factors.solution + (share.exists ? factors.rows[share.in_rests()] : 0);
        sums[warp_in_block()][lane_id()] = row.column_sum(share.exists ? await(x, peek(x)) : 0);
    }
    __syncthreads();
    if (!share.has_top) {
        return;
    }
    for (int warp = 1; warp <= share.warps_with_rows(); warp++) {
        sum += sums[warp][lane_id()];
    }
    if (!collects) {
        publish(parts[part_place(share.task.row) - FRONT_PIVOTS], sum);
        return;
    }
    sums[0][lane_id()] = share.exists ? z - diagonal * sum : 0;
    __syncwarp();
    if (share.exists) {
        const double x = row.dot(sums[0]);
        publish(factors.solution[place], x);
        deliver_unknown(&factors, &solve, place, x);
    }
}

} // namespace

cudaError_t launch_front_solve(cudaStream_t stream, const Factors *factors, TaskList tasks,
                               FrontSolve solve)
{
    const auto bytes = reinterpret_cast<const char *>(factors->tickets + 2) -
                       reinterpret_cast<const char *>(factors->solution);
    TRY_LAUNCH(cudaMemsetAsync(factors->solution, pending_byte, bytes, stream));
    return dispatch_real(factors->stored, [&](auto t) {
        using T = decltype(t);
        const Grid grid = {tasks.count, solve_threads};
        TRY_LAUNCH(launch(forward_kernel<T>, grid, stream, *factors, tasks, solve));
        return launch(backward_kernel<T>, grid, stream, *factors, tasks, solve);
    });
}
