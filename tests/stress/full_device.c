/* When the GPU itself runs out of memory, calls fail cleanly, and work again once there is some. */
#include "stress/workload.h"
#include "support/stream.h"

enum { MIB = 1 << 20, PIECE_BYTES = 2 * MIB, MAX_PIECES = 4096 };

/* Memory that someone else holds. The last pieces are small, so that room returns by degrees. */
typedef struct {
    void *pieces[MAX_PIECES];
    int count;
} Hoard;

static void give_back(Hoard *hoard, int pieces)
{
    for (; pieces > 0 && hoard->count > 0; pieces--) {
        cudaFree(hoard->pieces[--hoard->count]);
    }
}

static void give_all_back(void *hoard)
{
    give_back(hoard, MAX_PIECES);
}

static Hoard *fill_device(void)
{
    cudaMemPool_t pool = NULL;
    size_t available = 0;
    size_t total = 0;
    CUDA_OK(cudaDeviceSynchronize());
    CUDA_OK(cudaDeviceGetDefaultMemPool(&pool, 0));
    CUDA_OK(cudaMemPoolTrimTo(pool, 0));
    OK(strata_context_trim(fixture.context));
    CUDA_OK(cudaMemGetInfo(&available, &total));
    Hoard *hoard = defer(give_all_back, HOST_ARRAY(Hoard, 1));
    CUDA_OK(cudaMalloc(&hoard->pieces[hoard->count++], available - (size_t)1024 * MIB));
    while (hoard->count < MAX_PIECES &&
           cudaMalloc(&hoard->pieces[hoard->count], PIECE_BYTES) == cudaSuccess) {
        hoard->count++;
    }
    ASSERT_EQUAL(cudaGetLastError(), cudaErrorMemoryAllocation);
    return hoard;
}

/* The first run has room, since CUDA never recovers a kernel that it had no room to load. The later
 * ones also find no room to build graphs. */
TEST_EACH(work_fails_cleanly_until_there_is_room, GPU_ONLY, SIMULATIONS)
{
    const Simulation chosen = simulation(run, FOR_FILLING);
    uint64_t fresh = 0;
    OK(workload_digest(fixture.context, fixture.type, chosen, &fresh));
    switch_context((strata_context_options){.backend = STRATA_BACKEND_GPU});
    const int64_t held = bytes_held();
    Hoard *hoard = fill_device();
    uint64_t pressed = 0;
    int refusals = 0;
    for (;; refusals++) {
        describe("%s: %d refusals, %d pieces left", chosen.name, refusals, hoard->count);
        const strata_status status =
            workload_digest(fixture.context, fixture.type, chosen, &pressed);
        ASSERT_EQUAL(bytes_held(), held);
        if (status == STRATA_OK) {
            break;
        }
        FAILS(status, STRATA_ERROR_OUT_OF_MEMORY, "out of memory");
        ck_assert_msg(hoard->count > 0, "with all memory back: %s", strata_error_message());
        give_back(hoard, 1 + refusals / 8);
    }
    ck_assert_int_gt(refusals, 0);
    ck_assert(pressed != 0);

    give_all_back(hoard);
    uint64_t relieved = 0;
    OK(workload_digest(fixture.context, fixture.type, chosen, &relieved));
    ASSERT_EQUAL(relieved, fresh);
    /* The first simulation has an automatic solver, which may choose what takes less memory. */
    if (run > 0) {
        ASSERT_EQUAL(pressed, fresh);
    }
}

TEST_EACH(what_is_set_up_runs_on_a_full_device, GPU_ONLY, SIMULATIONS)
{
    const Simulation chosen = simulation(run, FOR_FILLING);
    switch_context((strata_context_options){.backend = STRATA_BACKEND_GPU});
    Workload *workload = defer(workload_destroy, HOST_ARRAY(Workload, 1));
    OK(workload_create(fixture.context, fixture.type, chosen, workload));
    uint64_t wanted = 0;
    for (int period = 0; period < 4; period++) {
        OK(workload_run_period(workload, &wanted));
    }
    ck_assert(wanted != 0);

    fill_device();
    void *buffer = NULL;
    FAILS(strata_buffer_create(fixture.context, (int64_t)1024 * MIB, &buffer),
          STRATA_ERROR_OUT_OF_MEMORY, "cannot add 1073741824 bytes");
    uint64_t digest = 0;
    OK(workload_run_period(workload, &digest));
    ASSERT_EQUAL(digest, wanted);
}
