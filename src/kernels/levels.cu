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

    // level(lane) = max(own, level(lane - 1) + 1), as a scan.
    __device__ int32_t along(Run run, bool /*is_settled*/) const
    {
        int32_t own = level;
        for (int distance = 1; distance < WARP; distance *= 2) {
            const int32_t below = __shfl_up_sync(all_lanes, own, distance);
            own = lane_id() - distance >= run.first_lane ? max(own, below + distance) : own;
        }
        return own;
    }
};

} // namespace

cudaError_t launch_find_levels(cudaStream_t stream, Triangle triangle, int32_t *row_levels,
                               LevelSearch *search)
{
    return label_rows<LevelTally>(stream, triangle, row_levels, search);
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
