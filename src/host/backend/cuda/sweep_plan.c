/* Builds a sweep's plan. */
#include "backend/cuda/cuda.h"
#include "backend/cuda/sweep_choice.h"
#include "kernels/algebra/entrywise.h"
#include "kernels/matrix/reorder.h"
#include "kernels/sweep/node_sweep.h"

/* By tile, and within a tile by level. */
static strata_status order_rows(Arena *scratch, const SweepPlan *plan, Schedule schedule)
{
    cudaStream_t stream = scratch->context->stream;
    if (plan->tiles == 1) {
        return CUDA(launch_list_rows(stream, plan, schedule, plan->rows, NULL));
    }
    const int32_t count = plan->system.triangle.csr.rows;
    int32_t *rows = ARENA_ARRAY(scratch, int32_t, count);
    int32_t *tiles = ARENA_ARRAY(scratch, int32_t, count);
    int32_t *sorted_tiles = ARENA_ARRAY(scratch, int32_t, count);
    TRY(arena_status(scratch));
    TRY(CUDA(launch_list_rows(stream, plan, schedule, rows, tiles)));
    return sort_pairs(scratch->context, (PairSort){STRATA_I32, bits_for(plan->tiles), count, tiles,
                                                   rows, sorted_tiles, plan->rows});
}

static strata_status shape_rows(strata_context *context, SweepPlan *plan, Schedule schedule,
                                SweepLayout layout, double slices)
{
    TRY(mailbox_zero(context));
    TRY(CUDA(launch_shape_rows(context->stream, plan, schedule, layout, context->mailbox)));
    plan->step_slices = 1;
    if (plan->kind == SWEEP_BY_TILE) {
        unsigned long long runs = 0;
        TRY(MAILBOX_READ(context, &runs));
        plan->step_slices = choose_step_slices(slices / (double)runs,
                                               slices * WARP / plan->system.triangle.csr.rows);
    }
    return STRATA_OK;
}

static strata_status count_slices(strata_context *context, SweepPlan *plan, SweepLayout layout)
{
    const int64_t half = (int64_t)layout.batches + 1;
    TRY(device_fill(context, layout.counts, 0, index_bytes(STRATA_I64, 2 * half)));
    TRY(CUDA(launch_count_slices(context->stream, plan, layout)));
    TRY(exclusive_scan(context, STRATA_I64, layout.counts, 2 * half));
    int64_t steps = 0;
    int64_t records = 0;
    TRY(host_copy(context, &steps, layout.counts + half - 1, sizeof steps));
    TRY(host_copy(context, &records, layout.counts + 2 * half - 1, sizeof records));
    plan->steps = (int32_t)steps;
    /* One scan has run over both halves, so the second total includes the first. A row has no more
     * records than entries, or just one, so there are fewer than 2^32. */
    plan->records = (uint32_t)(records - steps);
    return STRATA_OK;
}

static strata_status fill_plan(Arena *arena, SweepPlan *plan, SweepLayout layout)
{
    strata_context *context = arena->context;
    const strata_type type = plan->system.type;
    const int32_t rows = plan->system.triangle.csr.rows;
    const size_t slice_bytes = sizeof(Slice) * (size_t)plan->steps * (size_t)plan->step_slices;
    const int64_t entries = (int64_t)plan->records * plan->record_size;
    plan->tile_steps = ARENA_ARRAY(arena, int32_t, plan->tiles + 1);
    plan->slices = arena_bytes(arena, slice_bytes);
    plan->sources = ARENA_ARRAY(arena, int32_t, entries);
    plan->coefficients = arena_values(arena, plan->system.stored, entries);
    plan->inverse_diagonal = plan->system.unit_diagonal ? NULL : arena_values(arena, type, rows);
    plan->work = arena_bytes(arena, work_bytes(type, rows, 1));
    TRY(arena_status(arena));
    TRY(device_fill(context, plan->slices, 0, slice_bytes));
    TRY(CUDA(launch_cut_slices(context->stream, plan, layout)));
    return CUDA(launch_pack_reads(context->stream, plan, layout.positions));
}

