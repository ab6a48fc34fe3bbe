/* The GPU that both sides share: one stream, one pool, one value type. */
#ifndef BENCH_CORE_DEVICE_H
#define BENCH_CORE_DEVICE_H

#include "core/failure.h"

#include <stddef.h>

typedef struct {
    const char *name;
    cudaStream_t stream;
    cudaMemPool_t pool;
    cudaEvent_t start;
    cudaEvent_t stop;
    strata_context *context;
    cusparseHandle_t sparse;
    cublasHandle_t blas;
    strata_type type;
    cudaDataType data_type;
} Device;

/* Close the device even if opening it failed. */
bool device_open(Device *device, strata_type type);
void device_close(Device *device);

/* Grows the pool now, so that no timed allocation has to. */
bool device_warm_pool(const Device *device, size_t bytes);

/* For a library that allocates for itself. The first gives the pool's bytes in use, and the second
 * the most that have been since. */
bool device_watch_pool(const Device *device, int64_t *used_bytes);
bool device_pool_peak(const Device *device, int64_t *peak_bytes);

/* Copies between any two memories, and waits. */
bool device_transfer(const Device *device, void *target, const void *source, size_t bytes);

static inline bool is_f64(const Device *device)
{
    return device->type == STRATA_F64;
}

static inline size_t value_bytes(const Device *device, int64_t count)
{
    return (size_t)count * (is_f64(device) ? sizeof(double) : sizeof(float));
}

#endif
