/* Device memory and the context's stream. */
#include "backend/cuda/pool.h"

static strata_status allocate(strata_context *context, size_t bytes, void **pointer)
{
    TRY(CUDA(pool_follow(context->pool, context->current_bytes + (int64_t)bytes)));
    const strata_status status =
        CUDA(cudaMallocFromPoolAsync(pointer, bytes, context->pool->handle, context->stream));
    if (status != STRATA_OK) {
        *pointer = NULL;
    }
    return status == STRATA_ERROR_OUT_OF_MEMORY ? STRATA_OK : status;
}

/* The NULL stream counts as captured while a stream that it would wait for is. */
static bool is_capturing(strata_context *context)
{
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    const cudaError_t error = cudaStreamIsCapturing(context->stream, &status);
    if (error != cudaSuccess) {
        cudaGetLastError();
        return error == cudaErrorStreamCaptureImplicit;
    }
    return status != cudaStreamCaptureStatusNone;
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
static void release(strata_context *context, void *pointer)
{
    enum cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
    cudaThreadExchangeStreamCaptureMode(&mode);
    cudaError_t error = is_capturing(context) ? release_during_capture(pointer)
                                              : release_in_order(pointer, context->stream);
    if (error == cudaSuccess) {
        error = pool_follow(context->pool, context->current_bytes);
    }
    cudaThreadExchangeStreamCaptureMode(&mode);
    /* A destructor cannot report, and must not replace the message of the failure before it. */
    if (error != cudaSuccess) {
        cudaGetLastError();
    }
}

static strata_status trim(strata_context *context)
{
    return context->pool != NULL ? CUDA(cudaMemPoolTrimTo(context->pool->handle, 0)) : STRATA_OK;
}

static strata_status wait_through(cudaEvent_t event, cudaStream_t first, cudaStream_t second)
{
    TRY(CUDA(cudaEventRecord(event, first)));
    return CUDA(cudaStreamWaitEvent(second, event, 0));
}

static strata_status hand_over(strata_context *context, void *stream)
{
    strata_context moved = *context;
    moved.stream = stream;
    TRY(context_refuse_capture(context, "a change of stream"));
    TRY(context_refuse_capture(&moved, "a change of stream"));
    cudaEvent_t event = NULL;
    TRY(CUDA(cudaEventCreateWithFlags(&event, cudaEventDisableTiming)));
    const strata_status status = wait_through(event, context->stream, stream);
    cudaEventDestroy(event);
    return status;
}

static strata_status copy(strata_context *context, void *target, const void *source, size_t bytes)
{
    return CUDA(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, context->stream));
}

static strata_status fill(strata_context *context, void *target, int byte, size_t bytes)
{
    return CUDA(cudaMemsetAsync(target, byte, bytes, context->stream));
}

static strata_status synchronize(strata_context *context)
{
    TRY(context_refuse_capture(context, "waiting for the GPU"));
    return CUDA(cudaStreamSynchronize(context->stream));
}

static strata_status total_bytes(strata_context *context, size_t *bytes)
{
    (void)context;
    size_t free_bytes = 0;
    return CUDA(cudaMemGetInfo(&free_bytes, bytes));
}

/* `devicePointer` is the address by which the current device reaches the memory, be it a peer's,
 * or NULL. With HMM or ATS it reaches ordinary host memory too. */
static bool can_address(strata_context *context, const void *pointer)
{
    struct cudaPointerAttributes attributes;
    if (CUDA(cudaPointerGetAttributes(&attributes, pointer)) != STRATA_OK) {
        return false;
    }
    if (attributes.type != cudaMemoryTypeUnregistered) {
        return attributes.devicePointer == pointer;
    }
    int reaches_pageable = 0;
    return CUDA(cudaDeviceGetAttribute(&reaches_pageable, cudaDevAttrPageableMemoryAccess,
                                       context->device)) == STRATA_OK &&
           reaches_pageable != 0;
}

const RuntimeOps cuda_runtime_ops = {
    .allocate = allocate,
    .release = release,
    .trim = trim,
    .hand_over = hand_over,
    .copy = copy,
    .fill = fill,
    .synchronize = synchronize,
    .total_bytes = total_bytes,
    .can_address = can_address,
    .is_capturing = is_capturing,
};
