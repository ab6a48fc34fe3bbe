// From a level schedule to a sweep's order of rows, and its slices.
#include "kernels/sweep/layout.h"

#include "kernels/common/for_each.cuh"
#include "kernels/sweep/slice.cuh"

namespace
{

constexpr uint32_t starts_run = 1U << 31U;

constexpr int half_bits = 32;

// Steps of two slices run as fast as steps of one, but need twice the warps.
constexpr double single_slice_runs = 0.6;

// Steps of four slices leave half as many in flight. That costs less where rows take several lanes,
// whose shuffles lengthen a step anyway.
constexpr double several_lanes = 1.5;
constexpr double double_slice_runs_of_wide_rows = 1.4;

// It is chosen here, and not on the host, to spare a wait for the number of runs.
__device__ int32_t choose_step_slices(const SweepPlan &plan, SweepLayout layout)
{
    const double run_slices = layout.slices / static_cast<double>(layout.totals->runs);
    const double row_records = layout.slices * WARP / plan.system.triangle.csr.rows;
    if (plan.kind != SWEEP_BY_TILE || run_slices <= single_slice_runs) {
        return 1;
    }
    return run_slices <= (row_records < several_lanes ? 2 : double_slice_runs_of_wide_rows)
               ? 2
               : MAX_STEP_SLICES;
}

__device__ int32_t tile_of(const SweepPlan &plan, int32_t row)
{
    return substitution_order(plan.system.triangle, row) / plan.tile_rows;
}

// The grid strides over the positions.
__global__ void shape_rows(SweepPlan plan, Schedule schedule, SweepLayout layout)
{
    const Triangle triangle = plan.system.triangle;
    unsigned long long own_runs = 0;
    for_own_share(triangle.csr.rows, [&](int32_t position) {
        const int32_t row = plan.rows[position];
        const bool starts =
            position % plan.tile_rows == 0 ||
            (plan.kind != SWEEP_BY_CHAIN &&
             schedule.row_levels[row] != schedule.row_levels[plan.rows[position - 1]]);
        layout.positions[row] = position;
        layout.shapes[position] = static_cast<uint32_t>(records_for(
                                      span_length(triangle_row(triangle, row)), plan.record_size)) |
                                  (starts ? starts_run : 0);
        own_runs += starts;
    });
    add_to_total(&layout.totals->runs, own_runs);
}

// A batch ends a step, so it starts where a run does if one is near.
__device__ int32_t batch_start(SweepLayout layout, int32_t rows, int64_t batch)
{
    if (batch == layout.batches) {
        return rows;
    }
    const auto nominal = static_cast<int32_t>(batch * layout.batch_rows);
    for (int back = 0; back < layout.batch_rows / 2 && batch > 0; back += WARP) {
        const unsigned starts =
            __ballot_sync(all_lanes, layout.shapes[nominal - back - lane_id()] >= starts_run);
        if (starts != 0) {
            return nominal - back - lowest_lane(starts);
        }
    }
    return nominal;
}

// As many rows of one run, from `position` on, as fit a warp. Its first record is left unset.
__device__ Slice next_slice(const SweepPlan &plan, SweepLayout layout, int32_t position,
                            int32_t end)
{
    const uint32_t shape =
        lane_id() < end - position ? layout.shapes[position + lane_id()] : starts_run;
    const int32_t records = max(static_cast<int32_t>(shape & ~starts_run), 1);
    const int lanes = lane_id() > 0 && shape >= starts_run ? WARP : min(records, int{WARP});
    const int lanes_so_far = warp_prefix_sum(lanes);
    const bool fits =
        lanes_so_far <= WARP && (plan.kind != SWEEP_BY_CHAIN || lane_id() < CHAIN_ROWS);
    const uint32_t own_joins = lanes_through(lanes - 1) >> 1U;
    return {position, 0, warp_or(fits ? own_joins << (lanes_so_far - lanes) : 0),
            warp_max(fits ? max(lanes_so_far, records) : 0)};
}

// visit(slice, step, place in the step) for the slices of a batch, cut greedily by a warp. Steps
// and records count from the batch's start. Returns their numbers, as `counts` holds them.
template <typename Visit>
__device__ unsigned long long cut_batch(const SweepPlan &plan, SweepLayout layout, int64_t batch,
                                        int32_t step_slices, Visit visit)
{
    const int32_t rows = plan.system.triangle.csr.rows;
    const int32_t end = batch_start(layout, rows, batch + 1);
    int32_t steps = 0;
    uint32_t records = 0;
    int in_step = step_slices;
    for (int32_t position = batch_start(layout, rows, batch); position < end; in_step++) {
        if (in_step == step_slices || layout.shapes[position] >= starts_run) {
            in_step = 0;
            steps++;
        }
        Slice slice = next_slice(plan, layout, position, end);
        slice.first_record = records;
        visit(slice, steps - 1, in_step);
        records += slice.records;
        position += rows_in(slice);
    }
    return (static_cast<unsigned long long>(records) << half_bits) + steps;
}

// A warp owns a batch, here and in write_batches.
__global__ void count_batches(SweepPlan plan, SweepLayout layout)
{
    const int64_t batch = thread_in_grid() / WARP;
    if (batch >= layout.batches) {
        return;
    }
    const int32_t step_slices = choose_step_slices(plan, layout);
    const unsigned long long counts =
        cut_batch(plan, layout, batch, step_slices, [](Slice, int32_t, int) {});
    if (lane_id() == 0) {
        layout.counts[batch] = counts;
        layout.totals->step_slices = step_slices;
        atomicAdd(&layout.totals->steps, static_cast<uint32_t>(counts));
        atomicAdd(&layout.totals->records, counts >> half_bits);
    }
}

__global__ void write_batches(SweepPlan plan, SweepLayout layout)
{
    const int64_t batch = thread_in_grid() / WARP;
    if (batch >= layout.batches) {
        return;
    }
    unsigned long long start = 0;
    for (int64_t k = lane_id(); k < batch && !layout.is_scanned; k += WARP) {
        start += layout.counts[k];
    }
    start = layout.is_scanned ? layout.counts[batch] : warp_sum(start);
    // A step's first slice empties its other places.
    cut_batch(plan, layout, batch, plan.step_slices, [&](Slice slice, int32_t step, int place) {
        step += static_cast<int32_t>(start);
        slice.first_record += static_cast<uint32_t>(start >> half_bits);
        if (lane_id() == place || (place == 0 && lane_id() < plan.step_slices)) {
            plan.slices[int64_t{step} * plan.step_slices + lane_id()] =
                lane_id() == place ? slice : Slice{};
        }
        if (lane_id() == 0 && slice.first_position % plan.tile_rows == 0) {
            plan.tile_steps[slice.first_position / plan.tile_rows] = step;
        }
    });
    if (thread_in_grid() == 0) {
        plan.tile_steps[plan.tiles] = plan.steps;
    }
}

Grid batch_grid(SweepLayout layout)
{
    return {divide_up(layout.batches, block_warps)};
}

} // namespace

cudaError_t launch_list_rows(cudaStream_t stream, const SweepPlan *plan, Schedule schedule,
                             int32_t *rows, int32_t *tiles, LayoutTotals *totals)
{
    const SweepPlan shape = *plan;
    const int32_t count = shape.system.triangle.csr.rows;
    return for_each(stream, count, [=] __device__(int32_t position) {
        const int32_t row = scheduled_row(schedule, count, position);
        rows[position] = row;
        if (position == 0) {
            *totals = {};
        }
        if (tiles != nullptr) {
            tiles[position] = tile_of(shape, row);
        }
    });
}

cudaError_t launch_count_slices(cudaStream_t stream, const SweepPlan *plan, Schedule schedule,
                                SweepLayout layout)
{
    TRY_LAUNCH(launch(shape_rows, striding_grid(plan->system.triangle.csr.rows), stream, *plan,
                      schedule, layout));
    return launch(count_batches, batch_grid(layout), stream, *plan, layout);
}

cudaError_t launch_cut_slices(cudaStream_t stream, const SweepPlan *plan, SweepLayout layout)
{
    return launch(write_batches, batch_grid(layout), stream, *plan, layout);
}
