/* The update and the cycle of multigrid and of the Chebyshev polynomial only enqueue. */
#include "support/multigrid.h"
#include "support/stream.h"

TEST_EACH(an_update_and_a_cycle_are_captured, GPU_ONLY, CYCLE_KINDS)
{
    cudaStream_t stream = switch_to_stream();
    const HostCsr csr = gallery_csr("mesh", 24);
    strata_matrix *matrix = make_matrix(csr);
    const double *b = random_vector(csr.rows);
    const double *wanted =
        precond_result(make_precond(matrix, cycle_kind(run)), STRATA_PLAIN, b, csr.rows);
    strata_precond *precond = make_precond(matrix, cycle_kind(run));
    const void *device_b = to_device(b, csr.rows);
    void *x = device_nans(csr.rows);

    begin_capture(stream);
    OK(strata_precond_enqueue_update(precond, matrix));
    OK(strata_precond_apply(precond, STRATA_PLAIN, device_b, x));
    cudaGraphExec_t graph = end_capture(stream);
    for (int factor = 4; factor <= 16; factor *= 4) {
        set_values(matrix, scaled_csr(csr, factor));
        CUDA_OK(cudaGraphLaunch(graph, stream));
        ASSERT_CLOSE(scaled(to_host(x, csr.rows), factor, csr.rows), wanted, csr.rows,
                     fixture.tolerance);
    }
}
