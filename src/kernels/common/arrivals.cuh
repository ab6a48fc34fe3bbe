// A count in device memory, by which running blocks wait for each other. One thread of a block
// arrives after a barrier of the block, and waits before one. What a block wrote before it arrived,
// a block that has waited for that arrival may then read, though not through __ldg.
#ifndef STRATA_KERNELS_COMMON_ARRIVALS_CUH
#define STRATA_KERNELS_COMMON_ARRIVALS_CUH

#include <cstdint>
#include <cuda_runtime.h>

__device__ inline void arrive(uint32_t &arrivals)
{
    asm volatile("red.release.gpu.global.add.u32 [%0], 1;" ::"l"(&arrivals) : "memory");
}

__device__ inline uint32_t load_acquire(const uint32_t *word)
{
    uint32_t value = 0;
    asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(value) : "l"(word) : "memory");
    return value;
}

__device__ inline void await_arrivals(const uint32_t &arrivals, uint32_t expected)
{
    while (load_acquire(&arrivals) < expected) {
    }
}

#endif
