#include "backend/cuda/pool.h"

#include <stdlib.h>

enum {
    SPARE_SHARE = 16,        /* One part in so many of the device's memory. */
    FOLLOWED_STEP = 1 << 26, /* Smaller changes in use are not worth a call to the driver. */
};

strata_status pool_create(strata_context *context, size_t device_bytes)
{
    MemoryPool *pool = context->pool = calloc(1, sizeof *pool);
    if (pool == NULL) {
        return FAIL(STRATA_ERROR_OUT_OF_MEMORY, "out of host memory for a pool");
    }
    pool->spare_bytes = device_bytes / SPARE_SHARE;
    const struct cudaMemPoolProps properties = {
        .allocType = cudaMemAllocationTypePinned,
        .location = {.type = cudaMemLocationTypeDevice, .id = context->device}};
    return CUDA(cudaMemPoolCreate(&pool->handle, &properties));
}

/* The driver keeps it until the frees that are under way have ended. */
void pool_destroy(MemoryPool *pool)
{
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    if (pool->handle != NULL && cudaMemPoolDestroy(pool->handle) != cudaSuccess) {
        cudaGetLastError();
    }
    cudaThreadExchangeStreamCaptureMode(&mode);
    free(pool);
}

/* CUDA's release threshold counts the memory in use too. */
cudaError_t pool_follow(MemoryPool *pool, int64_t used_bytes)
{
    const uint64_t threshold =
        pool->spare_bytes + (uint64_t)(used_bytes - used_bytes % FOLLOWED_STEP);
    if (threshold == pool->threshold) {
        return cudaSuccess;
    }
    pool->threshold = threshold;
    return cudaMemPoolSetAttribute(pool->handle, cudaMemPoolAttrReleaseThreshold, &pool->threshold);
}
