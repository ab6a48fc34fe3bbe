#include "kernels/blocks/blocks.h"

#include "backend/cuda/cuda.h"
#include "kernels/spmv/spmv.h"

/* With fewer rows of blocks, most of the GPU would idle. */
enum { LEAST_BLOCK_ROWS = 512 };

static strata_status build_graph(Arena *arena, Arena *scratch, Csr a, int32_t size, Csr *graph)
{
    strata_context *context = arena->context;
    Marks marks;
    int32_t blocks = 0;
    TRY(marks_allocate(scratch, a.nnz, &marks));
    TRY(CUDA(launch_mark_blocks(context->stream, a, size, marks)));
    TRY(marks_rank(context, marks, &blocks));
    int32_t *offsets = ARENA_ARRAY(arena, int32_t, (size_t)(a.rows / size) + 1);
    int32_t *columns = ARENA_ARRAY(arena, int32_t, blocks);
    TRY(arena_status(arena));
    *graph = (Csr){a.rows / size, a.cols / size, blocks, offsets, columns};
    return CUDA(launch_list_blocks(context->stream, a, size, marks, offsets, columns));
}

static strata_status find_graph(Arena *arena, Csr a, int32_t size, Csr *graph)
{
    Arena scratch = {.context = arena->context};
    return arena_release(&scratch, build_graph(arena, &scratch, a, size, graph));
}

static strata_status measure_blocks(strata_context *context, Csr a, Blocks blocks,
                                    BlockStatistics *statistics)
{
    TRY(mailbox_zero(context));
    TRY(CUDA(launch_measure_blocks(context->stream, a, blocks, context->mailbox)));
    return MAILBOX_READ(context, statistics);
}

static strata_status expand(strata_context *context, Blocks blocks, int32_t *offsets,
                            int32_t *columns)
{
    return CUDA(launch_expand_blocks(context->stream, blocks, offsets, columns));
}

static strata_status copy_blocks(strata_context *context, const BlockCopy *copy)
{
    return CUDA(launch_copy_blocks(context->stream, copy));
}

/* The old plan stays whole, as others may hold it. */
static strata_status plan_spmv(Arena *arena, Blocks blocks, const SpmvPlan **plan)
{
    if (blocks.height < 2 || blocks.height > LARGEST_TUNED_BLOCK || blocks.width < 2 ||
        blocks.graph.rows < LEAST_BLOCK_ROWS) {
        return STRATA_OK;
    }
    SpmvPlan *made = arena_host(arena, sizeof *made);
    TRY(arena_status(arena));
    *made = **plan;
    made->blocks = (Blocks){blocks.graph, blocks.height, blocks.width, NULL};
    *plan = made;
    return STRATA_OK;
}

static strata_status factor(strata_context *context, const BlockFactorPlan *plan,
                            const Elimination *elimination, const NodeElimination *nodes)
{
    return CUDA(launch_block_factor(context->stream, plan, elimination, nodes));
}

static strata_status scale(strata_context *context, const BlockScaling *scaling)
{
    return CUDA(launch_block_scaling(context->stream, scaling));
}

const BlockOps cuda_block_ops = {
    .find_graph = find_graph,
    .measure = measure_blocks,
    .expand = expand,
    .copy = copy_blocks,
    .plan_spmv = plan_spmv,
    .plan_factor = cuda_plan_block_factor,
    .factor = factor,
    .scale = scale,
};
