/* An update that was captured in a graph which has not run yet. */
#include "support/stream.h"

/* In poisoned memory, a pivot log that was never written would name a row far past the last. */
TEST_EACH(a_first_update_can_be_checked_before_its_graph_runs, GPU_ONLY, 2)
{
    fixture.allocator->poison = POISON_HUGE;
    cudaStream_t stream = switch_to_stream();
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_precond *precond = analyze_precond(
        matrix, run == 0 ? STRATA_PRECOND_ILU : STRATA_PRECOND_JACOBI, (strata_precond_options){0});
    begin_capture(stream);
    OK(strata_precond_enqueue_update(precond, matrix));
    cudaGraphExec_t graph = end_capture(stream);
    OK(strata_precond_check(precond, NULL));

    CUDA_OK(cudaGraphLaunch(graph, stream));
    OK(strata_precond_check(precond, NULL));
    ASSERT_CLOSE(precond_result(precond, STRATA_PLAIN, VECTOR(2, 4, 10), 3),
                 run == 0 ? VECTOR(1, 2, 3) : VECTOR(0.5, 1, 2.5), 3, fixture.tolerance);
}
