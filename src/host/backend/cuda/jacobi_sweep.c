#include "kernels/factor/jacobi_sweep.h"

#include "backend/cuda/cuda.h"

static strata_status list_entries(Arena *arena, JacobiTriangle *pass)
{
    strata_context *context = arena->context;
    int32_t *offsets = ARENA_ARRAY(arena, int32_t, (size_t)pass->csr.rows + 1);
    TRY(arena_status(arena));
    TRY(CUDA(launch_count_pass(context->stream, *pass, offsets)));
    TRY(scan_to_offsets(context, offsets, pass->csr.rows, "nnz", &pass->csr.nnz));
    int32_t *columns = ARENA_ARRAY(arena, int32_t, pass->csr.nnz);
    TRY(arena_status(arena));
    pass->csr.offsets = offsets;
    pass->csr.columns = columns;
    return CUDA(launch_list_pass(context->stream, *pass, columns));
}

static strata_status load_entries(strata_context *context, const JacobiTriangle *pass,
                                  const Elimination *factors)
{
    return CUDA(launch_load_pass(context->stream, pass, factors));
}

static strata_status invert_pivots(strata_context *context, const Elimination *factors,
                                   void *inverses)
{
    return CUDA(launch_invert_pivots(context->stream, factors, inverses));
}

static strata_status run(strata_context *context, const JacobiTriangle *pass, JacobiVectors vectors)
{
    return CUDA(launch_pass(context->stream, pass, vectors));
}

const JacobiSweepOps cuda_jacobi_sweep_ops = {
    .list_entries = list_entries,
    .load = load_entries,
    .invert_pivots = invert_pivots,
    .run = run,
};
