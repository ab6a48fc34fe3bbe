#include "peer/algebra.h"

#include "core/vector.h"
#include "peer/sparse.h"

static const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

/* The share of the products that ALG3 holds at once, as in NVIDIA's sample. */
static const float chunk_fraction = 0.2F;

/* cuSPARSE's calls come in pairs: with no memory they give its size, and with it they work. */
typedef struct {
    size_t bytes;
    void *memory;
} Buffer;

static bool provide(Scope *scope, Buffer *buffer)
{
    return buffer->memory != NULL || scope_allocate(scope, buffer->bytes, &buffer->memory);
}

static bool allocate_offsets(Scope *scope, int64_t rows, int64_t cols, strata_csr *c)
{
    void *offsets = NULL;
    TRY(scope_allocate(scope, sizeof(int32_t) * (size_t)(rows + 1), &offsets));
    *c = (strata_csr){.rows = rows, .cols = cols, .row_offsets = offsets};
    return true;
}

static bool allocate_entries(Scope *scope, int64_t nnz, strata_csr *c)
{
    void *columns = NULL;
    void *values = NULL;
    TRY(scope_allocate(scope, sizeof(int32_t) * (size_t)nnz, &columns));
    TRY(scope_allocate(scope, value_bytes(scope->device, nnz), &values));
    c->nnz = nnz;
    c->col_indices = columns;
    c->values = values;
    return true;
}

static void release_analysis(void *analysis)
{
    cusparseSpGEMM_destroyDescr(analysis);
}

static bool begin_square(Scope *scope, const strata_csr *a, cusparseSpGEMMAlg_t algorithm,
                         PeerSquare *square, strata_csr *c)
{
    *square = (PeerSquare){.device = scope->device, .algorithm = algorithm};
    TRY(allocate_offsets(scope, a->rows, a->cols, c));
    TRY(peer_matrix(scope, a, &square->a));
    TRY(peer_matrix(scope, c, &square->c));
    TRY(cusparseSpGEMM_createDescr(&square->analysis));
    scope_own(scope, square->analysis, release_analysis);
    return true;
}

static bool allocate_square(Scope *scope, const PeerSquare *square, strata_csr *c)
{
    int64_t nnz = 0;
    TRY(cusparseSpMatGetSize(square->c, &c->rows, &c->cols, &nnz));
    TRY(allocate_entries(scope, nnz, c));
    return SUCCEEDS(cusparseCsrSetPointers(square->c, (void *)c->row_offsets,
                                           (void *)c->col_indices, (void *)c->values));
}

/* ALG2 and ALG3 size their work space in a step of its own, whose buffer can go at once. */
static bool estimate_memory(Scope *brief, const PeerSquare *s, Buffer *work)
{
    const Scalar one = scalar(s->device, 1);
    const Scalar zero = scalar(s->device, 0);
    Buffer buffer = {0};
    for (int pass = 0; pass < 2; pass++) {
        TRY(cusparseSpGEMM_estimateMemory(s->device->sparse, plain, plain, &one, s->a, s->a, &zero,
                                          s->c, s->device->data_type, s->algorithm, s->analysis,
                                          chunk_fraction, &buffer.bytes, buffer.memory,
                                          pass == 0 ? NULL : &work->bytes));
        TRY(provide(brief, &buffer));
    }
    return true;
}

bool peer_square(Scope *scope, const strata_csr *a, cusparseSpGEMMAlg_t algorithm, strata_csr *c)
{
    const Device *device = scope->device;
    const Scalar one = scalar(device, 1);
    const Scalar zero = scalar(device, 0);
    PeerSquare s;
    TRY(begin_square(scope, a, algorithm, &s, c));
    Buffer estimate = {0};
    for (int pass = 0; pass < 2; pass++) {
        TRY(cusparseSpGEMM_workEstimation(device->sparse, plain, plain, &one, s.a, s.a, &zero, s.c,
                                          device->data_type, algorithm, s.analysis, &estimate.bytes,
                                          estimate.memory));
        TRY(provide(scope, &estimate));
    }
    Buffer work = {0};
    if (algorithm != CUSPARSE_SPGEMM_ALG1) {
        Scope brief = {.device = device};
        const bool estimated = estimate_memory(&brief, &s, &work);
        scope_unwind(&brief, 0);
        TRY(estimated);
        TRY(provide(scope, &work));
    }
    for (int pass = work.memory != NULL; pass < 2; pass++) {
        TRY(cusparseSpGEMM_compute(device->sparse, plain, plain, &one, s.a, s.a, &zero, s.c,
                                   device->data_type, algorithm, s.analysis, &work.bytes,
                                   work.memory));
        TRY(provide(scope, &work));
    }
    TRY(allocate_square(scope, &s, c));
    return SUCCEEDS(cusparseSpGEMM_copy(device->sparse, plain, plain, &one, s.a, s.a, &zero, s.c,
                                        device->data_type, algorithm, s.analysis));
}

