/* Builds the plan of a sweep by node, where that beats the scalar kernels. The constants were tuned
 * on an H100. */
#include "backend/cuda/cuda.h"
#include "kernels/sweep/node_sweep.h"

/* Each level passes its results through global memory. With fewer entries than this in one, the
 * scalar kernels' tiles and chains gain more than their indices cost. */
static const double least_level_entries = 12000;
/* A warp takes about this many of a node's blocks in the time of one level. */
static const double blocks_per_level_time = 4;
static const double levels_in_flight = 8;

static strata_status lay_out(Arena *arena, Arena *scratch, SweepPlan *plan, NodeScratch arrays,
                             int32_t blocks)
{
    NodeLayout *layout = plan->nodes;
    const TriangularSystem *system = &plan->system;
    const int32_t size = system->triangle.block_size;
    TRY(cuda_cut_levels(scratch, layout->schedule, layout->nodes, WARP / size, &arrays.cut));
    layout->slice_count = arrays.cut.count;
    layout->slices = ARENA_ARRAY(arena, NodeSlice, (size_t)layout->slice_count + 1);
    layout->sources = ARENA_ARRAY(arena, int32_t, blocks);
    layout->places = ARENA_ARRAY(arena, int32_t, blocks);
    plan->coefficients = arena_values(arena, system->stored, (int64_t)blocks * size * size);
    plan->work = arena_bytes(arena, work_bytes(system->type, system->triangle.csr.rows, 1));
    TRY(arena_status(arena));
    plan->kind = SWEEP_BY_NODE;
    plan->level_blocks =
        grid_for_levels(arena->context, (double)layout->slice_count / layout->schedule.count,
                        levels_in_flight, LEVEL_BLOCK_SLICES);
    return CUDA(launch_lay_out_nodes(arena->context->stream, plan, arrays));
}

static strata_status build(Arena *arena, Arena *scratch, SweepPlan *plan, Schedule schedule)
{
    strata_context *context = arena->context;
    const int32_t size = plan->system.triangle.block_size;
    const int32_t nodes = plan->system.triangle.csr.rows / size;
    const NodeScratch arrays = {.positions = ARENA_ARRAY(scratch, int32_t, nodes)};
    TRY(arena_status(scratch));
    plan->nodes = arena_host(arena, sizeof *plan->nodes);
    int32_t *offsets = ARENA_ARRAY(arena, int32_t, (size_t)nodes + 1);
    TRY(arena_status(arena));
    *plan->nodes = (NodeLayout){.schedule = schedule, .nodes = nodes, .offsets = offsets};
    int32_t longest = 0;
    int32_t blocks = 0;
    TRY(mailbox_zero(context));
    TRY(CUDA(launch_count_node_blocks(context->stream, plan, arrays, context->mailbox)));
    TRY(MAILBOX_READ(context, &longest));
    if (longest > blocks_per_level_time * schedule.count) {
        arena_free(arena, offsets);
        return STRATA_OK;
    }
    TRY(scan_to_offsets(context, offsets, nodes, "blocks", &blocks));
    return lay_out(arena, scratch, plan, arrays, blocks);
}

strata_status cuda_plan_node_sweep(Arena *arena, SweepPlan *plan, Schedule schedule)
{
    const Triangle triangle = plan->system.triangle;
    if (triangle.block_size > LARGEST_TUNED_BLOCK || is_complex(plan->system.type) ||
        triangle.csr.nnz < least_level_entries * schedule.count) {
        return STRATA_OK;
    }
    Arena scratch = {.context = arena->context};
    return arena_release(&scratch, build(arena, &scratch, plan, schedule));
}
