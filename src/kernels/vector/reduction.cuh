// How a kernel ends in sums, and in the scalar step that takes them.
//
// Each block leaves one partial for each sum. The last block to arrive adds them up, in an order
// that the grid alone decides, and takes the step. No block waits for another.
#ifndef STRATA_KERNELS_VECTOR_REDUCTION_CUH
#define STRATA_KERNELS_VECTOR_REDUCTION_CUH

#include "kernels/common/warp.cuh"
#include "kernels/vector/vector.h"

// Thread j gets the block's total of own[j], where a complex sum counts as two.
template <typename Sum, int sums>
__device__ double block_totals(const Sum (&own)[sums])
{
    constexpr int parts = parts_v<Sum>;
    constexpr int most = sums * parts;
    __shared__ double warp_sums[block_warps][most];
#pragma unroll
    for (int j = 0; j < most; j++) {
        const double sum =
            warp_sum(j % parts == 0 ? real_part(own[j / parts]) : imaginary_part(own[j / parts]));
        if (lane_id() == 0) {
            warp_sums[warp_in_block()][j] = sum;
        }
    }
    __syncthreads();
    double total = 0;
    for (int warp = 0; warp < block_warps && thread_in_block() < most; warp++) {
        total += warp_sums[warp][thread_in_block()];
    }
    return total;
}

// A warp adds up each sum.
__device__ inline void add_partials(const double *partials, int pieces, int count, double *sums)
{
    for (int j = warp_in_block(); j < count; j += block_warps) {
        double sum = 0;
#pragma unroll 8
        for (int k = lane_id(); k < pieces; k += WARP) {
            sum += __ldcg(partials + partials_needed(j) + k);
        }
        sum = warp_sum(sum);
        if (lane_id() == 0) {
            sums[j] = sum;
        }
    }
}

// Which of the space's sums a kernel takes, and what then runs on them.
struct Conclusion {
    int32_t first;
    int32_t count;
    Step step;
};

// The step works on a copy in shared memory, as its accesses all depend on each other.
__device__ inline void finish_sums(const Space &space, strata_type type, int pieces,
                                   Conclusion conclusion)
{
    constexpr int words = sizeof(Recurrence) / sizeof(uint64_t);
    __shared__ uint64_t copy[words];
    auto *original = reinterpret_cast<uint64_t *>(space.state);
    const int word = thread_in_block() - (block_threads - 2 * WARP);
    static_assert(words <= 2 * WARP);
    if (word >= 0 && word < words) {
        copy[word] = original[word];
    }
    add_partials(space.partials, pieces, conclusion.count, space.sums + conclusion.first);
    __syncthreads();
    recurrence_step(reinterpret_cast<Recurrence *>(copy), conclusion.step, type, space.sums,
                    thread_in_block(), block_threads);
    __syncthreads();
    if (word >= 0 && word < words) {
        original[word] = copy[word];
    }
}

// Every thread of the grid calls this, with its own share of the sums.
template <typename Sum, int most>
__device__ void conclude(const Space &space, const Sum (&own)[most], Conclusion conclusion)
{
    static_assert(most * parts_v<Sum> <= WARP, "one warp writes the partials");
    conclusion.first *= parts_v<Sum>;
    conclusion.count *= parts_v<Sum>;
    const double total = block_totals(own);
    bool is_last = false;
    if (warp_in_block() == 0) {
        if (lane_id() < conclusion.count) {
            space.partials[partials_needed(lane_id()) + blockIdx.x] = total;
        }
        __threadfence();
        __syncwarp();
        // The count wraps to zero at the last arrival, ready for the next kernel.
        is_last = lane_id() == 0 && atomicInc(space.arrivals, gridDim.x - 1) == gridDim.x - 1;
    }
    if (__syncthreads_or(is_last)) {
        __threadfence();
        finish_sums(space, Scalar<Sum>::tag, static_cast<int>(gridDim.x), conclusion);
    }
}

#endif
