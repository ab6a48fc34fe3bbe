/* A long run repeats itself to the bit, and holds no more memory at its end than at its start. */
#include "stress/workload.h"
#include "support/fixture.h"

#include <malloc.h>

#ifdef STRATA_WITH_CUDA
#include "support/stream.h"
#endif

/* By the end of these periods, each solver has recorded its graphs. */
enum { CYCLES = 10000, WARM_UP_PERIODS = 8 };

/* Less than one smallest block of malloc's for each cycle. */
enum { HOST_SLACK = 16 * CYCLES };

static int64_t host_bytes_in_use(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return (int64_t)(heap.uordblks + heap.hblkhd);
}

/* This sees what CUDA takes for graphs and streams, and also what other processes take. */
static int64_t gpu_bytes_free(void)
{
    size_t available = 0;
#ifdef STRATA_WITH_CUDA
    size_t total = 0;
    if (fixture.backend == STRATA_BACKEND_GPU) {
        CUDA_OK(cudaMemGetInfo(&available, &total));
    }
#endif
    return (int64_t)available;
}

static void destroy_workload(void *workload)
{
    workload_destroy(workload);
}

static void repeat(Workload *workload, int periods, uint64_t wanted)
{
    for (int period = 0; period < periods; period++) {
        describe("period %d", period);
        uint64_t digest = 0;
        OK(workload_run_period(workload, &digest));
        ASSERT_EQUAL(digest, wanted);
    }
}

TEST(ten_thousand_cycles_give_the_same_bits_in_flat_memory, F64_ONLY)
{
    const int64_t edge = fixture.backend == STRATA_BACKEND_GPU ? 24 : 6;
    Workload *workload = defer(destroy_workload, HOST_ARRAY(Workload, 1));
    OK(workload_create(fixture.context, fixture.type, edge, workload));
    uint64_t first = 0;
    OK(workload_run_period(workload, &first));
    ASSERT_EQUAL(workload->unconverged, 0);
    repeat(workload, WARM_UP_PERIODS, first);

    const int64_t requests = allocations();
    const int64_t on_host = host_bytes_in_use();
    const int64_t on_gpu = gpu_bytes_free();
    repeat(workload, (CYCLES + WORKLOAD_PERIOD - 1) / WORKLOAD_PERIOD, first);
    ASSERT_EQUAL(allocations(), requests);
    ck_assert_int_le(host_bytes_in_use() - on_host, HOST_SLACK);
    ASSERT_EQUAL(gpu_bytes_free(), on_gpu);
}

TEST(making_and_destroying_everything_leaks_nothing, F64_ONLY)
{
    enum { WARM_UP_ROUNDS = 5, ROUNDS = 100 };
    const int64_t edge = fixture.backend == STRATA_BACKEND_GPU ? 24 : 6;
    uint64_t first = 0;
    OK(workload_digest(fixture.context, fixture.type, edge, &first));
    ck_assert(first != 0);
    int64_t on_host = 0;
    int64_t on_gpu = 0;
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
        if (round == 0) {
            on_host = host_bytes_in_use();
            on_gpu = gpu_bytes_free();
        }
        uint64_t digest = 0;
        OK(workload_digest(fixture.context, fixture.type, edge, &digest));
        ASSERT_EQUAL(digest, first);
    }
    ck_assert_int_le(host_bytes_in_use() - on_host, HOST_SLACK);
    ASSERT_EQUAL(gpu_bytes_free(), on_gpu);
}
