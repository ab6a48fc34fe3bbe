/* CUDA's errors as Strata's. */
#include "backend/cuda/cuda.h"

#include <string.h>

strata_status cuda_status(cudaError_t error, const char *call)
{
    if (error == cudaSuccess) {
        return STRATA_OK;
    }
    /* Otherwise CUB would find it again, and blame the next call. */
    cudaGetLastError();
    return FAIL(
        error == cudaErrorMemoryAllocation ? STRATA_ERROR_OUT_OF_MEMORY : STRATA_ERROR_DEVICE,
        "CUDA failed in %.*s: %s", (int)strcspn(call, "("), call, cudaGetErrorString(error));
}
