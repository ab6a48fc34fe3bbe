/* What a context does to the CUDA state around it. */
#include "backend/cuda/pool.h"
#include "support/solving.h"
#include "support/stream.h"

#include <cuda.h>
#include <dlfcn.h>
#include <pthread.h>

static CUcontext current_cuda_context(void)
{
    CUresult (*get_current)(CUcontext *) = NULL;
    *(void **)&get_current = dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuCtxGetCurrent");
    CUcontext current = NULL;
    return get_current(&current) == CUDA_SUCCESS ? current : NULL;
}

typedef struct {
    strata_status status;
    CUcontext afterwards;
} Visit;

static void *use_last_gpu(void *argument)
{
    Visit *visit = argument;
    const strata_context_options options = {
        .size = sizeof options, .use_device = 1, .device = strata_device_count() - 1};
    strata_context *context = NULL;
    strata_matrix *matrix = NULL;
    visit->status = strata_context_create(&options, &context);
    if (visit->status == STRATA_OK) {
        visit->status = strata_gallery_create(context, "grid2d", 8, STRATA_F64, &matrix);
    }
    strata_matrix_destroy(matrix);
    strata_context_destroy(context);
    visit->afterwards = current_cuda_context();
    return NULL;
}

/* Making any device current afterwards, such as number 0, would have opened it. */
TEST(a_thread_that_had_no_gpu_is_left_with_none, GPU_ONLY | F64_ONLY)
{
    Visit visit = {0};
    pthread_t thread = 0;
    ASSERT_EQUAL(pthread_create(&thread, NULL, use_last_gpu, &visit), 0);
    pthread_join(thread, NULL);
    OK(visit.status);
    ck_assert_ptr_null(visit.afterwards);

    CUDA_OK(cudaSetDevice(0));
    CUcontext before = current_cuda_context();
    use_last_gpu(&visit);
    ck_assert(before != NULL && visit.afterwards == before);
}

static int64_t pool_bytes(const strata_context *context, enum cudaMemPoolAttr which)
{
    int64_t bytes = 0;
    CUDA_OK(cudaDeviceSynchronize());
    CUDA_OK(cudaMemPoolGetAttribute(context->pool->handle, which, &bytes));
    return bytes;
}

static int64_t kept_after_using(int64_t bytes)
{
    void *buffer = NULL;
    OK(strata_buffer_create(fixture.context, bytes, &buffer));
    strata_buffer_destroy(fixture.context, buffer);
    return pool_bytes(fixture.context, cudaMemPoolAttrReservedMemCurrent);
}

TEST(a_pool_keeps_a_bounded_amount_until_it_is_trimmed, GPU_ONLY | F64_ONLY)
{
    const int64_t slack = 1 << 26;
    switch_context((strata_context_options){.backend = STRATA_BACKEND_GPU});
    const int64_t bound = (int64_t)fixture.context->pool->spare_bytes;
    ck_assert_int_ge(kept_after_using(bound / 2), bound / 2);
    ck_assert_int_le(kept_after_using(2 * bound), bound + slack);
    OK(strata_context_trim(fixture.context));
    ck_assert_int_le(pool_bytes(fixture.context, cudaMemPoolAttrReservedMemCurrent), slack);

    void *held = NULL;
    OK(strata_buffer_create(fixture.context, bound, &held));
    ck_assert_int_ge(kept_after_using(bound / 2), bound + bound / 2);
    strata_buffer_destroy(fixture.context, held);
}

