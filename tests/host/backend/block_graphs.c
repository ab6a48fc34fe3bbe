/* New values in block CSR, a refactorization by blocks and an apply only enqueue. */
#include "support/node_blocks.h"
#include "support/stream.h"

TEST_EACH(an_update_and_an_apply_by_blocks_are_captured, GPU_ONLY, 4)
{
    cudaStream_t stream = switch_to_stream();
    const HostCsr graph = random_graph(run < 2 ? 8000 : 50, 0, true);
    const HostCsr csr = blocks_on(graph, 3);
    void *values = device_nans(csr.nnz);
    OK(strata_matrix_export_blocks(make_matrix(csr), 3, STRATA_COLUMN_MAJOR, STRATA_I32, 0,
                                   STRATA_DEVICE, NULL, NULL, values));
    strata_csr arrays = device_arrays(graph);
    arrays.values = values;
    arrays.block_size = 3;
    strata_matrix *matrix = create_matrix(arrays);
    const strata_op op = op_in_turn(run % 2, run / 2);
    strata_precond *precond = make_precond_with(
        matrix, STRATA_PRECOND_ILU, (strata_precond_options){.transposed_use = op != STRATA_PLAIN});
    const Value *b = random_vector(csr.rows);
    const Value *wanted = precond_result(precond, op, b, csr.rows);
    const void *device_b = to_device(b, csr.rows);
    void *x = device_nans(csr.rows);

    begin_capture(stream);
    OK(strata_matrix_update(matrix, STRATA_DEVICE, values));
    OK(strata_precond_enqueue_update(precond, matrix));
    OK(strata_precond_apply(precond, op, device_b, x));
    cudaGraphExec_t replay = end_capture(stream);
    overwrite(values, scaled(to_host(values, csr.nnz), 4, csr.nnz), csr.nnz);
    CUDA_OK(cudaGraphLaunch(replay, stream));
    ASSERT_CLOSE(scaled(to_host(x, csr.rows), 4, csr.rows), wanted, csr.rows, 0);
}
