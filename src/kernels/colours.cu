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

    // On a simple grid a row's other neighbours leave it no choice, so those in the run change
    // nothing.
    __device__ int32_t along(Run run, bool is_settled) const
    {
        const int32_t guess = free_colour(*this);
        ColourTally all = *this;
        for (unsigned left = warp_or(run.distances); left != 0; left &= left - 1) {
            const int distance = lowest_lane(left);
            const int32_t below = __shfl_up_sync(all_lanes, guess, distance);
            all.add(has_lane(run.distances, distance) ? below : -1);
        }
        return __any_sync(all_lanes, is_settled && free_colour(all) != guess) ? lane_by_lane(run)
                                                                              : guess;
    }

    __device__ int32_t lane_by_lane(Run run) const
    {
        ColourTally all = *this;
        for (int lane = 0; lane < WARP - 1; lane++) {
            const int32_t colour = __shfl_sync(all_lanes, free_colour(all), lane);
            all.add(lane < lane_id() && has_lane(run.distances, lane_id() - lane) ? colour : -1);
        }
        return free_colour(all);
    }
};

} // namespace

cudaError_t launch_find_colours(cudaStream_t stream, Triangle triangle, int32_t *colours,
                                LevelSearch *search)
{
    return label_rows<ColourTally>(stream, triangle, colours, search);
}
