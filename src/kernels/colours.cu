// Greedy colouring in the caller's order, which gives a grid its fewest colours.
#include "core/colour.h"
#include "kernels/labels.cuh"

namespace
{

struct ColourTally : Neighbours {
    __device__ void add(int32_t colour)
    {
        add_neighbour(this, colour);
    }

    __device__ void add(ColourTally other)
    {
        taken |= other.taken;
        past = max(past, other.past);
    }

    __device__ ColourTally of_warp() const
    {
        const uint64_t high = warp_or(static_cast<unsigned>(taken >> WARP));
        return {{high << WARP | warp_or(static_cast<unsigned>(taken)), warp_max(past)}};
    }
};

__global__ void __launch_bounds__(label_threads)
    find_colours(Triangle triangle, int32_t *colours, LevelSearch *search)
{
    const auto known = KnownLabels::of_block(triangle, colours, search);
    const int32_t turn = known.first_turn + thread_in_block();
    bool is_due = turn < triangle.csr.rows;
    Progress<ColourTally> row;
    if (is_due) {
        row.dependencies = Dependencies::of(triangle, substitution_order(triangle, turn));
    }
    row.advance(known);
    while (true) {
        if (is_due && row.left() == 0) {
            known.set(turn, free_colour(row.tally));
            is_due = false;
        }
        if (!__any_sync(all_lanes, is_due)) {
            break;
        }
        row.wait_for_any(known);
        // Along a chain, the row that was waited for is the last that its follower needs.
        if (!__any_sync(all_lanes, is_due && row.left() == 0)) {
            row.advance(known);
        }
    }
    known.report_highest(search);
}

} // namespace

cudaError_t launch_find_colours(cudaStream_t stream, Triangle triangle, int32_t *colours,
                                LevelSearch *search)
{
    return label_rows(find_colours, stream, triangle, colours, search);
}
