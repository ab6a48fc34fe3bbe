// A solve is one launch up the tree and one down it, with the hand-offs of triangular/handoff.cuh.
//
// A block's first warp has the top of a panel, and the others some rows of the rest. Each thread
// loads its row into registers before it waits for anything. Warps with no rows return at once, and
// barriers do not wait for them. common/contract/direct_ops.h has the formulas.
#include "kernels/direct/direct.h"

#include "common/direct/symmetry.h"
#include "kernels/triangular/handoff.cuh"

namespace
{

constexpr int solve_threads = WARP + SOLVE_ROWS;

// One more would spill registers.
template <typename T>
constexpr int resident_blocks = is_complex_v<T> ? 1 : 3;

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

// The Factors' arrays of these names, in their type.
template <typename W>
struct Work {
    const W *pivots;
    W *halfway;
    W *solution;
    W *carries;
    W *parts;

    __device__ explicit Work(const Factors &factors)
        : pivots(static_cast<const W *>(factors.pivots)),
          halfway(static_cast<W *>(factors.halfway)), solution(static_cast<W *>(factors.solution)),
          carries(static_cast<W *>(factors.carries)), parts(static_cast<W *>(factors.parts))
    {
    }
};

template <typename T>
struct PanelRow {
    using W = Wide<T>;

    T values[FRONT_PIVOTS];
    bool conjugates;

    __device__ PanelRow(const Factors &factors, const Share &share, int side)
        : conjugates(is_complex_v<T> && side == 1 && found_hermitian(&factors, factors.log))
    {
        const T *start = static_cast<const T *>(factors.panels) +
                         panel_start(factors.form, &share.front, side) + share.row;
        const int32_t height = front_height(&share.front);
        const int32_t count = share.exists ? share.front.pivots : 0;
#pragma unroll
        for (int j = 0; j < FRONT_PIVOTS; j++) {
            values[j] = j < count ? start[int64_t{j} * height] : 0;
        }
    }

    __device__ W at(int j) const
    {
        return conjugate_if(conjugates, values[j]);
    }

    __device__ W dot(const W (&vector)[FRONT_PIVOTS]) const
    {
        W sums[4] = {};
#pragma unroll
        for (int j = 0; j < FRONT_PIVOTS; j++) {
            sums[j % 4] += at(j) * vector[j];
        }
        return (sums[0] + sums[1]) + (sums[2] + sums[3]);
    }

