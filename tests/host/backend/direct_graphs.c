/* A refactorization and a solve only enqueue. */
#include "support/direct.h"
#include "support/stream.h"

TEST_EACH(a_refactorization_and_a_solve_are_captured, GPU_ONLY, 3)
{
    cudaStream_t stream = switch_to_stream();
    const HostCsr csr = gallery_csr("grid3d-7", 14);
    strata_matrix *matrix = make_matrix(csr);
    strata_precond *precond =
        make_precond(matrix, (strata_precond_kind)(STRATA_PRECOND_CHOLESKY + run));
    const Value *b = random_vector(csr.rows);
    const Value *wanted = precond_result(precond, last_op(), b, csr.rows);
    const void *device_b = to_device(b, csr.rows);
    void *x = device_nans(csr.rows);

    begin_capture(stream);
    OK(strata_precond_enqueue_update(precond, matrix));
    OK(strata_precond_apply(precond, last_op(), device_b, x));
    cudaGraphExec_t graph = end_capture(stream);
    for (int factor = 4; factor <= 1024; factor *= 4) {
        set_values(matrix, scaled_csr(csr, factor));
        CUDA_OK(cudaGraphLaunch(graph, stream));
        ASSERT_CLOSE(scaled(to_host(x, csr.rows), factor, csr.rows), wanted, csr.rows, 0);
    }
}

/* Its levels have so many tiles that a task takes several. */
TEST_EACH(large_fronts, GPU_ONLY, 2)
{
    const HostCsr csr = gallery_csr("grid3d-7", 48);
    strata_precond *precond =
        precond_from(make_matrix(csr), run == 0 ? "precond=lu precond.ordering=amd"
                                                : "precond=ldl precond.ordering=amd");
    check_exact(precond, STRATA_PLAIN, csr, 10);
    check_exact(precond, last_op(), csr, 10);
}
