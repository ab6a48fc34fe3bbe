#include "core/device.h"

static bool keep_freed_memory_in_pool(Device *device, int device_number)
{
    uint64_t threshold = UINT64_MAX;
    TRY(cudaDeviceGetDefaultMemPool(&device->pool, device_number));
    return SUCCEEDS(
        cudaMemPoolSetAttribute(device->pool, cudaMemPoolAttrReleaseThreshold, &threshold));
}

static bool open_peer(Device *device)
{
    TRY(cusparseCreate(&device->sparse));
    TRY(cusparseSetStream(device->sparse, device->stream));
    TRY(cublasCreate(&device->blas));
    return SUCCEEDS(cublasSetStream(device->blas, device->stream));
}

bool device_open(Device *device, strata_type type)
{
    static const cudaDataType data_types[] = {[STRATA_F64] = CUDA_R_64F,
                                              [STRATA_F32] = CUDA_R_32F,
                                              [STRATA_C128] = CUDA_C_64F,
                                              [STRATA_C64] = CUDA_C_32F};
    *device = (Device){.type = type, .data_type = data_types[type]};
    const cudaError_t status = cudaStreamCreateWithFlags(&device->stream, cudaStreamNonBlocking);
    if (status != cudaSuccess) {
        device->stream = NULL;
        return FAIL("no usable GPU: %s", cudaGetErrorString(status));
    }
    TRY(cudaEventCreate(&device->start));
    TRY(cudaEventCreate(&device->stop));

    const strata_context_options options = {
        .size = sizeof options, .backend = STRATA_BACKEND_GPU, .stream = device->stream};
    strata_context_info info = {.size = sizeof info};
    TRY(strata_context_create(&options, &device->context));
    TRY(strata_context_get_info(device->context, &info));
    device->name = info.device_name;
    TRY(keep_freed_memory_in_pool(device, (int)info.device));
    return open_peer(device);
}

void device_close(Device *device)
{
    if (device->blas != NULL) {
        cublasDestroy(device->blas);
    }
    if (device->sparse != NULL) {
        cusparseDestroy(device->sparse);
    }
    strata_context_destroy(device->context);
    if (device->stream != NULL) {
        cudaEventDestroy(device->stop);
        cudaEventDestroy(device->start);
        cudaStreamDestroy(device->stream);
    }
}

bool device_warm_pool(const Device *device, size_t bytes)
{
    size_t available = 0;
    size_t total = 0;
    TRY(cudaMemGetInfo(&available, &total));
    /* cuSPARSE also allocates outside the pool, so half is left for that. */
    void *block = NULL;
    TRY(cudaMallocAsync(&block, bytes < available / 2 ? bytes : available / 2, device->stream));
    TRY(cudaFreeAsync(block, device->stream));
    return SUCCEEDS(cudaStreamSynchronize(device->stream));
}

bool device_watch_pool(const Device *device, int64_t *used_bytes)
{
    uint64_t zero = 0;
    TRY(cudaDeviceSynchronize());
    TRY(cudaMemPoolSetAttribute(device->pool, cudaMemPoolAttrUsedMemHigh, &zero));
    return SUCCEEDS(
        cudaMemPoolGetAttribute(device->pool, cudaMemPoolAttrUsedMemCurrent, used_bytes));
}

bool device_pool_peak(const Device *device, int64_t *peak_bytes)
{
    return SUCCEEDS(cudaMemPoolGetAttribute(device->pool, cudaMemPoolAttrUsedMemHigh, peak_bytes));
}

bool device_transfer(const Device *device, void *target, const void *source, size_t bytes)
{
    TRY(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, device->stream));
    return SUCCEEDS(cudaStreamSynchronize(device->stream));
}
