// From a level schedule to a sweep's order of rows, and its slices.
#include "kernels/common/for_each.cuh"
#include "kernels/sweep/slice.cuh"

namespace
{

constexpr uint32_t starts_run = 1U << 31U;

__device__ int32_t tile_of(const SweepPlan &plan, int32_t row)
{
    return substitution_order(plan.system.triangle, row) / plan.tile_rows;
}

// The grid strides over the positions.
__global__ void shape_rows(SweepPlan plan, Schedule schedule, SweepLayout layout,
                           unsigned long long *runs)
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
        layout.shapes[position] = static_cast<uint32_t>(span_length(triangle_row(triangle, row))) |
                                  (starts ? starts_run : 0);
        own_runs += starts;
    });
    add_to_total(runs, own_runs);
}

// A batch ends a step, so it starts where a run does if one is near.
__device__ int32_t batch_start(SweepLayout layout, int32_t rows, int64_t batch)
{
    if (batch == layout.batches) {
        return rows;
    }
    const auto nominal = static_cast<int32_t>(batch * LAYOUT_BATCH);
    for (int back = 0; back < LAYOUT_BATCH / 2 && batch > 0; back += WARP) {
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
    const int32_t records =
        records_for(static_cast<int32_t>(shape & ~starts_run), plan.record_size);
    const int lanes = lane_id() > 0 && shape >= starts_run ? WARP : min(records, int{WARP});
    const int lanes_so_far = warp_prefix_sum(lanes);
    const bool fits =
        lanes_so_far <= WARP && (plan.kind != SWEEP_BY_CHAIN || lane_id() < CHAIN_ROWS);
    const uint32_t own_joins = lanes_through(lanes - 1) >> 1U;
    return {position, 0, warp_sum(fits ? own_joins << (lanes_so_far - lanes) : 0),
            warp_max(fits ? max(lanes_so_far, records) : 0)};
}

// A warp owns a batch, and cuts it greedily: first to count, and after a scan again to write.
template <bool writes>
__global__ void cut_batches(SweepPlan plan, SweepLayout layout)
{
    const int64_t batch = thread_in_grid() / WARP;
    if (batch >= layout.batches) {
        return;
    }
    int64_t *step_counts = layout.counts;
    int64_t *record_counts = layout.counts + layout.batches + 1;
    int64_t steps = writes ? step_counts[batch] : 0;
    int64_t records = writes ? record_counts[batch] - record_counts[0] : 0;

    const int32_t rows = plan.system.triangle.csr.rows;
    const int32_t end = batch_start(layout, rows, batch + 1);
    int in_step = plan.step_slices;
    for (int32_t position = batch_start(layout, rows, batch); position < end; in_step++) {
        if (in_step == plan.step_slices || layout.shapes[position] >= starts_run) {
            in_step = 0;
            steps++;
        }
        Slice slice = next_slice(plan, layout, position, end);
        if (writes && lane_id() == 0) {
            slice.first_record = static_cast<uint32_t>(records);
            plan.slices[(steps - 1) * plan.step_slices + in_step] = slice;
            if (position % plan.tile_rows == 0) {
                plan.tile_steps[position / plan.tile_rows] = static_cast<int32_t>(steps - 1);
            }
        }
        records += slice.records;
        position += rows_in(slice);
    }

    if (lane_id() == 0 && !writes) {
        step_counts[batch] = steps;
        record_counts[batch] = records;
    } else if (lane_id() == 0 && end == rows) {
        plan.tile_steps[plan.tiles] = plan.steps;
    }
}

Grid batch_grid(SweepLayout layout)
{
    return {divide_up(layout.batches, block_warps)};
}

} // namespace

cudaError_t launch_list_rows(cudaStream_t stream, const SweepPlan *plan, Schedule schedule,
                             int32_t *rows, int32_t *tiles)
{
    const SweepPlan shape = *plan;
    const int32_t count = shape.system.triangle.csr.rows;
    return for_each(stream, count, [=] __device__(int32_t position) {
        const int32_t row = scheduled_row(schedule, count, position);
        rows[position] = row;
        if (tiles != nullptr) {
            tiles[position] = tile_of(shape, row);
        }
    });
}

cudaError_t launch_shape_rows(cudaStream_t stream, const SweepPlan *plan, Schedule schedule,
                              SweepLayout layout, unsigned long long *runs)
{
    return launch(shape_rows, striding_grid(plan->system.triangle.csr.rows), stream, *plan,
                  schedule, layout, runs);
}

cudaError_t launch_count_slices(cudaStream_t stream, const SweepPlan *plan, SweepLayout layout)
{
    return launch(cut_batches<false>, batch_grid(layout), stream, *plan, layout);
}

cudaError_t launch_cut_slices(cudaStream_t stream, const SweepPlan *plan, SweepLayout layout)
{
    return launch(cut_batches<true>, batch_grid(layout), stream, *plan, layout);
}