static strata_status build(Arena *arena, Arena *scratch, SweepPlan *plan, Schedule schedule)
{
    strata_context *context = arena->context;
    const int32_t rows = plan->system.triangle.csr.rows;
    double slices = 0;
    TRY(choose_sweep(scratch, plan, schedule, &slices));

    plan->rows = ARENA_ARRAY(arena, int32_t, rows);
    TRY(arena_status(arena));
    TRY(arena_release(scratch, order_rows(scratch, plan, schedule)));

    SweepLayout layout = {.batches = (int32_t)divide_up(rows, LAYOUT_BATCH)};
    layout.positions = ARENA_ARRAY(scratch, int32_t, rows);
    layout.shapes = ARENA_ARRAY(scratch, uint32_t, rows);
    layout.counts = ARENA_ARRAY(scratch, int64_t, 2 * (layout.batches + 1));
    TRY(arena_status(scratch));
    TRY(shape_rows(context, plan, schedule, layout, slices));
    TRY(count_slices(context, plan, layout));
    return fill_plan(arena, plan, layout);
}

/* The scalar kernels take a triangle of blocks row by row, with each row in its node's level. */
static strata_status build_for_blocks(Arena *arena, Arena *scratch, SweepPlan *plan, Schedule nodes)
{
    TRY(cuda_plan_node_sweep(arena, plan, nodes));
    if (plan->kind == SWEEP_BY_NODE) {
        return STRATA_OK;
    }
    const Triangle triangle = plan->system.triangle;
    Schedule rows = nodes;
    rows.row_levels = ARENA_ARRAY(scratch, int32_t, triangle.csr.rows);
    rows.rows = ARENA_ARRAY(scratch, int32_t, triangle.csr.rows);
    TRY(arena_status(scratch));
    TRY(CUDA(launch_expand_schedule(arena->context->stream, nodes, triangle.block_size,
                                    triangle.csr.rows, rows)));
    Arena more_scratch = {.context = arena->context};
    return arena_release(&more_scratch, build(arena, &more_scratch, plan, rows));
}

strata_status cuda_plan_sweep(Arena *arena, const TriangularSystem *system, Schedule schedule,
                              SweepPlan **plan)
{
    *plan = arena_host(arena, sizeof **plan);
    TRY(arena_status(arena));
    (*plan)->system = *system;
    if (system->triangle.csr.rows == 0) {
        return STRATA_OK;
    }
    Arena scratch = {.context = arena->context};
    return arena_release(&scratch, system->triangle.block_size > 0
                                       ? build_for_blocks(arena, &scratch, *plan, schedule)
                                       : build(arena, &scratch, *plan, schedule));
}

static strata_status find_b_positions(Arena *arena, Arena *scratch, const SweepPlan *first,
                                      SweepPlan *second)
{
    cudaStream_t stream = arena->context->stream;
    const int32_t rows = first->system.triangle.csr.rows;
    int32_t *positions = ARENA_ARRAY(scratch, int32_t, rows);
    TRY(arena_status(scratch));
    int32_t *b_positions = ARENA_ARRAY(arena, int32_t, rows);
    TRY(arena_status(arena));
    TRY(CUDA(launch_invert(stream, first->rows, rows, positions)));
    TRY(CUDA(launch_pick(stream, positions, second->rows, rows, b_positions)));
    second->before = first;
    second->b_positions = b_positions;
    return STRATA_OK;
}

strata_status cuda_link_sweeps(Arena *arena, const SweepPlan *first, SweepPlan *second)
{
    if (first->kind == SWEEP_BY_NODE || second->kind == SWEEP_BY_NODE) {
        const bool shares_positions = first->kind == second->kind &&
                                      first->nodes->schedule.rows == second->nodes->schedule.rows;
        *(shares_positions ? &second->before : &second->unlinked_before) = first;
        return STRATA_OK;
    }
    Arena scratch = {.context = arena->context};
    return arena_release(&scratch, find_b_positions(arena, &scratch, first, second));
}