    // Lane j gets column j of the warp's weighted rows, summed. In each round a lane hands half of
    // its columns to another.
    __device__ W column_sum(W weight) const
    {
        W sums[FRONT_PIVOTS];
#pragma unroll
        for (int j = 0; j < FRONT_PIVOTS; j++) {
            sums[j] = at(j) * weight;
        }
#pragma unroll
        for (int round = 1; round <= warp_bits; round++) {
            const int half = WARP >> round;
            const bool keeps_later = (lane_id() & half) != 0;
#pragma unroll
            for (int j = 0; j < half; j++) {
                const W given = keeps_later ? sums[j] : sums[j + half];
                const W kept = keeps_later ? sums[j + half] : sums[j];
                sums[j] = kept + __shfl_xor_sync(all_lanes, given, half);
            }
        }
        return sums[0];
    }
};

// The sum of slot(0) to slot(count - 1) in that order, once each is published. A slot may be null.
template <typename W, typename Slot>
__device__ W await_sum(int32_t count, Slot slot)
{
    W sum = 0;
    for (int32_t first = 0; first < count; first += batch) {
        const W *slots[batch];
        W seen[batch];
#pragma unroll
        for (int k = 0; k < batch; k++) {
            slots[k] = first + k < count ? slot(first + k) : nullptr;
            seen[k] = slots[k] != nullptr ? pending<W>() : 0;
        }
        for (bool waits = true; waits;) {
            waits = false;
#pragma unroll
            for (int k = 0; k < batch; k++) {
                seen[k] = is_pending(seen[k]) ? peek(slots[k]) : seen[k];
            }
            for (const W value : seen) {
                waits |= is_pending(value);
            }
        }
        for (const W value : seen) {
            sum += value;
        }
    }
    return sum;
}

// Each of a front's blocks finds its z, the pivots' part of L^-1 b, for itself.
template <typename T>
__global__ void __launch_bounds__(solve_threads, resident_blocks<T>)
    forward_kernel(Factors factors, TaskList list, FrontSolve solve)
{
    using W = Wide<T>;
    __shared__ W z[FRONT_PIVOTS];
    const Work<W> work(factors);
    const Share share(factors, list.tasks[take_ticket(&factors.tickets[0])]);
    const Front &front = share.front;
    if (warp_in_block() > share.warps_with_rows()) {
        return;
    }
    const PanelRow<T> row(factors, share, solve_side(solve.op, share.has_top ? 1 : 0));
    const bool is_pivot = share.has_top && share.exists;
    const W diagonal = is_pivot ? work.pivots[front.first + share.row] : 0;
    W v = is_pivot ? as<W>(right_side_at(&factors, &solve, front.first + share.row)) : 0;
    v += await_sum<W>(share.exists ? front.child_count : 0, [&](int32_t k) {
        const int64_t first = factors.children[front.children + k].rows;
        const int32_t place = place_in_child(&factors, &front, k, share.row);
        return place >= 0 ? &work.carries[first + place] : nullptr;
    });
    if (share.has_top) {
        const W sum = row.column_sum(v);
        z[lane_id()] = is_pivot ? diagonal * sum : 0;
    }
    __syncthreads();
    if (share.exists && !share.has_top) {
        publish(work.carries[share.in_rests()], v - row.dot(z));
    } else if (is_pivot && share.task.row == 0) {
        work.halfway[front.first + share.row] = z[lane_id()];
    }
}

// Each block finds its rows' part of U12 x2. The front's first block adds up the parts: its rows
// are the last to be solved, and its ticket comes after the others'.
template <typename T>
__global__ void __launch_bounds__(solve_threads, resident_blocks<T>)
    backward_kernel(Factors factors, TaskList list, FrontSolve solve)
{
    using W = Wide<T>;
    __shared__ W sums[solve_threads / WARP][FRONT_PIVOTS];
    const Work<W> work(factors);
    const Share share(factors, list.tasks[list.count - 1 - take_ticket(&factors.tickets[1])]);
    const Front &front = share.front;
    const bool collects = share.task.row == 0;
    if (warp_in_block() > share.warps_with_rows() || front.pivots == 0) {
        return;
    }
    const PanelRow<T> row(factors, share, solve_side(solve.op, share.has_top ? 0 : 1));
    const bool is_pivot = share.has_top && share.exists;
    const int32_t place = is_pivot ? front.first + share.row : 0;
    const W diagonal = work.pivots[place];
    const W z = work.halfway[place];
    W *parts = work.parts + part_place(front.rows) + lane_id();
    W sum = 0;
    if (share.has_top) {
        const int32_t others = collects ? (front.rest - 1) / SOLVE_ROWS : 0;
        sum = await_sum<W>(
            others, [&](int32_t k) { return &parts[int64_t{others - 1 - k} * FRONT_PIVOTS]; });
    } else {
        const W *x = work.solution + (share.exists ? factors.rows[share.in_rests()] : 0);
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
        const W x = row.dot(sums[0]);
        publish(work.solution[place], x);
        deliver_unknown(&factors, &solve, place, x);
    }
}

} // namespace

cudaError_t launch_front_solve(cudaStream_t stream, const Factors *factors, TaskList tasks,
                               FrontSolve solve)
{
    const auto bytes = reinterpret_cast<const char *>(factors->tickets + 2) -
                       static_cast<const char *>(factors->solution);
    TRY_LAUNCH(cudaMemsetAsync(factors->solution, pending_byte, bytes, stream));
    return dispatch(factors->stored, [&](auto t) {
        using T = decltype(t);
        const Grid grid = {tasks.count, solve_threads};
        TRY_LAUNCH(launch(forward_kernel<T>, grid, stream, *factors, tasks, solve));
        return launch(backward_kernel<T>, grid, stream, *factors, tasks, solve);
    });
}
