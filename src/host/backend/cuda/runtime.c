/* The context's stream, and copies on it. */
#include "backend/cuda/pool.h"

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
    .allocate = pool_allocate,
    .release = pool_release,
    .trim = pool_trim,
    .hand_over = hand_over,
    .copy = copy,
    .fill = fill,
    .synchronize = synchronize,
    .total_bytes = total_bytes,
    .can_address = can_address,
    .is_capturing = is_capturing,
};
