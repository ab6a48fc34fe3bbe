/* A context's own pool of device memory.
 *
 * CUDA's default pool returns all unused memory at every wait, and mapping it again can take longer
 * than a set-up. That pool is the whole program's, so its settings are not ours to change. */
#ifndef STRATA_BACKEND_CUDA_POOL_H
#define STRATA_BACKEND_CUDA_POOL_H

#include "backend/cuda/cuda.h"

typedef struct MemoryPool {
    cudaMemPool_t handle;
    uint64_t spare_bytes; /* The most that it keeps unused, */
    uint64_t threshold;   /* and with what is in use. */
} MemoryPool;

/* Sets the context's `pool`. Whatever it returns, pool_destroy cleans up. */
strata_status pool_create(strata_context *context, size_t device_bytes);
void pool_destroy(MemoryPool *pool);

/* Tells the pool how many bytes are in use. */
cudaError_t pool_follow(MemoryPool *pool, int64_t used_bytes);

#endif
