#include "kernels/triangular/levels.h"

#include "kernels/common/for_each.cuh"
#include "kernels/common/largest_blocks.cuh"
#include "kernels/triangular/handoff.cuh"
#include "kernels/triangular/level_progress.cuh"
#include "kernels/triangular/warp_paths.cuh"

namespace
{

// Large, so that most hand-offs between nearby rows stay in shared memory.
constexpr int level_threads = 1024;

// A thread owns a row.
__global__ void prepare_search(Triangle triangle, int32_t *row_levels, uint32_t *links,
                               LevelSearch *search)
{
    if (thread_in_grid() == 0) {
        *search = {-1, -1, 1};
    }
    const bool exists = thread_in_grid() < triangle.csr.rows;
    const auto turn = static_cast<int32_t>(thread_in_grid());
    Dependencies dependencies;
    if (exists) {
        dependencies = Dependencies::of(triangle, substitution_order(triangle, turn));
        row_levels[turn] = -1;
    }
    const unsigned word = __ballot_sync(
        all_lanes,
        dependencies.count > 0 && dependencies.turn(triangle, dependencies.count - 1) == turn - 1);
    if (exists && lane_id() == 0) {
        links[turn / WARP] = word;
    }
}

// A thread owns a row, and blocks take consecutive rows by ticket. A row waits only for earlier
// ones, and each round publishes the rows that it can, so the earliest one always finishes.
//
// Rows wait only for those of other warps. Once a row's ancestors in its own warp have all that
// they need, it is settled in one step, where polling would take a round for each link.
__global__ void __launch_bounds__(level_threads, resident_largest_blocks())
    find_levels(Triangle triangle, int32_t *row_levels, const uint32_t *links, LevelSearch *search)
{
    __shared__ int32_t block_levels[level_threads];
    __shared__ WarpPaths::Table tables[level_threads / WARP];
    block_levels[threadIdx.x] = -1;
    const KnownLevels known = {triangle, row_levels, block_levels, links,
                               take_ticket(&search->tickets) * level_threads};
    const int32_t turn = known.first_turn + thread_in_block();
    const bool exists = turn < triangle.csr.rows;

    Progress row;
    if (exists) {
        row.dependencies = Dependencies::of(triangle, substitution_order(triangle, turn));
    }
    unsigned needed_lanes = 0;
    for (; row.left() > 0; row.dependencies.count--) {
        const int32_t lane = row.dependencies.turn(triangle, row.left() - 1) - (turn - lane_id());
        if (lane < 0) {
            break;
        }
        needed_lanes |= 1U << lane;
    }
    const WarpPaths paths(needed_lanes, tables[warp_in_block()]);

    // Settling comes before any further look, since other warps are waiting.
    unsigned published = 0;
    const auto settle = [&] {
        const unsigned ready = __ballot_sync(all_lanes, row.is_ready());
        const unsigned settled = ready == all_lanes
                                     ? all_lanes
                                     : __ballot_sync(all_lanes, (paths.ancestors & ~ready) == 0);
        if (settled != published) {
            const int32_t level = paths.level(row.level);
            if (exists && has_lane(settled & ~published, lane_id())) {
                known.set(turn, level);
            }
            published = settled;
        }
        return settled == all_lanes;
    };
    do {
        row.advance(known);
        if (settle()) {
            break;
        }
        row.wait_for_any(known);
    } while (!settle());

    const int32_t highest = warp_max(known.in_block[threadIdx.x]);
    if (lane_id() == 0) {
        atomicMax(&search->highest_level, highest);
    }
}

} // namespace

cudaError_t launch_find_levels(cudaStream_t stream, Triangle triangle, Schedule schedule,
                               LevelSearch *search)
{
    auto *links = reinterpret_cast<uint32_t *>(schedule.rows);
    const int32_t rows = triangle.csr.rows;
    TRY_LAUNCH(launch(prepare_search, {rows / block_threads + 1}, stream, triangle,
                      schedule.row_levels, links, search));
    return launch(find_levels, {divide_up(rows, level_threads), level_threads}, stream, triangle,
                  schedule.row_levels, links, search);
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

cudaError_t launch_check_backwards(cudaStream_t stream, Csr csr, Schedule schedule,
                                   LevelSearch *search)
{
    return for_each_entry(stream, csr, [=] __device__(int32_t row, int32_t e) {
        const int32_t column = csr.columns[e];
        if (column > row && schedule.row_levels[column] <= schedule.row_levels[row]) {
            search->runs_backwards = 0;
        }
    });
}
