#include "peer/factors.h"

#include "core/vector.h"

/* The factorizations have one function for each value type, and all begin their arguments alike. */
#define LEADING_ARGUMENTS(f) \
    (f)->device->sparse, (int)(f)->csr.rows, (int)(f)->csr.nnz, (f)->description, (f)->values, \
        (f)->csr.row_offsets, (f)->csr.col_indices
#define TYPED_CALL(name, f, ...) \
    TYPED_SUCCEEDS((f)->device, cusparse, name, LEADING_ARGUMENTS(f), __VA_ARGS__)

static void release_ilu(void *info)
{
    cusparseDestroyCsrilu02Info(info);
}

static void release_ic(void *info)
{
    cusparseDestroyCsric02Info(info);
}

static bool analyze_ilu(Scope *scope, PeerFactors *f)
{
    int bytes = 0;
    TRY(cusparseCreateCsrilu02Info(&f->ilu));
    scope_own(scope, f->ilu, release_ilu);
    return TYPED_CALL(csrilu02_bufferSize, f, f->ilu, &bytes) &&
           scope_allocate(scope, (size_t)bytes, &f->buffer) &&
           TYPED_CALL(csrilu02_analysis, f, f->ilu, f->policy, f->buffer);
}

static bool analyze_ic(Scope *scope, PeerFactors *f)
{
    int bytes = 0;
    TRY(cusparseCreateCsric02Info(&f->ic));
    scope_own(scope, f->ic, release_ic);
    return TYPED_CALL(csric02_bufferSize, f, f->ic, &bytes) &&
           scope_allocate(scope, (size_t)bytes, &f->buffer) &&
           TYPED_CALL(csric02_analysis, f, f->ic, f->policy, f->buffer);
}

/* cuSPARSE factorizes in place, so it needs a copy of the values. */
static bool load_values(const PeerFactors *f, const void *values)
{
    return vector_copy((Space){f->device, f->csr.nnz}, values, f->values);
}

static bool eliminate(const PeerFactors *f)
{
    return f->ilu != NULL ? TYPED_CALL(csrilu02, f, f->ilu, f->policy, f->buffer)
                          : TYPED_CALL(csric02, f, f->ic, f->policy, f->buffer);
}

bool peer_factorize(Scope *scope, const strata_csr *csr, strata_precond_kind kind, int policy,
                    PeerFactors *factors)
{
    *factors = (PeerFactors){
        .device = scope->device,
        .csr = *csr,
        .policy = policy == 0 ? CUSPARSE_SOLVE_POLICY_USE_LEVEL : CUSPARSE_SOLVE_POLICY_NO_LEVEL,
    };
    TRY(scope_allocate(scope, value_bytes(scope->device, csr->nnz), &factors->values));
    factors->csr.values = factors->values;
    TRY(load_values(factors, csr->values));
    TRY(peer_description(scope, &factors->description));
    if (kind == STRATA_PRECOND_ILU) {
        TRY(analyze_ilu(scope, factors));
    } else {
        TRY(analyze_ic(scope, factors));
    }
    return eliminate(factors);
}

bool peer_factors_analyze_sweeps(Scope *scope, void *b, void *x, PeerFactors *factors)
{
    Triangle forward = plain_lower;
    Triangle backward = plain_lower;
    if (factors->ilu != NULL) {
        forward.diagonal = CUSPARSE_DIAG_TYPE_UNIT;
        backward.fill = CUSPARSE_FILL_MODE_UPPER;
    } else {
        backward.op = is_complex(scope->device) ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
                                                : CUSPARSE_OPERATION_TRANSPOSE;
    }
    const strata_csr *csr = &factors->csr;
    TRY(vector_zeros(scope, csr->rows, &factors->between));
    TRY(peer_sweep_create(scope, csr, forward, b, factors->between, &factors->forward));
    return peer_sweep_create(scope, csr, backward, factors->between, x, &factors->backward);
}

bool peer_factors_update(const PeerFactors *factors, const void *values)
{
    cusparseHandle_t sparse = factors->device->sparse;
    TRY(load_values(factors, values));
    TRY(eliminate(factors));
    TRY(cusparseSpSV_updateMatrix(sparse, factors->forward.analysis, factors->values,
                                  CUSPARSE_SPSV_UPDATE_GENERAL));
    return SUCCEEDS(cusparseSpSV_updateMatrix(sparse, factors->backward.analysis, factors->values,
                                              CUSPARSE_SPSV_UPDATE_GENERAL));
}

bool peer_factors_apply(const PeerFactors *factors, const void *b, void *x)
{
    TRY(peer_sweep_apply(&factors->forward, b, factors->between));
    return peer_sweep_apply(&factors->backward, factors->between, x);
}
