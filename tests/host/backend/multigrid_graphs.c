/* The update and the cycle of multigrid and of the Chebyshev polynomial only enqueue. */
#include "support/physics.h"
#include "support/stream.h"

TEST_EACH(an_update_and_a_cycle_are_captured, GPU_ONLY, 3 * CYCLE_KINDS)
{
    cudaStream_t stream = switch_to_stream();
    const Physics systems[] = {
        {.csr = gallery_csr("mesh", 24)}, truss(80, true), physics("recirculating", 80, 0)};
    const HostCsr csr = systems[run / CYCLE_KINDS].csr;
    strata_matrix *matrix = matrix_with_facts(systems[run / CYCLE_KINDS]);
    const strata_op op = op_in_turn(run / CYCLE_KINDS == 2, 1);
    const Value *b = random_vector(csr.rows);
    const Value *wanted = precond_result(make_precond(matrix, cycle_kind(run)), op, b, csr.rows);
    strata_precond *precond = make_precond_with(
        matrix, cycle_kind(run), (strata_precond_options){.transposed_use = op != STRATA_PLAIN});
    const void *device_b = to_device(b, csr.rows);
    void *x = device_nans(csr.rows);

    begin_capture(stream);
    OK(strata_precond_enqueue_update(precond, matrix));
    OK(strata_precond_apply(precond, op, device_b, x));
    cudaGraphExec_t graph = end_capture(stream);
    for (int factor = 4; factor <= 16; factor *= 4) {
        set_values(matrix, scaled_csr(csr, factor));
        CUDA_OK(cudaGraphLaunch(graph, stream));
        ASSERT_CLOSE(scaled(to_host(x, csr.rows), factor, csr.rows), wanted, csr.rows,
                     fixture.tolerance);
    }
}
