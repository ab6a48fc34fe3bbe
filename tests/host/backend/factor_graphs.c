/* Capturing the updates and applications of factorizations with options. */
#include "support/orders.h"
#include "support/stream.h"
#include "support/structures.h"
#include "support/variants.h"

TEST_EACH(a_variant_is_updated_and_applied_in_a_graph, GPU_ONLY, VARIANTS)
{
    const HostCsr csr = structure_named("5-point, small").csr;
    cudaStream_t stream = switch_to_stream();
    Variant tested = variant(run);
    tested.options.transposed_use = 1;
    tested.options.grow_shift = 1;
    strata_matrix *matrix = make_matrix(scaled_csr(csr, 3));
    strata_precond *precond = analyze_precond(matrix, tested.kind, tested.options);
    const Value *b = random_vector(csr.rows);
    const void *given = to_device(b, csr.rows);
    void *x[2] = {device_nans(csr.rows), device_nans(csr.rows)};

    begin_capture(stream);
    OK(strata_precond_enqueue_update(precond, matrix));
    OK(strata_precond_apply(precond, STRATA_PLAIN, given, x[STRATA_PLAIN]));
    OK(strata_precond_apply(precond, STRATA_TRANSPOSED, given, x[STRATA_TRANSPOSED]));
    cudaGraphExec_t graph = end_capture(stream);
    CUDA_OK(cudaGraphLaunch(graph, stream));
    set_values(matrix, csr);
    CUDA_OK(cudaGraphLaunch(graph, stream));

    const Value *wanted[1][OPS];
    variant_results(tested, csr, &b, 1, wanted);
    for (int op = STRATA_PLAIN; op <= STRATA_TRANSPOSED; op++) {
        ASSERT_CLOSE(to_host(x[op], csr.rows), wanted[0][op], csr.rows, variant_tolerance(tested));
    }
}

TEST(a_reordered_factorization_is_updated_and_applied_in_a_graph, GPU_ONLY)
{
    const HostCsr grid = structure_named("5-point, small").csr;
    const HostCsr csr = host_permute(grid, random_order(grid.rows), NULL);
    cudaStream_t stream = switch_to_stream();
    strata_matrix *matrix = make_matrix(csr);
    strata_precond *precond = precond_from(matrix, "precond=ilu precond.matching=product");
    const Value *b = random_vector(csr.rows);
    const Value *before = precond_result(precond, STRATA_PLAIN, b, csr.rows);
    void *x = to_device(b, csr.rows);

    begin_capture(stream);
    OK(strata_precond_enqueue_update(precond, matrix));
    OK(strata_precond_apply(precond, STRATA_PLAIN, x, x));
    cudaGraphExec_t graph = end_capture(stream);
    set_values(matrix, scaled_csr(csr, 4));
    CUDA_OK(cudaGraphLaunch(graph, stream));
    ASSERT_CLOSE(to_host(x, csr.rows), scaled(before, 0.25, csr.rows), csr.rows, fixture.tolerance);
}
