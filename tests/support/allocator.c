#include "support/allocator.h"

#include "support/harness.h"

#include <stdlib.h>

#ifdef STRATA_WITH_CUDA
#include <cuda_runtime_api.h>

/* By default a pool goes back to the driver at every wait, which would take most of the run. */
static void keep_pool_warm(void)
{
    cudaMemPool_t pool = NULL;
    uint64_t threshold = UINT64_MAX;
    ck_assert_int_eq(cudaDeviceGetDefaultMemPool(&pool, 0), cudaSuccess);
    ck_assert_int_eq(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold),
                     cudaSuccess);
}
#endif

static void *allocate(void *user, int64_t bytes, void *stream)
{
    TestAllocator *allocator = user;
    if (++allocator->requests == allocator->failing_request) {
        return NULL;
    }
    const size_t poisoned = switch_is_on("STRATA_TEST_NO_POISON") ? 0 : (size_t)bytes;
    void *memory = NULL;
#ifdef STRATA_WITH_CUDA
    if (allocator->backend == STRATA_BACKEND_GPU &&
        cudaMallocAsync(&memory, (size_t)bytes, stream) == cudaSuccess) {
        cudaMemsetAsync(memory, allocator->poison, poisoned, stream);
    }
#else
    (void)stream;
#endif
    if (allocator->backend == STRATA_BACKEND_CPU) {
        memory = malloc((size_t)bytes);
        if (memory != NULL) {
            memset(memory, allocator->poison, poisoned);
        }
    }
    allocator->live_bytes += memory != NULL ? bytes : 0;
    return memory;
}

static void release(void *user, void *pointer, int64_t bytes, void *stream)
{
    TestAllocator *allocator = user;
    allocator->live_bytes -= bytes;
#ifdef STRATA_WITH_CUDA
    if (allocator->backend == STRATA_BACKEND_GPU) {
        cudaFreeAsync(pointer, stream);
        return;
    }
#else
    (void)stream;
#endif
    free(pointer);
}

strata_context_options allocator_options(TestAllocator *allocator)
{
#ifdef STRATA_WITH_CUDA
    if (allocator->backend == STRATA_BACKEND_GPU) {
        keep_pool_warm();
    }
#endif
    return (strata_context_options){.size = sizeof(strata_context_options),
                                    .backend = allocator->backend,
                                    .allocate = allocate,
                                    .release = release,
                                    .user = allocator};
}

bool gpu_reaches_host_memory(void)
{
    int reaches = 0;
#ifdef STRATA_WITH_CUDA
    ck_assert_int_eq(cudaDeviceGetAttribute(&reaches, cudaDevAttrPageableMemoryAccess, 0),
                     cudaSuccess);
#endif
    return reaches != 0;
}
