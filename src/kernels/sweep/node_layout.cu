// From a triangle of blocks and its schedule to the layout of node_sweep.h. Nothing waits.
#include "common/blocks/views.h"
#include "kernels/common/for_each.cuh"
#include "kernels/sweep/node_slice.cuh"

namespace
{

// Sorting takes the square of a node's blocks. More keep the order of their columns.
constexpr int most_sorted_blocks = 64;

__device__ bool comes_later(const NodeLayout &layout, int32_t position, int32_t other)
{
    return layout.schedule.backwards ? position < other : position > other;
}

// The positions that a node's blocks need.
struct Needs {
    const int32_t *positions;
    const int32_t *columns;
    int32_t size;
    int32_t count;

    __device__ int32_t operator[](int32_t place) const
    {
        return positions[columns[int64_t{place} * size] / size];
    }
};

__device__ int32_t slot_of(const NodeLayout &layout, strata_triangle side, Needs needs,
                           int32_t place)
{
    if (needs.count > most_sorted_blocks) {
        return side == STRATA_LOWER ? needs.count - 1 - place : place;
    }
    const int32_t source = needs[place];
    int32_t slot = 0;
    for (int32_t other = 0; other < needs.count; other++) {
        slot += comes_later(layout, needs[other], source);
    }
    return slot;
}

// What take_slot will find: the blocks in higher slots, and those of earlier nodes in this one.
__device__ int32_t block_in_slot(const NodeLayout &layout, Span slice, int32_t position,
                                 int32_t slot)
{
    int32_t block = layout.offsets[slice.begin];
    for (int32_t other = slice.begin; other < slice.end; other++) {
        const int32_t length = layout.offsets[other + 1] - layout.offsets[other];
        block += max(length - slot - (other < position ? 0 : 1), 0);
    }
    return block;
}

__device__ void place_blocks(const NodeLayout &layout, Triangle triangle, NodeScratch scratch,
                             Span slice, int32_t position)
{
    const int32_t size = triangle.block_size;
    const Span span = triangle_row(triangle, layout.schedule.rows[position] * size);
    const Needs needs = {scratch.positions, triangle.csr.columns + span.begin, size,
                         span_length(span) / size};
    for (int32_t place = 0; place < needs.count; place++) {
        const int32_t slot = slot_of(layout, triangle.side, needs, place);
        const int32_t block = block_in_slot(layout, slice, position, slot);
        layout.sources[block] = needs[place];
        layout.places[block] = place;
    }
}

// A warp owns a slice.
template <typename T, typename Stored>
__global__ void pack_node_values(TriangularSystem system, NodeLayout layout, Stored *coefficients)
{
    const int64_t index = thread_in_grid() / WARP;
    if (index >= layout.slice_count) {
        return;
    }
    const int size = system.triangle.block_size;
    NodeLane lane(layout, size, layout.slices[index], layout.slices[index + 1]);
    const int32_t first_row = lane.node * size;
    const int32_t first_entry = triangle_row(system.triangle, first_row).begin + lane.column;
    const int32_t width = row_length(system.triangle.csr, first_row);
    for (int32_t slot = warp_max(lane.length) - 1; slot >= 0; slot--) {
        const SlotItems items = lane.take_slot(slot);
        if (slot >= lane.length) {
            continue;
        }
        const int32_t top = first_entry + layout.places[items.block] * size;
        T column[LARGEST_TUNED_BLOCK];
#pragma unroll
        for (int k = 0; k < LARGEST_TUNED_BLOCK; k++) {
            column[k] = k < size
                            ? __ldg(static_cast<const T *>(system.values) +
                                    source_of(system.sources, top + lane.row_of_item(k) * width))
                            : 0;
        }
#pragma unroll
        for (int k = 0; k < LARGEST_TUNED_BLOCK; k++) {
            if (k < size) {
                coefficients[items.first_item + k * items.stride] = static_cast<Stored>(column[k]);
            }
        }
    }
}

// The grid strides over the positions.
__global__ void count_node_blocks(Triangle triangle, NodeLayout layout, int32_t *positions,
                                  int32_t *longest)
{
    const int32_t size = triangle.block_size;
    int own_longest = 0;
    for_own_share(layout.nodes, [&](int32_t position) {
        const int32_t node = layout.schedule.rows[position];
        const int32_t blocks = span_length(triangle_row(triangle, node * size)) / size;
        positions[node] = position;
        layout.offsets[position] = blocks;
        own_longest = max(own_longest, blocks);
    });
    own_longest = warp_max(own_longest);
    if (lane_id() == 0) {
        atomicMax(longest, own_longest);
    }
}

} // namespace

cudaError_t launch_count_node_blocks(cudaStream_t stream, const SweepPlan *plan,
                                     NodeScratch scratch, int32_t *longest)
{
    return launch(count_node_blocks, striding_grid(plan->nodes->nodes), stream,
                  plan->system.triangle, *plan->nodes, scratch.positions, longest);
}

cudaError_t launch_lay_out_nodes(cudaStream_t stream, const SweepPlan *plan, NodeScratch scratch)
{
    const NodeLayout layout = *plan->nodes;
    const Triangle triangle = plan->system.triangle;
    const int32_t *starts = scratch.cut.starts;
    const int slice_nodes = WARP / triangle.block_size;
    TRY_LAUNCH(
        for_each(stream, int64_t{layout.slice_count} * slice_nodes, [=] __device__(int64_t k) {
            const Span slice = {starts[k / slice_nodes], starts[k / slice_nodes + 1]};
            const auto member = static_cast<int32_t>(k % slice_nodes);
            if (member < span_length(slice)) {
                place_blocks(layout, triangle, scratch, slice, slice.begin + member);
            }
        }));
    return for_each(stream, layout.slice_count + 1, [=] __device__(int32_t k) {
        layout.slices[k] = {starts[k], layout.offsets[starts[k]]};
    });
}

cudaError_t launch_pack_node_values(cudaStream_t stream, const SweepPlan *plan)
{
    return dispatch_real(plan->system.type, plan->system.stored, [&](auto t, auto s) {
        return launch(pack_node_values<decltype(t), decltype(s)>,
                      {divide_up(plan->nodes->slice_count, block_warps)}, stream, plan->system,
                      *plan->nodes, static_cast<decltype(s) *>(plan->coefficients));
    });
}
