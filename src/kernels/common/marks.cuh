// A kernel's side of marks.h.
#ifndef STRATA_KERNELS_COMMON_MARKS_CUH
#define STRATA_KERNELS_COMMON_MARKS_CUH

#include "kernels/common/marks.h"
#include "kernels/common/warp.cuh"

__device__ inline bool is_marked(Marks marks, int32_t item)
{
    return has_lane(marks.bits[item / WARP], item % WARP);
}

__device__ inline void add_mark(Marks marks, int32_t item)
{
    atomicOr(&marks.bits[item / WARP], 1U << (item % WARP));
}

// The number of marked items before this one.
__device__ inline int32_t mark_rank(Marks marks, int32_t item)
{
    return marks.ranks[item / WARP] + __popc(marks.bits[item / WARP] & bits_below(item % WARP));
}

// One load in flight for each thread would not fill the memory bus.
constexpr int mark_words_per_warp = 4;

// A warp owns a few words, and a lane one bit of each.
template <typename Test>
__global__ void mark_where_kernel(Marks marks, Test test)
{
    const int64_t first_word = thread_in_grid() / WARP * mark_words_per_warp;
    bool passes[mark_words_per_warp];
#pragma unroll
    for (int j = 0; j < mark_words_per_warp; j++) {
        const int64_t item = (first_word + j) * WARP + lane_id();
        passes[j] = item < marks.count && test(static_cast<int32_t>(item));
    }
#pragma unroll
    for (int j = 0; j < mark_words_per_warp; j++) {
        const unsigned bits = __ballot_sync(all_lanes, passes[j]);
        if (lane_id() == 0 && first_word + j < mark_words(marks.count)) {
            marks.bits[first_word + j] = bits;
        }
    }
}

// Marks the items that pass the test, and no others.
template <typename Test>
cudaError_t mark_where(cudaStream_t stream, Marks marks, Test test)
{
    const int64_t blocks =
        divide_up(mark_words(marks.count), int64_t{block_warps} * mark_words_per_warp);
    return launch(mark_where_kernel<Test>, {blocks}, stream, marks, test);
}

#endif
