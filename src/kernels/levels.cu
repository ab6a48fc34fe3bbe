#include "kernels/levels.h"

#include "kernels/findings.cuh"
#include "kernels/labels.cuh"

namespace
{

struct LevelTally {
    int32_t level;

    __device__ void add(int32_t found)
    {
        level = max(level, found + 1);
    }

    __device__ void add(LevelTally other)
    {
        level = max(level, other.level);
    }

    __device__ LevelTally of_warp() const
    {
        return {warp_max(level)};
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

// Rows that each depend on the one before make a run, as along a grid line. Within a warp, a scan
// settles a whole run at once, where polling would take a round for each row.
__global__ void __launch_bounds__(label_threads)
    find_levels(Triangle triangle, int32_t *row_levels, LevelSearch *search)
{
    const auto known = KnownLabels::of_block(triangle, row_levels, search);
    const int32_t turn = known.first_turn + thread_in_block();
    const bool exists = turn < triangle.csr.rows;

    Progress<LevelTally> row;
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
        row.advance(known);
        const unsigned ready = __ballot_sync(all_lanes, row.left() == 0);
        const unsigned settled = __ballot_sync(all_lanes, (run_so_far & ~ready) == 0);
        if (settled != published) {
            const int32_t level = level_along_run(row.tally.level, run_start);
            if (exists && has_lane(settled & ~published, lane_id())) {
                known.set(turn, level);
            }
            published = settled;
        }
        if (ready != all_lanes) {
            row.wait_for_any(known);
        }
    }
    known.report_highest(search);
}

} // namespace

cudaError_t launch_find_levels(cudaStream_t stream, Triangle triangle, int32_t *row_levels,
                               LevelSearch *search)
{
    return label_rows(find_levels, stream, triangle, row_levels, search);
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
