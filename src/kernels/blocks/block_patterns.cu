// Between a pattern and the graph of its nodes. A thread owns an entry, a row or a node, and none
// waits for another.
#include "kernels/blocks/blocks.h"

#include "kernels/common/block_sizes.cuh"
#include "kernels/common/for_each.cuh"
#include "kernels/common/marks.cuh"

namespace
{

// A row's first entry at or past a column. The rows of a full block are alike, so the place that
// the column has in another of them usually saves the search.
__device__ int32_t entry_from(Csr a, int32_t row, int32_t column, int32_t likely_place)
{
    const Span span = {a.offsets[row], a.offsets[row + 1]};
    return likely_place < span_length(span) && a.columns[span.begin + likely_place] == column
               ? span.begin + likely_place
               : lower_bound(a.columns, span.begin, span.end, column);
}

// Whether an entry is its block's first, reading by rows.
__device__ bool opens_block(Csr a, int32_t size, int32_t row, int32_t entry)
{
    const int32_t first_column = a.columns[entry] / size * size;
    const int32_t place = entry - a.offsets[row];
    if (place > 0 && a.columns[entry - 1] >= first_column) {
        return false;
    }
    for (int32_t above = row - row % size; above < row; above++) {
        const int32_t found = entry_from(a, above, first_column, place);
        if (found < a.offsets[above + 1] && a.columns[found] < first_column + size) {
            return false;
        }
    }
    return true;
}

// A block's entry in the graph: the marks before its node, and those further left in the node's
// rows.
__device__ int32_t rank_of_block(Csr a, int32_t size, Marks marks, int32_t row, int32_t entry)
{
    const int32_t first_row = row - row % size;
    int32_t rank = mark_rank(marks, a.offsets[first_row]);
    for (int32_t other = first_row; other < first_row + size; other++) {
        const int32_t found =
            entry_from(a, other, a.columns[entry] / size * size, entry - a.offsets[row]);
        rank += mark_rank(marks, found) - mark_rank(marks, a.offsets[other]);
    }
    return rank;
}

// The grid strides over the nodes.
__global__ void measure_nodes(Csr a, Blocks blocks, BlockStatistics *statistics)
{
    unsigned long long entries = 0;
    int longest = 0;
    for_own_share(blocks.graph.rows, [&](int32_t node) {
        entries += entries_if_full(a, blocks, node);
        longest = max(longest, row_length(blocks.graph, node));
    });
    add_to_total(&statistics->full_entries, entries);
    longest = warp_max(longest);
    if (lane_id() == 0) {
        atomicMax(&statistics->longest_row, longest);
    }
}

// The usual import, of small blocks that are given once each. A warp owns WARP blocks in a row.
// Each lane finds the node of one, and then the lanes take the blocks' columns in turn.
template <typename T, int size>
__global__ void import_blocks(const __grid_constant__ BlockCopy copy)
{
    const Csr graph = copy.blocks.graph;
    const int64_t first = thread_in_grid() - lane_id();
    const auto own = static_cast<int32_t>(min(thread_in_grid(), int64_t{graph.nnz} - 1));
    const int32_t node = row_of_entry(graph, 0, graph.rows, own);
    const auto own_start = static_cast<int32_t>(block_row(copy.blocks, node, own, 0));
    const int32_t own_width = row_length(graph, node) * size;
    const int32_t own_source = source_of(copy.map.sources, own);
    const bool by_rows = copy.layout == STRATA_ROW_MAJOR;
    for (int item = lane_id(); item < WARP * size; item += WARP) {
        const int block = item / size;
        const int j = item % size;
        const T *from = static_cast<const T *>(copy.blocks.values) + j * (by_rows ? 1 : size) +
                        int64_t{__shfl_sync(all_lanes, own_source, block)} * size * size;
        T *to = static_cast<T *>(copy.matrix.values) + __shfl_sync(all_lanes, own_start, block) + j;
        const int32_t width = __shfl_sync(all_lanes, own_width, block);
        T column[size];
#pragma unroll
        for (int i = 0; i < size; i++) {
            column[i] = __ldg(from + i * (by_rows ? size : 1));
        }
#pragma unroll
        for (int i = 0; i < size; i++) {
            if (first + block < graph.nnz) {
                to[int64_t{i} * width] = column[i];
            }
        }
    }
}

} // namespace

cudaError_t launch_mark_blocks(cudaStream_t stream, Csr a, int32_t size, Marks marks)
{
    TRY_LAUNCH(cudaMemsetAsync(marks.bits, 0, sizeof *marks.bits * mark_words(a.nnz), stream));
    return for_each_entry(stream, a, [=] __device__(int32_t row, int32_t e) {
        if (opens_block(a, size, row, e)) {
            add_mark(marks, e);
        }
    });
}

cudaError_t launch_list_blocks(cudaStream_t stream, Csr a, int32_t size, Marks marks,
                               int32_t *offsets, int32_t *columns)
{
    TRY_LAUNCH(for_each(stream, int64_t{a.rows / size} + 1, [=] __device__(int64_t node) {
        offsets[node] = mark_rank(marks, a.offsets[node * size]);
    }));
    return for_each(stream, mark_words(a.nnz), [=] __device__(int32_t word) {
        int32_t row = -1;
        for (unsigned bits = marks.bits[word]; bits != 0; bits &= bits - 1) {
            const int32_t e = word * WARP + lowest_lane(bits);
            row = e < a.offsets[row + 1] ? row : row_of_entry(a, 0, a.rows, e);
            columns[rank_of_block(a, size, marks, row, e)] = a.columns[e] / size;
        }
    });
}

cudaError_t launch_measure_blocks(cudaStream_t stream, Csr a, Blocks blocks,
                                  BlockStatistics *statistics)
{
    return launch(measure_nodes, striding_grid(blocks.graph.rows), stream, a, blocks, statistics);
}

cudaError_t launch_expand_blocks(cudaStream_t stream, Blocks blocks, int32_t *offsets,
                                 int32_t *columns)
{
    const Csr csr = {blocks.graph.rows * blocks.height, blocks.graph.cols * blocks.width,
                     static_cast<int32_t>(blocks_entries(blocks)), offsets, columns};
    TRY_LAUNCH(for_each(stream, int64_t{csr.rows} + 1, [=] __device__(int64_t row) {
        offsets[row] = expanded_offset(blocks, static_cast<int32_t>(row));
    }));
    return for_each_entry(stream, csr, [=] __device__(int32_t row, int32_t e) {
        columns[e] = expanded_column(blocks, row, e - offsets[row]);
    });
}

cudaError_t launch_copy_blocks(cudaStream_t stream, const BlockCopy *copy)
{
    const BlockCopy work = *copy;
    if (!work.exports && work.map.starts == nullptr && !is_complex(work.matrix.type) &&
        work.blocks.height <= LARGEST_TUNED_BLOCK) {
        return dispatch_real(work.matrix.type, [&](auto t) {
            return dispatch_size(work.blocks.height, [&](auto size) {
                return launch(import_blocks<decltype(t), decltype(size)::value>,
                              {divide_up(work.blocks.graph.nnz, block_threads)}, stream, work);
            });
        });
    }
    return for_each_entry(stream, work.matrix.csr, [=] __device__(int32_t row, int32_t e) {
        copy_block_entry(&work, row, e);
    });
}
