// From a level schedule to a factorization's tasks. A thread owns a row or a task, and none waits
// for another.
#include "kernels/common/for_each.cuh"
#include "kernels/common/warp.cuh"
#include "kernels/factor/factor.h"

namespace
{

// Each piece of a row goes through all of the row's k. That is little waste if the rows of U that
// it meets share many of its columns, as a few probes tell.
__device__ bool is_densely_coupled(Csr csr, const int32_t *splits, int32_t row)
{
    constexpr int probes = 8;
    constexpr int least_hits = 2;
    const Span span = {csr.offsets[row], csr.offsets[row + 1]};
    const int32_t lower = splits[row] - span.begin;
    if (lower <= WARP) {
        return false;
    }
    int hits = 0;
    for (int probe = 0; probe < probes && hits < least_hits; probe++) {
        const int32_t entry = span.begin + lower / probes * (probe + 1) - 1;
        const int32_t later = entry + 1 + (span.end - entry - 2) / probes * (probe * 3 % probes);
        hits += find_entry(csr, csr.columns[entry], csr.columns[later]) >= 0;
    }
    return hits == least_hits;
}

// Pieces also serve a row with too few k, or too few pieces, to waste much.
__device__ bool suits_pieces(Csr csr, const int32_t *splits, int32_t row)
{
    constexpr int few_pieces = 4;
    return row_length(csr, row) <= few_pieces * MAX_ROW_CAPACITY ||
           splits[row] - csr.offsets[row] <= WARP || is_densely_coupled(csr, splits, row);
}

// Whether some u(k,j) falls on an entry (i,j) off the diagonal: a triangle in the graph.
__device__ bool closes_triangle(Csr csr, const int32_t *splits, int32_t row)
{
    const int32_t end = csr.offsets[row + 1];
    for (int32_t e = csr.offsets[row]; e < splits[row]; e++) {
        const int32_t k = csr.columns[e];
        const int32_t upper_end = csr.offsets[k + 1];
        if (upper_end - splits[k] > MAX_SWEPT_ROW) {
            return true;
        }
        for (int32_t own = e + 1, upper = splits[k] + 1; own < end && upper < upper_end;) {
            const int32_t own_column = csr.columns[own];
            const int32_t upper_column = csr.columns[upper];
            if (own_column == upper_column && own_column != row) {
                return true;
            }
            own += own_column <= upper_column;
            upper += upper_column <= own_column;
        }
    }
    return false;
}

__global__ void measure_rows(Elimination elimination, bool may_sweep, RowStatistics *statistics)
{
    const Csr csr = elimination.csr;
    RowStatistics own = {};
    own.needs_tasks = !may_sweep;
    for_own_share(csr.rows, [&](int32_t row) {
        const int32_t length = row_length(csr, row);
        const int bin = min(length > 1 ? highest_lane(length - 1) + 1 : 0, ROW_BINS - 1);
#pragma unroll
        for (int b = 0; b < ROW_BINS; b++) {
            own.entries[b] += b == bin ? length : 0;
        }
        if (length > MAX_ROW_CAPACITY) {
            own.coupled_entries += is_densely_coupled(csr, elimination.splits, row) ? length : 0;
            own.piece_entries += suits_pieces(csr, elimination.splits, row) ? length : 0;
        }
        own.needs_tasks =
            own.needs_tasks != 0 || length > MAX_SWEPT_ROW ||
            (!elimination.diagonal_only && closes_triangle(csr, elimination.splits, row));
    });
#pragma unroll
    for (int b = 0; b < ROW_BINS; b++) {
        add_to_total(&statistics->entries[b], own.entries[b]);
    }
    add_to_total(&statistics->coupled_entries, own.coupled_entries);
    add_to_total(&statistics->piece_entries, own.piece_entries);
    add_to_total(&statistics->needs_tasks, own.needs_tasks);
}

// The tasks of one position: first the group of rows that starts there, if one does, and then the
// pieces or entries of its row, if that is long.
struct Tasks {
    int32_t position;
    int32_t row;
    int32_t group_rows = 0;
    Span long_row = {};

    __device__ Tasks(const TaskSource &source, int32_t at)
        : position(at), row(source.schedule.rows[at])
    {
        const int32_t *level = source.level_offsets + source.schedule.row_levels[row];
        const int32_t group = rows_per_task(source.row_capacity);
        const bool is_long = row_length(source.csr, row) > source.row_capacity;
        if ((position - level[0]) % group == 0 && (!is_long || group > 1)) {
            group_rows = min(group, level[1] - position);
        }
        if (is_long) {
            long_row = {source.csr.offsets[row], source.csr.offsets[row + 1]};
        }
    }

    __device__ int32_t count(const TaskSource &source) const
    {
        const int32_t length = span_length(long_row);
        const bool by_pieces =
            length > 0 && source.has_pieces && suits_pieces(source.csr, source.splits, row);
        return (group_rows > 0) + (by_pieces ? (length - 1) / MAX_ROW_CAPACITY + 1 : length);
    }

    // A row with fewer tasks than entries goes by pieces. They are cut from its end, so that the
    // pivot mostly shares one with U.
    __device__ FactorTask task(int32_t index, int32_t count) const
    {
        const int32_t k = index - (group_rows > 0);
        if (k < 0) {
            return {position, group_rows};
        }
        return count - (group_rows > 0) < span_length(long_row)
                   ? FactorTask{~position, long_row.end - (count - 1 - index) * MAX_ROW_CAPACITY}
                   : FactorTask{position, ~(long_row.begin + k)};
    }
};

} // namespace

cudaError_t launch_measure_rows(cudaStream_t stream, Elimination elimination, bool may_sweep,
                                RowStatistics *statistics)
{
    return launch(measure_rows, striding_grid(elimination.csr.rows), stream, elimination, may_sweep,
                  statistics);
}

cudaError_t launch_count_tasks(cudaStream_t stream, TaskSource source)
{
    return for_each(stream, source.csr.rows, [=] __device__(int32_t position) {
        source.starts[position] = Tasks(source, position).count(source);
    });
}

cudaError_t launch_list_tasks(cudaStream_t stream, TaskSource source, int32_t count,
                              FactorTask *tasks)
{
    const Csr by_position = {source.csr.rows, 0, count, source.starts, nullptr};
    return for_each_entry(stream, by_position, [=] __device__(int32_t position, int32_t task) {
        tasks[task] = Tasks(source, position)
                          .task(task - source.starts[position], row_length(by_position, position));
    });
}
