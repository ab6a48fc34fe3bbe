/* Kernels that wait for each other must finish on whatever part of the GPU is free. Tools that run
 * one kernel at a time cannot run these tests. */
#include "support/nans.h"
#include "support/occupier.h"
#include "support/solving.h"
#include "support/stream.h"
#include "support/structures.h"

#include <math.h>

enum { FREE_PROCESSORS = 2 };

static void evict(void *occupation)
{
    ((Occupation *)occupation)->leave = 1;
}

static bool is_busy(cudaStream_t stream)
{
    const cudaError_t state = cudaStreamQuery(stream);
    /* Strata's next launch must not find "not ready" as the latest error. */
    cudaGetLastError();
    return state == cudaErrorNotReady;
}

/* Returns their stream once they are all in place. */
static cudaStream_t take_most_processors(Occupation *occupation)
{
    int processors = 0;
    CUDA_OK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, 0));
    const int blocks = processors > FREE_PROCESSORS ? processors - FREE_PROCESSORS : 1;
    ck_assert_int_le(blocks, MAX_OCCUPIERS);
    cudaStream_t stream = new_stream();
    CUDA_OK(launch_occupiers(stream, blocks, occupation));
    defer(evict, occupation);
    for (int block = 0; block < blocks && is_busy(stream);) {
        block += occupation->arrived[block];
    }
    return stream;
}

static const char *const structure_names[] = {"large 5-point", "large random, unsymmetric",
                                              "5-point, long rows", NULL};

TEST_EACH(sweeps_and_factors_finish_on_two_processors, GPU_ONLY | F64_ONLY,
          COUNT_OF(structure_names))
{
    const HostCsr csr = structure_names[run] != NULL ? structure_named(structure_names[run]).csr
                                                     : tridiagonal(1000000, -1, 1, 0);
    const int64_t n = csr.rows;
    switch_to_stream();
    strata_matrix *matrix = make_matrix(csr);
    strata_sweep *sweep = make_sweep(matrix, STRATA_LOWER, (strata_sweep_options){0});
    strata_precond *ilu = make_precond(matrix, STRATA_PRECOND_ILU);
    const void *b = to_device(filled(1, n), n);
    double *alone = device_nans(2 * n);
    double *crowded = device_nans(2 * n);
    Occupation *occupation = pinned_bytes(sizeof *occupation);

    /* The first round also loads the kernels, which can wait for the whole device. */
    cudaStream_t occupiers = NULL;
    for (int round = 0; round < 2; round++) {
        double *x = round == 0 ? alone : crowded;
        occupiers = round == 0 ? NULL : take_most_processors(occupation);
        OK(strata_sweep_apply(sweep, STRATA_PLAIN, 1, b, x));
        OK(strata_precond_enqueue_update(ilu, matrix));
        OK(strata_precond_apply(ilu, STRATA_PLAIN, b, x + n));
        OK(strata_context_synchronize(fixture.context));
    }
    ck_assert_msg(is_busy(occupiers), "the work waited for the other stream to end [%s]",
                  description());
    evict(occupation);

    const Value *wanted = to_host(alone, 2 * n);
    ck_assert(isfinite(norm2(wanted, 2 * n)));
    ck_assert(structure_names[run] != NULL || wanted[n - 1] == (double)n);
    ASSERT_CLOSE(to_host(crowded, 2 * n), wanted, 2 * n, 0);
}

/* The analysis runs there too. The first round loads the kernels and fills the pool. */
TEST(a_running_sum_and_its_nans_finish_on_two_processors, GPU_ONLY)
{
    switch_to_stream();
    Occupation *occupation = pinned_bytes(sizeof *occupation);
    const void *mark = defer_mark();
    check_running_sum(1000000, STRATA_LOWER, false);
    release_since(mark);
    cudaStream_t occupiers = take_most_processors(occupation);
    check_running_sum(1000000, STRATA_LOWER, false);
    ck_assert_msg(is_busy(occupiers), "the work waited for the other stream to end");
}

/* The blocks that run take the parts of those that cannot. A lagging monitor stops them at the same
 * iteration, though each launch falls short. */
TEST_EACH(a_resident_solve_gives_the_same_bits_on_two_processors, GPU_ONLY, 4)
{
    switch_to_stream();
    const HostCsr csr = diffusion(run < 2 ? 150 : 70, 1, 1);
    const int64_t n = csr.rows;
    strata_matrix *matrix = make_matrix(csr);
    const strata_solver_options options = {.method = run % 2 == 0 ? STRATA_METHOD_CG
                                                                  : STRATA_METHOD_BICGSTAB,
                                           .max_iterations = run < 2 ? 30 : 0,
                                           .monitor = run < 2 ? NULL : stop_at_five,
                                           .monitor_may_lag = 1};
    strata_solver *solver =
        make_solver(matrix, make_precond(matrix, STRATA_PRECOND_JACOBI), options);
    const void *b = to_device(cosines(n), n);
    void *alone = device_nans(n);
    void *crowded = device_nans(n);
    Occupation *occupation = pinned_bytes(sizeof *occupation);
    strata_solve_report reports[2] = {{.size = sizeof *reports}, {.size = sizeof *reports}};

    OK(strata_solver_solve(solver, STRATA_DEVICE, b, alone, &reports[0]));
    cudaStream_t occupiers = take_most_processors(occupation);
    OK(strata_solver_solve(solver, STRATA_DEVICE, b, crowded, &reports[1]));
    ck_assert_msg(is_busy(occupiers), "the work waited for the other stream to end");
    evict(occupation);

    ck_assert_int_ge(reports[0].iterations, 30);
    ASSERT_EQUAL(reports[0].reason,
                 run < 2 ? STRATA_REASON_ITERATION_LIMIT : STRATA_REASON_STOPPED);
    ASSERT_EQUAL(reports[1].reason, reports[0].reason);
    ASSERT_EQUAL(reports[1].iterations, reports[0].iterations);
    ASSERT_CLOSE(to_host(crowded, n), finite_values(to_host(alone, n), n), n, 0);
}
