// How launchers start kernels.
#ifndef STRATA_KERNELS_COMMON_LAUNCH_CUH
#define STRATA_KERNELS_COMMON_LAUNCH_CUH

#include "kernels/common/launcher.h"

#include <algorithm>
#include <cuda_runtime.h>

// Calls the instance of a function template that a strata_type names.
#define BY_TYPE(type, function, ...) \
    ((type) == STRATA_F64 ? function<double>(__VA_ARGS__) : function<float>(__VA_ARGS__))

// Returns a failure to the caller.
#define TRY_LAUNCH(call) \
    do { \
        const cudaError_t tried = (call); \
        if (tried != cudaSuccess) { \
            return tried; \
        } \
    } while (0)

// Clang, which lints these files, lacks the store that asks the cache not to keep its line.
#if defined(__clang__) && defined(__CUDA__)
template <typename T>
__device__ void __stcs(T *address, T value); // NOLINT(bugprone-reserved-identifier): CUDA's name.
#endif

constexpr int block_threads = 256;

// For __launch_bounds__: the blocks that make up so many threads on a processor, or as near as
// every GPU of the architecture allows. It tells the compiler how many registers it may use.
template <int threads_per_block>
constexpr int resident_blocks(int threads)
{
#if __CUDA_ARCH__ == 750
    threads = std::min(threads, 1024);
#endif
    return std::min(threads, 1536) / threads_per_block;
}

struct Grid {
    int64_t blocks;
    int threads = block_threads;
    size_t shared_bytes = 0;
};

// An empty grid does nothing.
template <typename... Parameters, typename... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), Grid grid, cudaStream_t stream,
                   Arguments... arguments)
{
    if (grid.blocks == 0) {
        return cudaSuccess;
    }
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(static_cast<unsigned>(grid.blocks));
    config.blockDim = dim3(static_cast<unsigned>(grid.threads));
    config.dynamicSmemBytes = grid.shared_bytes;
    config.stream = stream;
    return cudaLaunchKernelEx(&config, kernel, arguments...);
}

__device__ inline int thread_in_block()
{
    return static_cast<int>(threadIdx.x);
}

__device__ inline int64_t thread_in_grid()
{
    return static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

// For kernels that end in a reduction: enough blocks to fill the GPU, and so few that combining
// their results costs nothing. The grid depends on the count alone, which fixes the order of sums.
constexpr int max_striding_blocks = 1024;

inline Grid striding_grid(int32_t count)
{
    return {std::clamp<int64_t>(divide_up(count, block_threads), 1, max_striding_blocks)};
}

// body(i) for this thread's share of the i below `count`.
template <typename Body>
__device__ void for_own_share(int32_t count, Body body)
{
    for (int64_t i = thread_in_grid(); i < count; i += int64_t{gridDim.x} * blockDim.x) {
        body(static_cast<int32_t>(i));
    }
}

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

template <typename Index, typename Body>
__global__ void for_each_kernel(Index count, Body body)
{
    if (thread_in_grid() < count) {
        body(static_cast<Index>(thread_in_grid()));
    }
}

// body(i) for each i below `count`, a thread each.
template <typename Index, typename Body>
cudaError_t for_each(cudaStream_t stream, Index count, Body body)
{
    return launch(for_each_kernel<Index, Body>, {divide_up(count, block_threads)}, stream, count,
                  body);
}

// Enough that a block's two searches over all rows cost little beside its own work.
constexpr int entries_per_block = 8 * block_threads;

template <typename Body>
__global__ void for_each_entry_kernel(Csr csr, Body body)
{
    __shared__ int32_t end_rows[2];
    const int32_t first = static_cast<int32_t>(blockIdx.x) * entries_per_block;
    const int32_t count = min(entries_per_block, csr.nnz - first);
    if (threadIdx.x < 2) {
        end_rows[threadIdx.x] =
            row_of_entry(csr, 0, csr.rows, first + thread_in_block() * (count - 1));
    }
    __syncthreads();
    for (int32_t k = thread_in_block(); k < count; k += block_threads) {
        body(row_of_entry(csr, end_rows[0], end_rows[1], first + k), first + k);
    }
}

// body(row, entry) for each entry, balanced whatever the row lengths.
template <typename Body>
cudaError_t for_each_entry(cudaStream_t stream, Csr csr, Body body)
{
    return launch(for_each_entry_kernel<Body>, {divide_up(csr.nnz, entries_per_block)}, stream, csr,
                  body);
}

#endif
