// Building blocks for a warp or a block. Every thread of it must make the call.
#ifndef STRATA_KERNELS_COMMON_WARP_CUH
#define STRATA_KERNELS_COMMON_WARP_CUH

#include "kernels/common/launch.cuh"

constexpr unsigned all_lanes = 0xFFFFFFFFU;
constexpr int warp_bits = 5;
constexpr int block_warps = block_threads / WARP;

__device__ inline int lane_id()
{
    return thread_in_block() % WARP;
}

__device__ inline int warp_in_block()
{
    return thread_in_block() / WARP;
}

// A value that all lanes share, in a form that lets the compiler see so. Branches on it then need
// no checks for divergence.
template <typename T>
__device__ T uniform(T value)
{
    return __shfl_sync(all_lanes, value, 0);
}

// Keeps the compiler from putting a computation off until its result is used.
template <typename Word>
__device__ Word computed_now(Word value)
{
    asm volatile("" : "+r"(value));
    return value;
}

// The bits of lanes 0 to `lane`.
__device__ inline unsigned lanes_through(int lane)
{
    return all_lanes >> (WARP - 1 - lane);
}

__device__ inline unsigned bits_below(int bit)
{
    return (1U << bit) - 1;
}

__device__ inline int lowest_lane(unsigned lanes)
{
    return __ffs(static_cast<int>(lanes)) - 1;
}

__device__ inline int highest_lane(unsigned lanes)
{
    return WARP - 1 - __clz(static_cast<int>(lanes));
}

__device__ inline bool has_lane(unsigned lanes, int lane)
{
    return ((lanes >> lane) & 1U) != 0;
}

// The sum over each aligned group of `width` lanes, in all of them, in a fixed order.
template <typename T>
__device__ T warp_sum(T value, int width = WARP)
{
    for (int distance = width / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(all_lanes, value, distance);
    }
    return value;
}

__device__ inline int warp_max(int value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(all_lanes, value);
#else
    for (int distance = WARP / 2; distance > 0; distance /= 2) {
        value = max(value, __shfl_xor_sync(all_lanes, value, distance));
    }
    return value;
#endif
}

__device__ inline int warp_total(int value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(all_lanes, value);
#else
    return warp_sum(value);
#endif
}

__device__ inline unsigned warp_or(unsigned bits)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(all_lanes, bits);
#else
    for (int distance = WARP / 2; distance > 0; distance /= 2) {
        bits |= __shfl_xor_sync(all_lanes, bits, distance);
    }
    return bits;
#endif
}

// The sum over this lane and those below it.
__device__ inline int warp_prefix_sum(int value)
{
    for (int distance = 1; distance < WARP; distance *= 2) {
        const int below = __shfl_up_sync(all_lanes, value, distance);
        value += lane_id() >= distance ? below : 0;
    }
    return value;
}

// The block's sum, in its first warp, in a fixed order.
template <typename T>
__device__ T block_sum(T value)
{
    __shared__ T warp_sums[WARP];
    value = warp_sum(value);
    __syncthreads();
    if (lane_id() == 0) {
        warp_sums[warp_in_block()] = value;
    }
    __syncthreads();
    return warp_sum(threadIdx.x < blockDim.x / WARP ? warp_sums[threadIdx.x] : T{0});
}

struct Prefix {
    int before;
    int total;
};

// The sums over the block's earlier threads, and over all of them.
__device__ inline Prefix block_prefix(int value)
{
    __shared__ int warp_totals[WARP];
    const int through = warp_prefix_sum(value);
    __syncthreads();
    if (lane_id() == WARP - 1) {
        warp_totals[warp_in_block()] = through;
    }
    __syncthreads();
    const int own = threadIdx.x % WARP < blockDim.x / WARP ? warp_totals[lane_id()] : 0;
    return {warp_total(lane_id() < warp_in_block() ? own : 0) + through - value, warp_total(own)};
}

// Adds the block's counts to a total, with one atomic.
__device__ inline void add_to_total(unsigned long long *total, unsigned long long count)
{
    count = block_sum(count);
    if (threadIdx.x == 0 && count > 0) {
        atomicAdd(total, count);
    }
}

#endif