/* A per-thread stream, in run 1, has no cache. */
TEST_EACH(only_the_latest_small_blocks_are_cached, GPU_ONLY | F64_ONLY, 2)
{
    enum { BLOCKS = CACHED_BLOCKS + 20, BYTES = 4096 };
    switch_context((strata_context_options){.backend = STRATA_BACKEND_GPU,
                                            .stream = run == 1 ? cudaStreamPerThread : NULL});
    strata_context *context = fixture.context;
    const int64_t before = pool_bytes(context, cudaMemPoolAttrUsedMemCurrent);
    void *blocks[BLOCKS];
    for (int k = 0; k < BLOCKS; k++) {
        OK(strata_buffer_create(context, BYTES - k, &blocks[k]));
    }
    for (int k = 0; k < BLOCKS; k++) {
        strata_buffer_destroy(context, blocks[k]);
    }
    const int64_t cached = run == 0 ? CACHED_BLOCKS : 0;
    ASSERT_EQUAL(pool_bytes(context, cudaMemPoolAttrUsedMemCurrent), before + cached * BYTES);

    void *larger = NULL;
    void *alike = NULL;
    OK(strata_buffer_create(context, BYTES + 1, &larger));
    ASSERT_EQUAL(context->pool->cached, cached);
    OK(strata_buffer_create(context, BYTES, &alike));
    ck_assert(run == 1 || alike == blocks[BLOCKS - 1]);
    strata_buffer_destroy(context, larger);
    strata_buffer_destroy(context, alike);
    OK(strata_context_trim(context));
    ASSERT_EQUAL(pool_bytes(context, cudaMemPoolAttrUsedMemCurrent), before);
}

/* Run 0 captures the context's own stream, run 1 another, and run 2 one that its NULL stream would
 * wait for. The sweeps that are enqueued before the capture are still running when it begins. */
TEST_EACH(handles_may_be_destroyed_during_a_capture, GPU_ONLY | F64_ONLY, 3)
{
    enum { ROWS = 200000 };
    cudaStream_t captured = NULL;
    CUDA_OK(
        cudaStreamCreateWithFlags(&captured, run == 2 ? cudaStreamDefault : cudaStreamNonBlocking));
    void *b = to_device(filled(1, ROWS), ROWS);
    void *x = device_nans(ROWS);
    void *flag = DEVICE_VECTOR(1);
    const strata_csr arrays = host_arrays(tridiagonal(ROWS, -1, 1, 0));

    void *const streams[] = {captured, new_stream(), NULL};
    const strata_context_options options = {.size = sizeof options, .stream = streams[run]};
    strata_context *context = NULL;
    strata_matrix *matrix = NULL;
    strata_sweep *sweep = NULL;
    strata_context *bare = NULL;
    OK(strata_context_create(&options, &bare));
    OK(strata_context_create(&options, &context));
    const int64_t before = pool_bytes(context, cudaMemPoolAttrUsedMemCurrent);
    OK(strata_matrix_create(context, &arrays, &matrix));
    OK(strata_sweep_create(matrix, STRATA_LOWER, NULL, &sweep));
    for (int k = 0; k < 20; k++) {
        OK(strata_sweep_apply(sweep, STRATA_PLAIN, 1, b, x));
    }
    cudaEvent_t swept = NULL;
    CUDA_OK(cudaEventCreate(&swept));
    CUDA_OK(cudaEventRecord(swept, streams[run]));

    CUDA_OK(cudaStreamBeginCapture(captured, cudaStreamCaptureModeGlobal));
    CUDA_OK(cudaMemsetAsync(flag, 0, sizeof(double), captured));
    strata_sweep_destroy(sweep);
    strata_matrix_destroy(matrix);
    strata_context_destroy(bare);
    cudaGraphExec_t graph = end_capture(captured);
    /* Where the frees cannot be put in stream order, they must have waited. */
    ck_assert(run == 1 || cudaEventQuery(swept) == cudaSuccess);

    CUDA_OK(cudaGraphLaunch(graph, captured));
    OK(strata_context_trim(context));
    ASSERT_EQUAL(pool_bytes(context, cudaMemPoolAttrUsedMemCurrent), before);
    strata_context_destroy(context);
    ASSERT_VECTOR(flag, 0);
    ck_assert(to_host(x, ROWS)[ROWS - 1] == ROWS);
    CUDA_OK(cudaEventDestroy(swept));
    CUDA_OK(cudaStreamDestroy(captured));
}

TEST(host_memory_is_device_memory_where_the_gpu_reaches_it, GPU_ONLY | F64_ONLY)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    void *y = device_nans(3);
    const strata_status status =
        strata_matrix_apply(matrix, STRATA_PLAIN, 1, to_typed(VECTOR(1, 2, 3), 3), 0, y);
    if (gpu_reaches_host_memory()) {
        OK(status);
        ASSERT_VECTOR(y, 2, 4, 10);
    } else {
        REFUSED(status, "x is not memory");
    }
}
