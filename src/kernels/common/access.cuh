// How a thread reads, prefetches and searches arrays.
#ifndef STRATA_KERNELS_COMMON_ACCESS_CUH
#define STRATA_KERNELS_COMMON_ACCESS_CUH

#include "kernels/common/launch.cuh"

constexpr size_t line_bytes = 128;

template <typename T>
__device__ T value_or_zero(const void *values, int32_t position)
{
    return position >= 0 ? __ldg(static_cast<const T *>(values) + position) : T{0};
}

// Asks L2 for a line, without waiting for it.
__device__ inline void prefetch(const void *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

// The first index in the span that fails the test, or its end. Those that pass all come first.
template <typename Test>
__device__ int32_t partition_point(Span span, Test passes)
{
    while (span.begin < span.end) {
        const int32_t middle = span.begin + (span_length(span) >> 1);
        span = passes(middle) ? Span{middle + 1, span.end} : Span{span.begin, middle};
    }
    return span.begin;
}

#endif
