/* The GPU that both sides share: one stream and one value type. The pool is the peer's. */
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

static inline bool is_double(const Device *device)
{
    return device->type == STRATA_F64 || device->type == STRATA_C128;
}

static inline bool is_complex(const Device *device)
{
    return device->type == STRATA_C128 || device->type == STRATA_C64;
}

/* How many real numbers so many values are. */
static inline int64_t part_count(const Device *device, int64_t count)
{
    return is_complex(device) ? 2 * count : count;
}

static inline size_t value_bytes(const Device *device, int64_t count)
{
    return (size_t)(count * strata_type_bytes(device->type));
}

/* SUCCEEDS for a routine that has a letter for each value type, as cusparseDcsrilu02 has. */
#define TYPED_SUCCEEDS(device, library, name, ...) \
    (bool)(((device)->type == STRATA_F64 && SUCCEEDS(library##D##name(__VA_ARGS__))) || \
           ((device)->type == STRATA_F32 && SUCCEEDS(library##S##name(__VA_ARGS__))) || \
           ((device)->type == STRATA_C128 && SUCCEEDS(library##Z##name(__VA_ARGS__))) || \
           ((device)->type == STRATA_C64 && SUCCEEDS(library##C##name(__VA_ARGS__))))

#endif
