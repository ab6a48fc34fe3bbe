/* A context's own pool of device memory.
 *
 * CUDA's default pool returns all unused memory at every wait, and mapping it again can take longer
 * than a set-up. That pool is the whole program's, so its settings are not ours to change.
 *
 * A small set-up would spend much of its time in the calls that allocate and free, so the small
 * blocks that were released last are cached for the same stream. */
#ifndef STRATA_BACKEND_CUDA_POOL_H
#define STRATA_BACKEND_CUDA_POOL_H

#include "backend/cuda/cuda.h"

enum { CACHED_BLOCKS = 128, LARGEST_CACHED_BYTES = 1 << 20 };

typedef struct {
    void *pointer;
    size_t bytes;
} CachedBlock;

typedef struct MemoryPool {
    cudaMemPool_t handle;
    uint64_t spare_bytes; /* The most that it keeps unused, */
    uint64_t threshold;   /* and with what is in use. */
    int cached;
    CachedBlock cache[CACHED_BLOCKS]; /* The oldest comes first. */
} MemoryPool;

/* Sets the context's `pool`. Whatever it returns, pool_destroy cleans up. */
strata_status pool_create(strata_context *context, size_t device_bytes);
void pool_destroy(strata_context *context);

/* As in RuntimeOps. */
strata_status pool_allocate(strata_context *context, size_t bytes, void **pointer);
void pool_release(strata_context *context, void *pointer, size_t bytes);
strata_status pool_trim(strata_context *context);

#endif
