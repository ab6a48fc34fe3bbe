#include "kernels/triangular/levels.h"

#include "kernels/common/findings.cuh"
#include "kernels/common/for_each.cuh"
#include "kernels/triangular/dependencies.cuh"
#include "kernels/triangular/handoff.cuh"

namespace
{

// Large, so that most hand-offs between nearby rows stay in shared memory.
constexpr int level_threads = 1024;

constexpr int looks_per_round = 4;

// With this many dependencies left, a row borrows the whole warp.
constexpr int warp_looks = looks_per_round * WARP;

// The levels found so far, by turn; negative until then.
struct KnownLevels {
    Triangle triangle;
    volatile int32_t *by_row;
    volatile int32_t *in_block;
    int32_t first_turn;

    __device__ const volatile int32_t *slot(const Dependencies &dependencies, int32_t k) const
    {
        const int32_t turn = dependencies.turn(triangle, k);
        return turn >= first_turn ? in_block + (turn - first_turn)
                                  : by_row + substitution_order(triangle, turn);
    }

    __device__ void set(int32_t turn, int32_t level) const
    {
        in_block[turn - first_turn] = level;
        by_row[substitution_order(triangle, turn)] = level;
    }
};

// A row's way through its dependencies.
struct Progress {
    Dependencies dependencies;
    int32_t seen = 0;
    int32_t level = 0;

    __device__ int32_t left() const
    {
        return dependencies.count - seen;
    }

    __device__ void advance(const KnownLevels &known)
    {
        int32_t levels[looks_per_round];
#pragma unroll
        for (int k = 0; k < looks_per_round; k++) {
            levels[k] = k < left() ? *known.slot(dependencies, seen + k) : -1;
        }
        bool unbroken = true;
#pragma unroll
        for (const int32_t found : levels) {
            unbroken = unbroken && found >= 0;
            seen += unbroken;
            level = max(level, found + 1);
        }
    }

    // Until some lane can advance. The loop is short, as waiting warps share issue slots with the
    // one that has work.
    __device__ void wait_for_any(const KnownLevels &known)
    {
        const volatile int32_t *next = left() > 0 ? known.slot(dependencies, seen) : nullptr;
        int32_t found = -1;
        while (!__any_sync(all_lanes, found >= 0)) {
            found = next != nullptr ? *next : -1;
        }
        seen += found >= 0;
        level = max(level, found + 1);
    }

    __device__ void advance_with_warp(const KnownLevels &known, int owner)
    {
        const Dependencies rest = {__shfl_sync(all_lanes, dependencies.entry(seen), owner),
                                   __shfl_sync(all_lanes, dependencies.step, owner), warp_looks};
        int32_t lowest = 0;
        int32_t highest = 0;
#pragma unroll
        for (int k = 0; k < looks_per_round; k++) {
            const int32_t found = *known.slot(rest, k * WARP + lane_id());
            lowest = min(lowest, found);
            highest = max(highest, found);
        }
        highest = warp_max(highest);
        if (__all_sync(all_lanes, lowest == 0) && lane_id() == owner) {
            seen += warp_looks;
            level = max(level, highest + 1);
        }
    }
};

// level(lane) = max(own, level(lane - 1) + 1) along a run that starts at lane `first`.
__device__ int32_t level_along_run(int32_t own, int first)
{
    for (int distance = 1; distance < WARP; distance *= 2) {
        const int32_t below = __shfl_up_sync(all_lanes, own, distance);
        own = lane_id() - distance >= first ? max(own, below + distance) : own;
    }
    return own;
}

// A thread owns a row, and blocks take consecutive rows by ticket. A row waits only for earlier
// ones, and each round publishes the rows that it can, so the earliest one always finishes.
//
// Rows that each depend on the one before make a run, as along a grid line. Within a warp, a scan
// settles a whole run at once, where polling would take a round for each row.
__global__ void __launch_bounds__(level_threads)
    find_levels(Triangle triangle, int32_t *row_levels, LevelSearch *search)
{
    __shared__ int32_t block_levels[level_threads];
    block_levels[threadIdx.x] = -1;
    const KnownLevels known = {triangle, row_levels, block_levels,
                               take_ticket(&search->tickets) * level_threads};
    const int32_t turn = known.first_turn + thread_in_block();
    const bool exists = turn < triangle.csr.rows;

    Progress row;
    if (exists) {
        row.dependencies = Dependencies::of(triangle, substitution_order(triangle, turn));
    }
    const auto needs_turn_from = [&](int32_t first) {
        return row.left() > 0 && row.dependencies.turn(triangle, row.left() - 1) >= first;
    };
    const unsigned starts = __ballot_sync(all_lanes, lane_id() == 0 || !needs_turn_from(turn - 1));
    const int run_start = highest_lane(starts & lanes_through(lane_id()));
    const unsigned run_so_far = lanes_through(lane_id()) & (all_lanes << run_start);
    while (needs_turn_from(turn - (lane_id() - run_start))) {
        row.dependencies.count--;
    }

    for (unsigned published = 0; published != all_lanes;) {
        for (unsigned long_rows = __ballot_sync(all_lanes, row.left() >= warp_looks);
             long_rows != 0; long_rows &= long_rows - 1) {
            row.advance_with_warp(known, lowest_lane(long_rows));
        }
        row.advance(known);
        const unsigned ready = __ballot_sync(all_lanes, row.left() == 0);
        const unsigned settled = __ballot_sync(all_lanes, (run_so_far & ~ready) == 0);
        if (settled != published) {
            const int32_t level = level_along_run(row.level, run_start);
            if (exists && has_lane(settled & ~published, lane_id())) {
                known.set(turn, level);
            }
            published = settled;
        }
        if (ready != all_lanes) {
            row.wait_for_any(known);
        }
    }

    const int32_t highest = warp_max(known.in_block[threadIdx.x]);
    if (lane_id() == 0) {
        atomicMax(&search->highest_level, highest);
    }
}

} // namespace

