/* CUDA's errors as Strata's. */
#include "backend/cuda/cuda.h"

#include <string.h>

/* Driver 580 says "unknown error" at each launch of a kernel that it once had no room to load. */
static const char unloaded_kernel_advice[] =
    ". If the GPU has been full, CUDA may have failed to load this kernel, and does not try again; "
    "restart with CUDA_MODULE_LOADING=EAGER";

strata_status cuda_status(cudaError_t error, const char *call)
{
    if (error == cudaSuccess) {
        return STRATA_OK;
    }
    /* Otherwise CUB would find it again, and blame the next call. */
    cudaGetLastError();
    const bool is_unknown_launch = error == cudaErrorUnknown && strstr(call, "launch_") == call;
    return FAIL(error == cudaErrorMemoryAllocation ? STRATA_ERROR_OUT_OF_MEMORY
                                                   : STRATA_ERROR_DEVICE,
                "CUDA failed in %.*s: %s%s", (int)strcspn(call, "("), call,
                cudaGetErrorString(error), is_unknown_launch ? unloaded_kernel_advice : "");
}
