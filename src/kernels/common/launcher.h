/* Launchers are the C face of the kernels. They only enqueue: the host code owns all memory. */
#ifndef STRATA_KERNELS_COMMON_LAUNCHER_H
#define STRATA_KERNELS_COMMON_LAUNCHER_H

#include "common/views.h"

#include <cuda_runtime_api.h>

#ifdef __cplusplus
#define LAUNCHER extern "C" cudaError_t
#else
#define LAUNCHER cudaError_t
#endif

enum { WARP = 32 };

HOST_DEVICE int64_t divide_up(int64_t count, int64_t divisor)
{
    return (count + divisor - 1) / divisor;
}

#endif
