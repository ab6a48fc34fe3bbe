#include "backend/cuda/cuda.h"
#include "kernels/factor/fill.h"

static strata_status bound_in(Arena *scratch, Csr a, Csr b, int64_t *least)
{
    strata_context *context = scratch->context;
    int32_t *longest = ARENA_ARRAY(scratch, int32_t, a.rows);
    TRY(arena_status(scratch));
    TRY(device_fill(context, longest, 0, index_bytes(STRATA_I32, a.rows)));
    TRY(mailbox_zero(context));
    TRY(CUDA(launch_bound_product(context->stream, a, b, longest, context->mailbox)));
    return MAILBOX_READ(context, least);
}

static strata_status bound_product(strata_context *context, Csr a, Csr b, int64_t *least)
{
    Arena scratch = {.context = context};
    return arena_release(&scratch, bound_in(&scratch, a, b, least));
}

static strata_status subtract_in(Arena *scratch, Csr a, Csr b, CsrBuilder *c)
{
    strata_context *context = scratch->context;
    Marks kept;
    TRY(marks_allocate(scratch, a.nnz, &kept));
    TRY(CUDA(launch_mark_difference(context->stream, a, b, kept)));
    TRY(marks_begin_matrix(kept, a, c));
    return CUDA(launch_copy_marked(context->stream, kept, a.columns, c->columns));
}

static strata_status subtract(Csr a, Csr b, CsrBuilder *c)
{
    Arena scratch = {.context = c->arena->context};
    return arena_release(&scratch, subtract_in(&scratch, a, b, c));
}

static strata_status locate(strata_context *context, Sourced pattern, bool mirrors, Csr wider,
                            int32_t *sources)
{
    return CUDA(launch_locate(context->stream, pattern, mirrors, wider, sources));
}

const FactorOps cuda_factor_ops = {
    .bound_product = bound_product,
    .subtract = subtract,
    .locate = locate,
};
