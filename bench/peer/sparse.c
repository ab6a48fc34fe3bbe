#include "peer/sparse.h"

#include "core/vector.h"

const Triangle plain_lower = {CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_NON_UNIT,
                              CUSPARSE_OPERATION_NON_TRANSPOSE};

static void release_sparse_matrix(void *matrix)
{
    cusparseDestroySpMat(matrix);
}

static void release_sparse_vector(void *vector)
{
    cusparseDestroySpVec(vector);
}

static void release_block(void *block)
{
    cusparseDestroyDnMat(block);
}

static void release_vector(void *vector)
{
    cusparseDestroyDnVec(vector);
}

static void release_analysis(void *analysis)
{
    cusparseSpSV_destroyDescr(analysis);
}

bool peer_matrix(Scope *scope, const strata_csr *csr, cusparseSpMatDescr_t *matrix)
{
    TRY(cusparseCreateCsr(matrix, csr->rows, csr->cols, csr->nnz, (void *)csr->row_offsets,
                          (void *)csr->col_indices, (void *)csr->values, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, scope->device->data_type));
    scope_own(scope, *matrix, release_sparse_matrix);
    return true;
}

bool peer_block(Scope *scope, int64_t rows, int width, void *values, cusparseDnMatDescr_t *block)
{
    TRY(cusparseCreateDnMat(block, rows, width, width, values, scope->device->data_type,
                            CUSPARSE_ORDER_ROW));
    scope_own(scope, *block, release_block);
    return true;
}

static bool describe_vector(Scope *scope, cudaDataType type, int64_t length, const void *values,
                            cusparseDnVecDescr_t *vector)
{
    TRY(cusparseCreateDnVec(vector, length, (void *)values, type));
    scope_own(scope, *vector, release_vector);
    return true;
}

bool peer_gather(Scope *scope, cudaDataType type, int64_t length, const void *source, int64_t count,
                 void *positions, void *target)
{
    cusparseDnVecDescr_t whole = NULL;
    cusparseSpVecDescr_t part = NULL;
    TRY(describe_vector(scope, type, length, source, &whole));
    TRY(cusparseCreateSpVec(&part, length, count, positions, target, CUSPARSE_INDEX_32I,
                            CUSPARSE_INDEX_BASE_ZERO, type));
    scope_own(scope, part, release_sparse_vector);
    return SUCCEEDS(cusparseGather(scope->device->sparse, whole, part));
}

bool peer_product_create(Scope *scope, const strata_csr *csr, cusparseSpMVAlg_t algorithm, void *x,
                         void *y, PeerProduct *product)
{
    const Device *device = scope->device;
    const Scalar one = scalar(device, 1);
    const Scalar zero = scalar(device, 0);
    size_t bytes = 0;
    *product = (PeerProduct){.device = device, .algorithm = algorithm};
    TRY(peer_matrix(scope, csr, &product->matrix));
    TRY(describe_vector(scope, device->data_type, csr->cols, x, &product->x));
    TRY(describe_vector(scope, device->data_type, csr->rows, y, &product->y));
    TRY(cusparseSpMV_bufferSize(device->sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one,
                                product->matrix, product->x, &zero, product->y, device->data_type,
                                algorithm, &bytes));
    TRY(scope_allocate(scope, bytes, &product->buffer));
    return SUCCEEDS(cusparseSpMV_preprocess(device->sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one,
                                            product->matrix, product->x, &zero, product->y,
                                            device->data_type, algorithm, product->buffer));
}

bool peer_product_apply(const PeerProduct *product, double alpha, const void *x, double beta,
                        void *y)
{
    const Device *device = product->device;
    const Scalar a = scalar(device, alpha);
    const Scalar b = scalar(device, beta);
    TRY(cusparseDnVecSetValues(product->x, (void *)x));
    TRY(cusparseDnVecSetValues(product->y, y));
    return SUCCEEDS(cusparseSpMV(device->sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &a,
                                 product->matrix, product->x, &b, product->y, device->data_type,
                                 product->algorithm, product->buffer));
}

bool peer_triangle(Scope *scope, const strata_csr *csr, Triangle triangle,
                   cusparseSpMatDescr_t *matrix)
{
    TRY(peer_matrix(scope, csr, matrix));
    TRY(cusparseSpMatSetAttribute(*matrix, CUSPARSE_SPMAT_FILL_MODE, &triangle.fill,
                                  sizeof triangle.fill));
    return SUCCEEDS(cusparseSpMatSetAttribute(*matrix, CUSPARSE_SPMAT_DIAG_TYPE, &triangle.diagonal,
                                              sizeof triangle.diagonal));
}

bool peer_sweep_create(Scope *scope, const strata_csr *csr, Triangle triangle, void *b, void *x,
                       PeerSweep *sweep)
{
    const Device *device = scope->device;
    const Scalar one = scalar(device, 1);
    size_t bytes = 0;
    void *buffer = NULL;
    *sweep = (PeerSweep){.device = device, .op = triangle.op};
    TRY(peer_triangle(scope, csr, triangle, &sweep->matrix));
    TRY(describe_vector(scope, device->data_type, csr->rows, b, &sweep->b));
    TRY(describe_vector(scope, device->data_type, csr->rows, x, &sweep->x));
    TRY(cusparseSpSV_createDescr(&sweep->analysis));
    scope_own(scope, sweep->analysis, release_analysis);
    TRY(cusparseSpSV_bufferSize(device->sparse, sweep->op, &one, sweep->matrix, sweep->b, sweep->x,
                                device->data_type, CUSPARSE_SPSV_ALG_DEFAULT, sweep->analysis,
                                &bytes));
    TRY(scope_allocate(scope, bytes, &buffer));
    return SUCCEEDS(cusparseSpSV_analysis(device->sparse, sweep->op, &one, sweep->matrix, sweep->b,
                                          sweep->x, device->data_type, CUSPARSE_SPSV_ALG_DEFAULT,
                                          sweep->analysis, buffer));
}

bool peer_sweep_apply(const PeerSweep *sweep, const void *b, void *x)
{
    const Device *device = sweep->device;
    const Scalar one = scalar(device, 1);
    TRY(cusparseDnVecSetValues(sweep->b, (void *)b));
    TRY(cusparseDnVecSetValues(sweep->x, x));
    return SUCCEEDS(cusparseSpSV_solve(device->sparse, sweep->op, &one, sweep->matrix, sweep->b,
                                       sweep->x, device->data_type, CUSPARSE_SPSV_ALG_DEFAULT,
                                       sweep->analysis));
}

static void release_description(void *description)
{
    cusparseDestroyMatDescr(description);
}

bool peer_description(Scope *scope, cusparseMatDescr_t *description)
{
    TRY(cusparseCreateMatDescr(description));
    scope_own(scope, *description, release_description);
    return true;
}
