#include "backend/cuda/pool.h"

#include <stdlib.h>
#include <string.h>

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

/* CUDA's release threshold counts the memory in use too. */
static cudaError_t follow(MemoryPool *pool, int64_t used_bytes)
{
    const uint64_t threshold =
        pool->spare_bytes + (uint64_t)(used_bytes - used_bytes % FOLLOWED_STEP);
    if (threshold == pool->threshold) {
        return cudaSuccess;
    }
    pool->threshold = threshold;
    return cudaMemPoolSetAttribute(pool->handle, cudaMemPoolAttrReleaseThreshold, &pool->threshold);
}

/* Freeing a plain allocation waits for the whole device, and is the one wait that leaves a capture
 * intact. */
static cudaError_t wait_during_capture(void)
{
    void *plain = NULL;
    const cudaError_t error = cudaMalloc(&plain, 1);
    return error == cudaSuccess ? cudaFree(plain) : error;
}

/* A captured stream takes no free. So once its earlier work is done, another stream does. */
static cudaError_t release_during_capture(void *pointer)
{
    cudaStream_t other = NULL;
    cudaError_t error = wait_during_capture();
    if (error == cudaSuccess) {
        error = cudaStreamCreateWithFlags(&other, cudaStreamNonBlocking);
    }
    if (error == cudaSuccess) {
        error = cudaFreeAsync(pointer, other);
        cudaStreamDestroy(other);
    }
    return error;
}

static cudaError_t release_in_order(void *pointer, cudaStream_t stream)
{
    const cudaError_t error = cudaFreeAsync(pointer, stream);
    /* Driver 580 can deadlock when a thread ends while a free waits in its own stream. */
    return error == cudaSuccess && stream == cudaStreamPerThread ? cudaStreamSynchronize(stream)
                                                                 : error;
}

/* A handle may be destroyed while this stream or any other is captured, as by a garbage collector.
 * Only the relaxed mode lets a thread free memory then. */
static void return_to_pool(strata_context *context, void *pointer)
{
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    cudaError_t error = context_is_capturing(context) ? release_during_capture(pointer)
                                                      : release_in_order(pointer, context->stream);
    if (error == cudaSuccess) {
        error = follow(context->pool, context->current_bytes);
    }
    cudaThreadExchangeStreamCaptureMode(&mode);
    /* A destructor cannot report, and must not replace the message of the failure before it. */
    if (error != cudaSuccess) {
        cudaGetLastError();
    }
}

/* Small blocks come in four sizes to an octave, so that similar requests can share them. */
static size_t block_bytes(size_t bytes)
{
    size_t step = 256;
    while (8 * step < bytes) {
        step *= 2;
    }
    return bytes <= LARGEST_CACHED_BYTES ? (bytes + step - 1) / step * step : bytes;
}

/* Only stream order keeps a block's users apart, and a per-thread stream is many streams. */
static bool is_cacheable(const strata_context *context, size_t bytes)
{
    return bytes <= LARGEST_CACHED_BYTES && context->stream != cudaStreamPerThread;
}

static void *take_cached(MemoryPool *pool, int index)
{
    CachedBlock *block = &pool->cache[index];
    void *pointer = block->pointer;
    pool->cached--;
    memmove(block, block + 1, sizeof *block * (size_t)(pool->cached - index));
    return pointer;
}

static void empty_cache(strata_context *context)
{
    while (context->pool->cached > 0) {
        return_to_pool(context, take_cached(context->pool, context->pool->cached - 1));
    }
}

static strata_status take_from_pool(strata_context *context, size_t bytes, void **pointer)
{
    TRY(CUDA(follow(context->pool, context->current_bytes + (int64_t)bytes)));
    const strata_status status =
        CUDA(cudaMallocFromPoolAsync(pointer, bytes, context->pool->handle, context->stream));
    if (status != STRATA_OK) {
        *pointer = NULL;
    }
    return status == STRATA_ERROR_OUT_OF_MEMORY ? STRATA_OK : status;
}

strata_status pool_allocate(strata_context *context, size_t bytes, void **pointer)
{
    MemoryPool *pool = context->pool;
    bytes = block_bytes(bytes);
    for (int k = is_cacheable(context, bytes) ? pool->cached - 1 : -1; k >= 0; k--) {
        if (pool->cache[k].bytes == bytes) {
            *pointer = take_cached(pool, k);
            return STRATA_OK;
        }
    }
    TRY(take_from_pool(context, bytes, pointer));
    if (*pointer != NULL || pool->cached == 0) {
        return STRATA_OK;
    }
    empty_cache(context);
    return take_from_pool(context, bytes, pointer);
}

void pool_release(strata_context *context, void *pointer, size_t bytes)
{
    MemoryPool *pool = context->pool;
    if (!is_cacheable(context, bytes)) {
        return_to_pool(context, pointer);
        return;
    }
    if (pool->cached == CACHED_BLOCKS) {
        return_to_pool(context, take_cached(pool, 0));
    }
    pool->cache[pool->cached++] = (CachedBlock){pointer, block_bytes(bytes)};
}

/* The pool gives back only what it has seen to be free. */
strata_status pool_trim(strata_context *context)
{
    if (context->pool == NULL) {
        return STRATA_OK;
    }
    empty_cache(context);
    TRY(CUDA(cudaStreamSynchronize(context->stream)));
    return CUDA(cudaMemPoolTrimTo(context->pool->handle, 0));
}

/* CUDA may destroy a pool whose frees are still under way, but without the wait later calls have
 * crashed on driver 580. */
void pool_destroy(strata_context *context)
{
    empty_cache(context);
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    cudaMemPool_t handle = context->pool->handle;
    const cudaError_t waited = context_is_capturing(context)
                                   ? wait_during_capture()
                                   : cudaStreamSynchronize(context->stream);
    if (waited != cudaSuccess || (handle != NULL && cudaMemPoolDestroy(handle) != cudaSuccess)) {
        cudaGetLastError();
    }
    cudaThreadExchangeStreamCaptureMode(&mode);
    free(context->pool);
    context->pool = NULL;
}
