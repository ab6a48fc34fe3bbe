/* The CUDA back end's table, and its use of the runtime. */
#include "cuda/cuda.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

strata_status cuda_status(cudaError_t error, const char *call)
{
    if (error == cudaSuccess) {
        return STRATA_OK;
    }
    /* Otherwise CUB would find it again, and blame the next call. */
    cudaGetLastError();
    const int name_length = (int)strcspn(call, "(");
    if (error == cudaErrorNoKernelImageForDevice) {
        return FAIL(STRATA_ERROR_DEVICE, "this build of Strata has no code for the GPU; add its "
                                         "compute capability to the gpu_archs option");
    }
    return FAIL(error == cudaErrorMemoryAllocation ? STRATA_ERROR_OUT_OF_MEMORY
                                                   : STRATA_ERROR_DEVICE,
                "CUDA failed in %.*s: %s", name_length, call, cudaGetErrorString(error));
}

int cuda_device_count(void)
{
    int count = 0;
    if (cudaGetDeviceCount(&count) != cudaSuccess) {
        cudaGetLastError();
        return 0;
    }
    return count;
}

static strata_status open_gpu(strata_context *context, int64_t device)
{
    int count = 0;
    const cudaError_t error = cudaGetDeviceCount(&count);
    if (error != cudaSuccess) {
        cudaGetLastError();
        const bool no_driver = error == cudaErrorInsufficientDriver;
        return FAIL(STRATA_ERROR_NO_DEVICE, "no GPU: %s",
                    no_driver ? "the NVIDIA driver is missing, or too old for this CUDA"
                              : cudaGetErrorString(error));
    }
    if (device >= count) {
        return FAIL(STRATA_ERROR_NO_DEVICE, "no GPU number %" PRId64 ": CUDA sees %d", device,
                    count);
    }
    context->device = (int)device;
    if (device < 0) {
        TRY(CUDA(cudaGetDevice(&context->device)));
    }
    struct cudaDeviceProp properties;
    TRY(CUDA(cudaGetDeviceProperties(&properties, context->device)));
    context->processors = properties.multiProcessorCount;
    snprintf(context->device_name, sizeof context->device_name, "%s", properties.name);
    return STRATA_OK;
}

static strata_status select_device(int device, int *previous)
{
    TRY(CUDA(cudaGetDevice(previous)));
    return *previous == device ? STRATA_OK : CUDA(cudaSetDevice(device));
}

static void *allocate(void *user, int64_t bytes, void *stream)
{
    (void)user;
    void *pointer = NULL;
    return CUDA(cudaMallocAsync(&pointer, (size_t)bytes, stream)) == STRATA_OK ? pointer : NULL;
}

static bool stream_is_capturing(cudaStream_t stream)
{
    enum cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    return CUDA(cudaStreamIsCapturing(stream, &status)) == STRATA_OK &&
           status != cudaStreamCaptureStatusNone;
}

static void release(void *user, void *pointer, int64_t bytes, void *stream)
{
    (void)user;
    (void)bytes;
    cudaError_t error = cudaFreeAsync(pointer, stream);
    /* Driver 580 can deadlock when a thread ends while a free waits in its own stream. */
    if (error == cudaSuccess && stream == cudaStreamPerThread && !stream_is_capturing(stream)) {
        error = cudaStreamSynchronize(stream);
    }
    /* A destructor cannot report, and must not replace the message of the failure before it. */
    if (error != cudaSuccess) {
        cudaGetLastError();
    }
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

static bool can_address(strata_context *context, const void *pointer)
{
    struct cudaPointerAttributes attributes;
    if (CUDA(cudaPointerGetAttributes(&attributes, pointer)) != STRATA_OK) {
        return false;
    }
    return attributes.type == cudaMemoryTypeDevice ? attributes.device == context->device
                                                   : attributes.type != cudaMemoryTypeUnregistered;
}

static bool is_capturing(strata_context *context)
{
    return stream_is_capturing(context->stream);
}

static const RuntimeOps runtime_ops = {
    .open = open_gpu,
    .select_device = select_device,
    .allocate = allocate,
    .release = release,
    .copy = copy,
    .fill = fill,
    .synchronize = synchronize,
    .can_address = can_address,
    .is_capturing = is_capturing,
};

const Backend cuda_backend = {
    .kind = STRATA_BACKEND_GPU,
    .runtime = &runtime_ops,
    .graphs = &cuda_graph_ops,
    .pattern = &cuda_pattern_ops,
    .values = &cuda_value_ops,
    .triangular = &cuda_triangular_ops,
    .vector = &cuda_vector_ops,
    .algebra = &cuda_algebra_ops,
    .multigrid = &cuda_multigrid_ops,
    .factor = &cuda_factor_ops,
    .pass = &cuda_pass_ops,
};
