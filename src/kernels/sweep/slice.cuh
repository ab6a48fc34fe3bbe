// Which of a slice's rows each lane works on.
#ifndef STRATA_KERNELS_SWEEP_SLICE_CUH
#define STRATA_KERNELS_SWEEP_SLICE_CUH

#include "kernels/common/warp.cuh"
#include "kernels/sweep/sweep.h"

// One 16-byte load.
__device__ inline Slice load_slice(const Slice *slice)
{
    const uint4 words = __ldg(reinterpret_cast<const uint4 *>(slice));
    return {static_cast<int32_t>(words.x), words.y, words.z, static_cast<int32_t>(words.w)};
}

__device__ inline Slice slice_from_lane(Slice slice, int lane)
{
    return {__shfl_sync(all_lanes, slice.first_position, lane),
            __shfl_sync(all_lanes, slice.first_record, lane),
            __shfl_sync(all_lanes, slice.joins, lane), __shfl_sync(all_lanes, slice.records, lane)};
}

// The lanes at which a row starts, and all the idle ones.
__device__ inline unsigned row_starts(Slice slice)
{
    return ~(slice.joins << 1U);
}

__device__ inline int rows_in(Slice slice)
{
    return min(slice.records, int{WARP}) - __popc(slice.joins);
}

__device__ inline int row_of_lane(Slice slice, int lane)
{
    return __popc(~slice.joins & ~(all_lanes << lane));
}

// The rest describe the calling lane's part in a slice.

// Idle lanes repeat the last one's work, which costs less than keeping them out.
__device__ inline int working_lane(Slice slice)
{
    return max(min(lane_id(), slice.records - 1), 0);
}

__device__ inline bool has_row(Slice slice)
{
    return lane_id() < slice.records;
}

__device__ inline bool is_head(Slice slice)
{
    return has_row(slice) && (row_starts(slice) & (1U << lane_id())) != 0;
}

__device__ inline int32_t own_position(Slice slice)
{
    return slice.first_position + row_of_lane(slice, lane_id());
}

#endif
