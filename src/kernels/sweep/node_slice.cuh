// A lane's part in a slice of nodes, and where its items are. node_sweep.h has the layout.
#ifndef STRATA_KERNELS_SWEEP_NODE_SLICE_CUH
#define STRATA_KERNELS_SWEEP_NODE_SLICE_CUH

#include "kernels/common/warp.cuh"
#include "kernels/sweep/node_sweep.h"

// Where a lane's block in one slot is: item k of its column is at first_item + k * stride.
struct SlotItems {
    int32_t block;
    int32_t first_item;
    int32_t stride;
};

struct NodeLane {
    int size;
    int column;
    bool has_node;
    int32_t position;
    int32_t node = 0;
    int32_t length = 0; // Its blocks.
    int32_t next_block; // Of the slot that comes next.

    __device__ NodeLane(const NodeLayout &layout, int block_size, NodeSlice slice, NodeSlice next)
        : size(block_size), column(lane_id() % size),
          has_node(lane_id() / size < next.first_position - slice.first_position),
          position(slice.first_position + lane_id() / size), next_block(slice.first_block)
    {
        if (has_node) {
            node = __ldg(layout.schedule.rows + position);
            length = __ldg(layout.offsets + position + 1) - __ldg(layout.offsets + position);
        }
    }

    // The whole warp calls this for each slot, from the highest down.
    __device__ SlotItems take_slot(int32_t slot)
    {
        const unsigned lanes = __ballot_sync(all_lanes, slot < length);
        const int rank = __popc(lanes & bits_below(lane_id()));
        const SlotItems items = {next_block + rank / size, next_block * size * size + rank,
                                 __popc(lanes)};
        next_block += items.stride / size;
        return items;
    }

    __device__ int row_of_item(int k) const
    {
        return column + k - (column + k < size ? 0 : size);
    }
};

#endif
