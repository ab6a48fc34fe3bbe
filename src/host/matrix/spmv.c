/* y = alpha op(A) x + beta y. The transpose is a second copy, so that no sum needs atomics. */
#include "core/arrays.h"
#include "core/trace.h"
#include "matrix/matrix.h"

static strata_status choose_copy(strata_matrix *matrix, strata_op op, const Pattern **pattern,
                                 const void **values)
{
    if (op != STRATA_PLAIN) {
        TRY(matrix_prepare_transposed(matrix));
    }
    *pattern = op == STRATA_PLAIN ? matrix->pattern : matrix->pattern->transposed;
    *values = op == STRATA_PLAIN ? matrix->values : matrix->transposed_values;
    return STRATA_OK;
}

strata_status matrix_apply(strata_matrix *matrix, strata_op op, Number alpha, const void *x,
                           Number beta, void *y)
{
    const Pattern *pattern = NULL;
    const void *values = NULL;
    TRY(choose_copy(matrix, op, &pattern, &values));
    const Spmv product = {
        matrix->type, pattern->csr, values, alpha, x, beta, y, op == STRATA_CONJUGATE_TRANSPOSED};
    return matrix->context->backend->values->spmv(matrix->context, pattern->spmv_plan, &product);
}

static strata_status check_scalars(const strata_matrix *matrix, strata_op *op, Number alpha,
                                   Number beta)
{
    REQUIRE_GIVEN(matrix);
    TRY(check_op(matrix->type, op, "op"));
    TRY(check_factor(matrix->type, alpha, "alpha"));
    return check_factor(matrix->type, beta, "beta");
}

static strata_status check_and_apply(strata_matrix *matrix, strata_op op, Number alpha,
                                     const void *x, Number beta, void *y)
{
    TRACE("matrix apply");
    TRY(check_scalars(matrix, &op, alpha, beta));
    const Csr csr = matrix->pattern->csr;
    const BlockArgument input = vector_argument("x", x, op == STRATA_PLAIN ? csr.cols : csr.rows);
    const BlockArgument output = vector_argument("y", y, op == STRATA_PLAIN ? csr.rows : csr.cols);
    TRY(check_values(matrix->context, STRATA_DEVICE, matrix->type, x, input.rows, "x"));
    TRY(check_values(matrix->context, STRATA_DEVICE, matrix->type, y, output.rows, "y"));
    TRY(check_apart(matrix->type, input, output));
    return ON_DEVICE(matrix->context, matrix_apply(matrix, op, alpha, x, beta, y));
}

strata_status strata_matrix_apply(strata_matrix *matrix, strata_op op, double alpha, const void *x,
                                  double beta, void *y)
{
    return check_and_apply(matrix, op, alpha, x, beta, y);
}

strata_status strata_matrix_apply_complex(strata_matrix *matrix, strata_op op, const void *alpha,
                                          const void *x, const void *beta, void *y)
{
    Number factors[2];
    TRY(read_factor(alpha, "alpha", &factors[0]));
    TRY(read_factor(beta, "beta", &factors[1]));
    return check_and_apply(matrix, op, factors[0], x, factors[1], y);
}

static strata_status multiply_block(strata_matrix *matrix, strata_op op, Spmm product)
{
    if (product.columns == 1 && product.x.row_stride == 1 && product.y.row_stride == 1) {
        return matrix_apply(matrix, op, product.alpha, product.x.values, product.beta,
                            product.y.values);
    }
    const Pattern *pattern = NULL;
    TRY(choose_copy(matrix, op, &pattern, &product.values));
    product.csr = pattern->csr;
    product.conjugates = op == STRATA_CONJUGATE_TRANSPOSED;
    return matrix->context->backend->values->spmm(matrix->context, pattern->spmv_plan, &product);
}

static strata_status check_and_apply_block(strata_matrix *matrix, strata_op op,
                                           strata_layout layout, int64_t width, Number alpha,
                                           const void *x, int64_t ldx, Number beta, void *y,
                                           int64_t ldy)
{
    TRACE("matrix apply");
    TRY(check_scalars(matrix, &op, alpha, beta));
    const Csr csr = matrix->pattern->csr;
    const bool plain = op == STRATA_PLAIN;
    const BlockArgument input = {"x", x, layout, plain ? csr.cols : csr.rows, width, ldx};
    const BlockArgument output = {"y", y, layout, plain ? csr.rows : csr.cols, width, ldy};
    Spmm product = {.type = matrix->type, .columns = (int32_t)width, .alpha = alpha, .beta = beta};
    TRY(check_block(matrix->context, matrix->type, input, &product.x));
    TRY(check_block(matrix->context, matrix->type, output, &product.y));
    TRY(check_apart(matrix->type, input, output));
    return ON_DEVICE(matrix->context, multiply_block(matrix, op, product));
}

strata_status strata_matrix_apply_block(strata_matrix *matrix, strata_op op, strata_layout layout,
                                        int64_t width, double alpha, const void *x, int64_t ldx,
                                        double beta, void *y, int64_t ldy)
{
    return check_and_apply_block(matrix, op, layout, width, alpha, x, ldx, beta, y, ldy);
}

strata_status strata_matrix_apply_block_complex(strata_matrix *matrix, strata_op op,
                                                strata_layout layout, int64_t width,
                                                const void *alpha, const void *x, int64_t ldx,
                                                const void *beta, void *y, int64_t ldy)
{
    Number factors[2];
    TRY(read_factor(alpha, "alpha", &factors[0]));
    TRY(read_factor(beta, "beta", &factors[1]));
    return check_and_apply_block(matrix, op, layout, width, factors[0], x, ldx, factors[1], y, ldy);
}

strata_status matrix_apply_columns(strata_matrix *matrix, strata_op op, Number alpha, Number beta,
                                   Columns columns)
{
    return multiply_block(matrix, op,
                          (Spmm){.type = matrix->type,
                                 .columns = columns.count,
                                 .alpha = alpha,
                                 .x = columns.in,
                                 .beta = beta,
                                 .y = columns.out});
}

static strata_status apply_operator(const Operator *self, strata_op op, Columns columns)
{
    return matrix_apply_columns(self->state, op, 1, 0, columns);
}

static strata_status apply_with_dot(const Operator *self, strata_op op, const Space *space,
                                    const void *x, void *y, const void *dot_with, Step step)
{
    const Pattern *pattern = NULL;
    Spmv product = {.type = self->type, .alpha = 1, .x = x, .y = y};
    TRY(choose_copy(self->state, op, &pattern, &product.values));
    product.csr = pattern->csr;
    return self->context->backend->vector->multiply(self->context, space, pattern->spmv_plan,
                                                    &product, dot_with, step);
}

static strata_status view(const Operator *self, strata_op op, Sparse *a)
{
    const Pattern *pattern = NULL;
    const void *values = NULL;
    TRY(choose_copy(self->state, op, &pattern, &values));
    *a = (Sparse){self->type, pattern->csr, (void *)values};
    return STRATA_OK;
}

static strata_status find_residual(const Operator *self, strata_op op, Residual residual)
{
    TRY(view(self, op, &residual.a));
    return self->context->backend->vector->residual(self->context, residual);
}

Operator matrix_operator(strata_matrix *matrix)
{
    return (Operator){.context = matrix->context,
                      .type = matrix->type,
                      .rows = matrix->pattern->csr.rows,
                      .state = matrix,
                      .apply = apply_operator,
                      .is_capturable = true,
                      .apply_with_dot = apply_with_dot,
                      .residual = find_residual,
                      .view = view,
                      .entries = matrix->pattern->csr.nnz};
}
