/* A preconditioner with parts only enqueues, unless one of them is an inner solve. */
#include "support/physics.h"
#include "support/stream.h"

TEST_EACH(an_update_and_an_apply_with_parts_are_captured, GPU_ONLY, 6)
{
    static const char *const problems[] = {"oseen", "darcy", "euler"};
    cudaStream_t stream = switch_to_stream();
    const Physics system = physics(problems[run / 2], 8, 0);
    const int32_t n = system.csr.rows;
    strata_matrix *matrix = matrix_with_facts(system);
    const strata_precond_kind kind =
        system.fields != NULL ? STRATA_PRECOND_SCHUR : STRATA_PRECOND_CPR;
    const strata_op op = op_in_turn(run % 2, run / 2);
    const Value *b = random_vector(n);
    const Value *wanted = precond_result(make_precond(matrix, kind), op, b, n);
    strata_precond *precond = make_precond_with(
        matrix, kind, (strata_precond_options){.transposed_use = op != STRATA_PLAIN});
    const void *device_b = to_device(b, n);
    void *x = device_nans(n);

    begin_capture(stream);
    OK(strata_precond_enqueue_update(precond, matrix));
    OK(strata_precond_apply(precond, op, device_b, x));
    cudaGraphExec_t graph = end_capture(stream);
    set_values(matrix, scaled_csr(system.csr, 4));
    CUDA_OK(cudaGraphLaunch(graph, stream));
    ASSERT_CLOSE(scaled(to_host(x, n), 4, n), wanted, n, fixture.tolerance);
}

TEST(an_inner_solve_refuses_a_capture, GPU_ONLY | F64_ONLY)
{
    cudaStream_t stream = switch_to_stream();
    const Physics system = physics("stokes", 4, 0);
    strata_precond *precond =
        precond_from(matrix_with_facts(system), "precond=schur precond.first.method=cg");
    void *x = to_device(system.b, system.csr.rows);
    begin_capture(stream);
    const strata_status status = strata_precond_apply(precond, STRATA_PLAIN, x, x);
    end_capture(stream);
    FAILS(status, STRATA_ERROR_CAPTURE, "an inner solve");
}
