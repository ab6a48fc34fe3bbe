// From a level schedule to a factorization's tasks.
#include "kernels/common/for_each.cuh"
#include "kernels/common/warp.cuh"
#include "kernels/factor/factor.h"

namespace
{

__global__ void measure_rows(Csr csr, RowStatistics *statistics)
{
    RowStatistics own = {};
    for_own_share(csr.rows, [&](int32_t row) {
        const int32_t length = row_length(csr, row);
        const int bin = min(length > 1 ? highest_lane(length - 1) + 1 : 0, ROW_BINS - 1);
#pragma unroll
        for (int b = 0; b < ROW_BINS; b++) {
            own.entries[b] += b == bin ? length : 0;
        }
    });
#pragma unroll
    for (int b = 0; b < ROW_BINS; b++) {
        add_to_total(&statistics->entries[b], own.entries[b]);
    }
}

// The tasks of one position: first the group of rows that starts there, if one does, and then the
// entries of its row, if that is long.
struct Tasks {
    int32_t group_rows;
    Span long_row;
};

__device__ Tasks tasks_at(const TaskSource &source, int32_t position)
{
    const int32_t row = source.schedule.rows[position];
    const int32_t *level = source.level_offsets + source.schedule.row_levels[row];
    const int32_t group = rows_per_task(source.row_capacity);
    const Span span = {source.csr.offsets[row], source.csr.offsets[row + 1]};
    const bool is_long = span_length(span) > source.row_capacity;
    const bool starts_group = (position - level[0]) % group == 0 && (!is_long || group > 1);
    return {starts_group ? min(group, level[1] - position) : 0, is_long ? span : Span{0, 0}};
}

} // namespace

cudaError_t launch_measure_rows(cudaStream_t stream, Csr csr, RowStatistics *statistics)
{
    return launch(measure_rows, striding_grid(csr.rows), stream, csr, statistics);
}

cudaError_t launch_count_tasks(cudaStream_t stream, TaskSource source)
{
    return for_each(stream, source.csr.rows, [=] __device__(int32_t position) {
        const Tasks tasks = tasks_at(source, position);
        source.starts[position] = (tasks.group_rows > 0) + span_length(tasks.long_row);
    });
}

cudaError_t launch_list_tasks(cudaStream_t stream, TaskSource source, int32_t count,
                              FactorTask *tasks)
{
    const Csr by_position = {source.csr.rows, 0, count, source.starts, nullptr};
    return for_each_entry(stream, by_position, [=] __device__(int32_t position, int32_t task) {
        const Tasks own = tasks_at(source, position);
        const int32_t k = task - source.starts[position] - (own.group_rows > 0);
        tasks[task] = {position, k < 0 ? own.group_rows : ~(own.long_row.begin + k)};
    });
}
