// How launchers start kernels.
#ifndef STRATA_KERNELS_COMMON_LAUNCH_CUH
#define STRATA_KERNELS_COMMON_LAUNCH_CUH

#include "kernels/common/dispatch.cuh"
#include "kernels/common/launcher.h"

#include <algorithm>
#include <cuda_runtime.h>

// Returns a failure to the caller.
#define TRY_LAUNCH(call) \
    do { \
        const cudaError_t tried = (call); \
        if (tried != cudaSuccess) { \
            return tried; \
        } \
    } while (0)

constexpr int block_threads = 256;

// The most threads that every GPU from sm_80 on keeps on a processor, and that sm_75 does.
constexpr int most_resident_threads = 1536;
constexpr int most_resident_threads_on_sm_75 = 1024;

// For __launch_bounds__: the blocks that make up so many threads on a processor, or as near as
// every GPU of the architecture allows. It tells the compiler how many registers it may use.
template <int threads_per_block>
constexpr int resident_blocks(int threads)
{
#if __CUDA_ARCH__ == 750
    threads = std::min(threads, int{most_resident_threads_on_sm_75});
#endif
    return std::min(threads, int{most_resident_threads}) / threads_per_block;
}

struct Grid {
    int64_t blocks;
    int threads = block_threads;
    size_t shared_bytes = 0;
};

// A grid past the limit of 2^31 - 1 blocks stays past it, so that CUDA refuses it.
inline cudaLaunchConfig_t launch_config(Grid grid, cudaStream_t stream)
{
    cudaLaunchConfig_t config = {};
    config.gridDim = dim3(static_cast<unsigned>(std::min<int64_t>(grid.blocks, UINT32_MAX)));
    config.blockDim = dim3(static_cast<unsigned>(grid.threads));
    config.dynamicSmemBytes = grid.shared_bytes;
    config.stream = stream;
    return config;
}

// An empty grid does nothing.
template <typename... Parameters, typename... Arguments>
cudaError_t launch(void (*kernel)(Parameters...), Grid grid, cudaStream_t stream,
                   Arguments... arguments)
{
    if (grid.blocks == 0) {
        return cudaSuccess;
    }
    const cudaLaunchConfig_t config = launch_config(grid, stream);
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

#endif