cudaError_t launch_find_levels(cudaStream_t stream, Triangle triangle, int32_t *row_levels,
                               LevelSearch *search)
{
    const int32_t rows = triangle.csr.rows;
    TRY_LAUNCH(cudaMemsetAsync(row_levels, pending_byte, index_bytes(STRATA_I32, rows), stream));
    return launch(find_levels, {divide_up(rows, level_threads), level_threads}, stream, triangle,
                  row_levels, search);
}

cudaError_t launch_level_offsets(cudaStream_t stream, Schedule schedule, int32_t rows,
                                 int32_t *offsets)
{
    return for_each(stream, int64_t{rows} + 1, [=] __device__(int64_t position) {
        const int32_t level =
            position < rows ? schedule.row_levels[schedule.rows[position]] : schedule.count;
        if (position == 0 || schedule.row_levels[schedule.rows[position - 1]] != level) {
            offsets[level] = static_cast<int32_t>(position);
        }
    });
}

cudaError_t launch_count_level_slices(cudaStream_t stream, LevelCut cut)
{
    TRY_LAUNCH(launch_level_offsets(stream, cut.schedule, cut.rows, cut.level_offsets));
    return for_each(stream, cut.schedule.count, [=] __device__(int32_t level) {
        const int32_t rows = cut.level_offsets[level + 1] - cut.level_offsets[level];
        cut.level_slices[level] = static_cast<int32_t>(divide_up(rows, cut.slice_rows));
    });
}

cudaError_t launch_cut_levels(cudaStream_t stream, LevelCut cut, LevelSlices slices)
{
    return for_each(stream, int64_t{cut.rows} + 1, [=] __device__(int64_t place) {
        const Schedule schedule = cut.schedule;
        const int32_t level =
            place < cut.rows ? schedule.row_levels[schedule.rows[place]] : schedule.count;
        const int32_t within = static_cast<int32_t>(place) - cut.level_offsets[level];
        if (within % cut.slice_rows == 0) {
            slices.starts[cut.level_slices[level] + within / cut.slice_rows] =
                static_cast<int32_t>(place);
        }
    });
}

cudaError_t launch_expand_schedule(cudaStream_t stream, Schedule nodes, int32_t size, int32_t rows,
                                   Schedule expanded)
{
    return for_each(stream, rows, [=] __device__(int32_t k) {
        expanded.row_levels[k] = nodes.row_levels[k / size];
        expanded.rows[k] = nodes.rows[k / size] * size + k % size;
    });
}

cudaError_t launch_check_backwards(cudaStream_t stream, Triangle triangle, Schedule schedule,
                                   Findings *violations)
{
    return for_each_entry(stream, triangle.csr, [=] __device__(int32_t row, int32_t e) {
        const int32_t column = triangle.csr.columns[e];
        const bool in_triangle = triangle.side == STRATA_LOWER ? column < row : column > row;
        if (in_triangle && schedule.row_levels[column] <= schedule.row_levels[row]) {
            note_first(violations, e);
        }
    });
}
