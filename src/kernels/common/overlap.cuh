// A kernel that is readied while the one before it still runs, which saves about half a
// microsecond. GPUs before sm_90 run it in plain stream order.
#ifndef STRATA_KERNELS_COMMON_OVERLAP_CUH
#define STRATA_KERNELS_COMMON_OVERLAP_CUH

#include "kernels/common/launch.cuh"

// Such a kernel calls this before it touches anything that an earlier kernel writes or reads.
__device__ inline void await_earlier_kernels()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

template <typename... Parameters, typename... Arguments>
cudaError_t launch_overlapped(void (*kernel)(Parameters...), Grid grid, cudaStream_t stream,
                              Arguments... arguments)
{
    // A new GPU may be running code that was compiled for an old one, without the wait.
    constexpr int first_with_wait = 90;
    cudaFuncAttributes compiled = {};
    TRY_LAUNCH(cudaFuncGetAttributes(&compiled, kernel));
    if (compiled.ptxVersion < first_with_wait || grid.blocks == 0) {
        return launch(kernel, grid, stream, arguments...);
    }
    cudaLaunchAttribute overlap = {};
    overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    overlap.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t config = launch_config(grid, stream);
    config.attrs = &overlap;
    config.numAttrs = 1;
    return cudaLaunchKernelEx(&config, kernel, arguments...);
}

#endif
