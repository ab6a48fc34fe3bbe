#include "peer/blocks.h"

#include "core/vector.h"
#include "peer/sparse.h"

/* Each routine has one function for each value type. */
#define TYPED_CALL(name, p, ...) \
    TYPED_SUCCEEDS((p)->device, cusparse, name, (p)->device->sparse, direction(p), __VA_ARGS__)
#define SHAPE(p) (int)(p)->csr.rows, (int)(p)->csr.nnz
#define ARRAYS(p, values) (values), (p)->csr.row_offsets, (p)->csr.col_indices, (p)->csr.block_size

enum { FACTORIZATION = 2 };
static const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;

static cusparseDirection_t direction(const PeerBlocks *p)
{
    return p->csr.block_layout == STRATA_ROW_MAJOR ? CUSPARSE_DIRECTION_ROW
                                                   : CUSPARSE_DIRECTION_COLUMN;
}

static void release_ilu(void *info)
{
    cusparseDestroyBsrilu02Info(info);
}

static void release_sweep(void *info)
{
    cusparseDestroyBsrsv2Info(info);
}

bool peer_blocks_create(Scope *scope, const strata_csr *csr, PeerBlocks *blocks)
{
    *blocks = (PeerBlocks){.device = scope->device, .csr = *csr};
    return peer_description(scope, &blocks->whole);
}

bool peer_blocks_multiply(const PeerBlocks *blocks, const void *x, void *y)
{
    const strata_csr *csr = &blocks->csr;
    const Scalar one = scalar(blocks->device, 1);
    const Scalar zero = scalar(blocks->device, 0);
    return TYPED_CALL(bsrmv, blocks, plain, (int)csr->rows, (int)csr->cols, (int)csr->nnz,
                      (const void *)&one, blocks->whole, ARRAYS(blocks, csr->values), x,
                      (const void *)&zero, y);
}

static bool analyze_ilu(Scope *scope, PeerBlocks *p)
{
    int bytes = 0;
    TRY(cusparseCreateBsrilu02Info(&p->ilu));
    scope_own(scope, p->ilu, release_ilu);
    return TYPED_CALL(bsrilu02_bufferSize, p, SHAPE(p), p->whole, ARRAYS(p, p->factors), p->ilu,
                      &bytes) &&
           scope_allocate(scope, (size_t)bytes, &p->buffers[FACTORIZATION]) &&
           TYPED_CALL(bsrilu02_analysis, p, SHAPE(p), p->whole, ARRAYS(p, p->factors), p->ilu,
                      p->policy, p->buffers[FACTORIZATION]);
}

static bool analyze_sweep(Scope *scope, PeerBlocks *p, strata_triangle side)
{
    const bool is_lower = side == STRATA_LOWER;
    int bytes = 0;
    TRY(peer_description(scope, &p->triangles[side]));
    TRY(cusparseSetMatFillMode(p->triangles[side],
                               is_lower ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER));
    TRY(cusparseSetMatDiagType(p->triangles[side],
                               is_lower ? CUSPARSE_DIAG_TYPE_UNIT : CUSPARSE_DIAG_TYPE_NON_UNIT));
    TRY(cusparseCreateBsrsv2Info(&p->sweeps[side]));
    scope_own(scope, p->sweeps[side], release_sweep);
    return TYPED_CALL(bsrsv2_bufferSize, p, plain, SHAPE(p), p->triangles[side],
                      ARRAYS(p, p->factors), p->sweeps[side], &bytes) &&
           scope_allocate(scope, (size_t)bytes, &p->buffers[side]) &&
           TYPED_CALL(bsrsv2_analysis, p, plain, SHAPE(p), p->triangles[side],
                      ARRAYS(p, p->factors), p->sweeps[side], p->policy, p->buffers[side]);
}

static int64_t value_count(const PeerBlocks *p)
{
    return p->csr.nnz * p->csr.block_size * p->csr.block_size;
}

bool peer_blocks_factorize(Scope *scope, bool with_levels, PeerBlocks *blocks)
{
    const Device *device = scope->device;
    blocks->policy = with_levels ? CUSPARSE_SOLVE_POLICY_USE_LEVEL : CUSPARSE_SOLVE_POLICY_NO_LEVEL;
    TRY(scope_allocate(scope, value_bytes(device, value_count(blocks)), &blocks->factors));
    TRY(vector_zeros(scope, blocks->csr.rows * blocks->csr.block_size, &blocks->between));
    TRY(analyze_ilu(scope, blocks));
    TRY(analyze_sweep(scope, blocks, STRATA_LOWER));
    TRY(analyze_sweep(scope, blocks, STRATA_UPPER));
    return peer_blocks_update(blocks, blocks->csr.values);
}

/* cuSPARSE factorizes in place, so it needs a copy of the values. */
bool peer_blocks_update(const PeerBlocks *blocks, const void *values)
{
    TRY(vector_copy((Space){blocks->device, value_count(blocks)}, values, blocks->factors));
    return TYPED_CALL(bsrilu02, blocks, SHAPE(blocks), blocks->whole,
                      ARRAYS(blocks, blocks->factors), blocks->ilu, blocks->policy,
                      blocks->buffers[FACTORIZATION]);
}

static bool sweep(const PeerBlocks *p, strata_triangle side, const void *b, void *x)
{
    const Scalar one = scalar(p->device, 1);
    return TYPED_CALL(bsrsv2_solve, p, plain, SHAPE(p), (const void *)&one, p->triangles[side],
                      ARRAYS(p, p->factors), p->sweeps[side], b, x, p->policy, p->buffers[side]);
}

bool peer_blocks_apply(const PeerBlocks *blocks, const void *b, void *x)
{
    TRY(sweep(blocks, STRATA_LOWER, b, blocks->between));
    return sweep(blocks, STRATA_UPPER, blocks->between, x);
}
