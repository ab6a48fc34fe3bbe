/* A long run repeats itself to the bit, and holds no more memory at its end than at its start. */
#include "stress/workload.h"
#include "support/arrays.h"

#include <malloc.h>

#ifdef STRATA_WITH_CUDA
#include "support/stream.h"
#endif

/* By the end of these periods, each solver has recorded its graphs. */
enum { WARM_UP_PERIODS = 8, WARM_UP_ROUNDS = 5 };

/* Less than one smallest block of malloc's for each of 10,000 cycles. */
enum { HOST_SLACK = 16 * 10000 };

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

static Simulation soaked(int index)
{
    return simulation(index, fixture.backend == STRATA_BACKEND_GPU ? FOR_SOAKING : FOR_CPU);
}

static void repeat(Workload *workload, const char *name, int periods, uint64_t wanted)
{
    for (int period = 0; period < periods; period++) {
        describe("%s, period %d", name, period);
        uint64_t digest = 0;
        OK(workload_run_period(workload, &digest));
        ASSERT_EQUAL(digest, wanted);
    }
}

TEST_EACH(many_cycles_give_the_same_bits_in_flat_memory, F64_ONLY, SIMULATIONS)
{
    const Simulation chosen = soaked(run);
    Workload *workload = defer(workload_destroy, HOST_ARRAY(Workload, 1));
    OK(workload_create(fixture.context, fixture.type, chosen, workload));
    uint64_t first = 0;
    OK(workload_run_period(workload, &first));
    ASSERT_EQUAL(workload->unconverged, 0);
    repeat(workload, chosen.name, WARM_UP_PERIODS, first);

    const int64_t requests = allocations();
    const int64_t on_host = host_bytes_in_use();
    const int64_t on_gpu = gpu_bytes_free();
    const int period = workload_period(workload);
    repeat(workload, chosen.name, (chosen.soak_cycles + period - 1) / period, first);
    ASSERT_EQUAL(allocations(), requests);
    ck_assert_int_le(host_bytes_in_use() - on_host, HOST_SLACK);
    ASSERT_EQUAL(gpu_bytes_free(), on_gpu);
}

TEST_EACH(making_and_destroying_everything_leaks_nothing, F64_ONLY, SIMULATIONS)
{
    const Simulation chosen = soaked(run);
    const int rounds = run == 0 ? 100 : 10;
    uint64_t first = 0;
    OK(workload_digest(fixture.context, fixture.type, chosen, &first));
    ck_assert(first != 0);
    int64_t on_host = 0;
    int64_t on_gpu = 0;
    for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
        describe("%s, round %d", chosen.name, round);
        if (round == 0) {
            on_host = host_bytes_in_use();
            on_gpu = gpu_bytes_free();
        }
        uint64_t digest = 0;
        OK(workload_digest(fixture.context, fixture.type, chosen, &digest));
        ASSERT_EQUAL(digest, first);
    }
    ck_assert_int_le(host_bytes_in_use() - on_host, HOST_SLACK);
    ASSERT_EQUAL(gpu_bytes_free(), on_gpu);
}
