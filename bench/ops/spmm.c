/* Y = A X, for row-major blocks. */
#include "core/compare.h"
#include "core/vector.h"
#include "ops/operations.h"
#include "peer/sparse.h"

static const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
static const cusparseSpMMAlg_t algorithms[] = {CUSPARSE_SPMM_CSR_ALG1, CUSPARSE_SPMM_CSR_ALG2,
                                               CUSPARSE_SPMM_CSR_ALG3};

typedef struct {
    cusparseSpMatDescr_t a;
    cusparseDnMatDescr_t x;
    cusparseDnMatDescr_t y;
    Scalar one;
    Scalar zero;
    void *buffer;
} PeerSpmm;

static bool multiply(Run *run)
{
    const int width = run->operation->width;
    return SUCCEEDS(strata_matrix_apply_block(run->problem->a.matrix, STRATA_PLAIN,
                                              STRATA_ROW_MAJOR, width, 1, run->input, width, 0,
                                              run->output, width));
}

static bool peer_preprocess(Run *run)
{
    const Device *device = run->device;
    const strata_csr *a = &run->problem->a.csr;
    PeerSpmm *p = run->state;
    *p = (PeerSpmm){.one = scalar(device, 1), .zero = scalar(device, 0)};
    TRY(peer_matrix(&run->scope, a, &p->a));
    TRY(peer_block(&run->scope, a->cols, run->operation->width, run->input, &p->x));
    TRY(peer_block(&run->scope, a->rows, run->operation->width, run->output, &p->y));
    size_t bytes = 0;
    TRY(cusparseSpMM_bufferSize(device->sparse, plain, plain, &p->one, p->a, p->x, &p->zero, p->y,
                                device->data_type, algorithms[run->variant], &bytes));
    TRY(scope_allocate(&run->scope, bytes, &p->buffer));
    return SUCCEEDS(cusparseSpMM_preprocess(device->sparse, plain, plain, &p->one, p->a, p->x,
                                            &p->zero, p->y, device->data_type,
                                            algorithms[run->variant], p->buffer));
}

static bool peer_multiply(Run *run)
{
    const PeerSpmm *p = run->state;
    return SUCCEEDS(cusparseSpMM(run->device->sparse, plain, plain, &p->one, p->a, p->x, &p->zero,
                                 p->y, run->device->data_type, algorithms[run->variant],
                                 p->buffer));
}

static const Side strata_side = {.timed = multiply};
static const Side peer_side = {.state_bytes = sizeof(PeerSpmm),
                               .variants = sizeof algorithms / sizeof *algorithms,
                               .prepare = peer_preprocess,
                               .timed = peer_multiply};

const Operation spmm8_operation = {.name = "spmm8",
                                   .problems = suite,
                                   .width = 8,
                                   .strata = &strata_side,
                                   .peer = &peer_side,
                                   .check = check_outputs};

const Operation spmm32_operation = {.name = "spmm32",
                                    .problems = suite,
                                    .width = 32,
                                    .strata = &strata_side,
                                    .peer = &peer_side,
                                    .check = check_outputs};