/* `brief` takes the buffers that new values do not need. */
static bool analyze_in(Scope *scope, Scope *brief, const PeerSquare *s, strata_csr *c)
{
    cusparseHandle_t sparse = s->device->sparse;
    Buffer b[5] = {0};
    for (int pass = 0; pass < 2; pass++) {
        TRY(cusparseSpGEMMreuse_workEstimation(sparse, plain, plain, s->a, s->a, s->c, s->algorithm,
                                               s->analysis, &b[0].bytes, b[0].memory));
        TRY(provide(brief, &b[0]));
    }
    for (int pass = 0; pass < 2; pass++) {
        TRY(cusparseSpGEMMreuse_nnz(sparse, plain, plain, s->a, s->a, s->c, s->algorithm,
                                    s->analysis, &b[1].bytes, b[1].memory, &b[2].bytes, b[2].memory,
                                    &b[3].bytes, b[3].memory));
        TRY(provide(brief, &b[1]));
        TRY(provide(brief, &b[2]));
        TRY(provide(scope, &b[3]));
    }
    TRY(allocate_square(scope, s, c));
    TRY(vector_clear((Space){s->device, c->nnz}, (void *)c->values));
    for (int pass = 0; pass < 2; pass++) {
        TRY(cusparseSpGEMMreuse_copy(sparse, plain, plain, s->a, s->a, s->c, s->algorithm,
                                     s->analysis, &b[4].bytes, b[4].memory));
        TRY(provide(scope, &b[4]));
    }
    return true;
}

bool peer_square_analyze(Scope *scope, const strata_csr *a, cusparseSpGEMMAlg_t algorithm,
                         PeerSquare *square, strata_csr *c)
{
    TRY(begin_square(scope, a, algorithm, square, c));
    Scope brief = {.device = scope->device};
    const bool analyzed = analyze_in(scope, &brief, square, c);
    scope_unwind(&brief, 0);
    return analyzed;
}

bool peer_square_compute(const PeerSquare *square)
{
    const Device *device = square->device;
    const Scalar one = scalar(device, 1);
    const Scalar zero = scalar(device, 0);
    return SUCCEEDS(cusparseSpGEMMreuse_compute(device->sparse, plain, plain, &one, square->a,
                                                square->a, &zero, square->c, device->data_type,
                                                square->algorithm, square->analysis));
}

bool peer_add(Scope *scope, const strata_csr *a, const strata_csr *b, strata_csr *c)
{
    const Device *device = scope->device;
    const Scalar unit = scalar(device, 1);
    const void *one = &unit;
    const int rows = (int)a->rows;
    const int cols = (int)a->cols;
    cusparseMatDescr_t general = NULL;
    TRY(peer_description(scope, &general));
    TRY(allocate_offsets(scope, rows, cols, c));
    Buffer work = {0};
    TRY(TYPED_SUCCEEDS(device, cusparse, csrgeam2_bufferSizeExt, device->sparse, rows, cols, one,
                       general, (int)a->nnz, a->values, a->row_offsets, a->col_indices, one,
                       general, (int)b->nnz, b->values, b->row_offsets, b->col_indices, general,
                       NULL, c->row_offsets, NULL, &work.bytes));
    TRY(provide(scope, &work));
    int nnz = 0;
    TRY(cusparseXcsrgeam2Nnz(device->sparse, rows, cols, general, (int)a->nnz, a->row_offsets,
                             a->col_indices, general, (int)b->nnz, b->row_offsets, b->col_indices,
                             general, (int *)c->row_offsets, &nnz, work.memory));
    TRY(allocate_entries(scope, nnz, c));
    return TYPED_SUCCEEDS(device, cusparse, csrgeam2, device->sparse, rows, cols, one, general,
                          (int)a->nnz, a->values, a->row_offsets, a->col_indices, one, general,
                          (int)b->nnz, b->values, b->row_offsets, b->col_indices, general,
                          (void *)c->values, (int *)c->row_offsets, (int *)c->col_indices,
                          work.memory);
}

bool peer_transpose(Scope *scope, const strata_csr *a, strata_csr *c)
{
    const Device *device = scope->device;
    TRY(allocate_offsets(scope, a->cols, a->rows, c));
    TRY(allocate_entries(scope, a->nnz, c));
    Buffer work = {0};
    TRY(cusparseCsr2cscEx2_bufferSize(
        device->sparse, (int)a->rows, (int)a->cols, (int)a->nnz, a->values, a->row_offsets,
        a->col_indices, (void *)c->values, (int *)c->row_offsets, (int *)c->col_indices,
        device->data_type, CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1,
        &work.bytes));
    TRY(provide(scope, &work));
    return SUCCEEDS(
        cusparseCsr2cscEx2(device->sparse, (int)a->rows, (int)a->cols, (int)a->nnz, a->values,
                           a->row_offsets, a->col_indices, (void *)c->values, (int *)c->row_offsets,
                           (int *)c->col_indices, device->data_type, CUSPARSE_ACTION_NUMERIC,
                           CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_CSR2CSC_ALG1, work.memory));
}
