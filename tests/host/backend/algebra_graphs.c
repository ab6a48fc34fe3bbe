/* Updates of derived matrices, and block products, only enqueue. */
#include "support/algebra.h"
#include "support/stream.h"

TEST(updates_and_a_block_product_are_captured, GPU_ONLY)
{
    cudaStream_t stream = switch_to_stream();
    const Factors factors = product_shape(6);
    const HostCsr left = with_integers(factors.a);
    const HostCsr right = with_integers(factors.b);
    strata_matrix *a = make_matrix(scaled_csr(left, 0));
    const strata_matrix *b = make_matrix(right);
    strata_matrix *product = product_of(a, b);
    strata_matrix *transpose = MADE(strata_matrix_transpose, product);
    strata_matrix *copy = MADE(strata_matrix_scale, product, NULL, NULL);
    strata_matrix *sum =
        MADE(strata_matrix_add_pattern, STRATA_PLAIN, copy, STRATA_TRANSPOSED, transpose);
    const void *x = to_device(filled(1, 2 * (int64_t)right.cols), 2 * (int64_t)right.cols);
    void *y = device_nans(2 * (int64_t)left.rows);

    begin_capture(stream);
    OK(strata_matrix_multiply_update(product, 1, a, b));
    OK(strata_matrix_refresh(transpose, product));
    OK(strata_matrix_scale_update(copy, product, NULL, NULL));
    OK(strata_matrix_add_update(sum, 3, copy, -1, transpose));
    OK(strata_matrix_apply_block(sum, STRATA_PLAIN, STRATA_COLUMN_MAJOR, 2, 1, x, right.cols, 0, y,
                                 left.rows));
    strata_matrix *refused = NULL;
    FAILS(strata_matrix_transpose(a, &refused), STRATA_ERROR_CAPTURE, "captured");
    cudaGraphExec_t graph = end_capture(stream);
    for (int factor = 1; factor <= 2; factor++) {
        set_values(a, scaled_csr(left, factor));
        CUDA_OK(cudaGraphLaunch(graph, stream));
        const HostCsr wanted = host_multiply(2 * factor, left, right);
        ASSERT_MATRIX(sum, wanted, 0);
        ASSERT_CLOSE(to_host(y, 2 * (int64_t)left.rows) + left.rows,
                     host_product(wanted, STRATA_PLAIN, filled(1, right.cols)), left.rows, 0);
    }
}
