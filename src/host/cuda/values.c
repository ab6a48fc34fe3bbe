#include "kernels/matrix/values.h"

#include "cuda/cuda.h"
#include "kernels/spmv/spmv.h"

_Static_assert(sizeof(ValueSurvey) <= MAILBOX_BYTES, "the survey must fit the mailbox");

static strata_status gather(strata_context *context, strata_type type, ValueMap map, int32_t count,
                            const void *input, void *values)
{
    return CUDA(launch_gather(context->stream, type, map, count, input, values));
}

static strata_status extract_diagonal(strata_context *context, strata_type type, Csr csr,
                                      const void *values, int32_t *positions, void *diagonal)
{
    return CUDA(launch_extract_diagonal(context->stream, type, csr, values, positions, diagonal));
}

static strata_status survey_values(strata_context *context, strata_type type, Csr csr,
                                   const void *values, ValueSurvey *survey)
{
    TRY(mailbox_zero(context));
    TRY(CUDA(launch_survey(context->stream, type, csr, values, context->mailbox)));
    return MAILBOX_READ(context, survey);
}

static strata_status plan_spmv(Arena *arena, Csr csr, const SpmvPlan **plan)
{
    strata_context *context = arena->context;
    SpmvPlan *made = arena_host(arena, sizeof *made);
    TRY(arena_status(arena));
    made->chunks = (int32_t)divide_up((int64_t)csr.rows + csr.nnz, SPMV_CHUNK_LENGTH);
    made->cuts = ARENA_ARRAY(arena, SpmvCut, made->chunks + 1);
    made->shares = ARENA_ARRAY(arena, SpmvShares, made->chunks);
    TRY(arena_status(arena));
    *plan = made;
    return CUDA(launch_cut_spmv(context->stream, csr, made));
}

static strata_status spmv(strata_context *context, const SpmvPlan *plan, const Spmv *product)
{
    return CUDA(launch_spmv(context->stream, plan, product));
}

static strata_status spmm(strata_context *context, const SpmvPlan *plan, const Spmm *product)
{
    return CUDA(launch_spmm(context->stream, plan, product));
}

const ValueOps cuda_value_ops = {
    .gather = gather,
    .diagonal = extract_diagonal,
    .survey = survey_values,
    .plan_spmv = plan_spmv,
    .spmv = spmv,
    .spmm = spmm,
};
