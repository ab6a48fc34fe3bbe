#include "multigrid/cycle.h"

#include "core/transfer.h"

/* Besides the smoothers: the residual, the restriction and the prolongation. */
enum { TRANSFER_STEPS = 3 };

/* A W-cycle's steps double with each level, so deeper ones are visited once. */
enum { DEEPEST_REVISITED = 5 };

static int32_t visits_to(const GridCycle *cycle, int32_t k)
{
    const bool is_revisited = k > 0 && k + 1 < cycle->count && k <= DEEPEST_REVISITED;
    return cycle->method->is_w_cycle && is_revisited ? 2 : 1;
}

/* Smooths on level k. The last step is left out where it is fused into a grid transfer. */
static Multiple smooth(GridCycle *cycle, int32_t k, bool leaves_out_last, Multiple x)
{
    Smoother smoother = *smoother_of(cycle->method, k);
    smoother.iterations -= leaves_out_last;
    return smoother.smooth(&smoother, &cycle->list, &cycle->levels[k], x);
}

/* Improves x on level k. The transposed cycle has the fused step in its restriction. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than the levels. */
static Multiple visit(GridCycle *cycle, int32_t k, Multiple x)
{
    StepList *list = &cycle->list;
    const GridLevel *level = &cycle->levels[k];
    if (k + 1 == cycle->count) {
        return cycle->coarsest->solve(list, level, smoother_of(cycle->method, k));
    }
    const double gain = level->fused_gain;
    const bool fused_before = gain != 0 && cycle->op == STRATA_TRANSPOSED;
    const bool fused_after = gain != 0 && cycle->op == STRATA_PLAIN;
    x = smooth(cycle, k, fused_before, x);
    const Multiple residual = whole(
        x.vector != NULL ? append_residual(list, level, 1, x)->result.values : level->right_side);
    append_product(list, level[1].right_side, fused_before ? -gain : 1, level->restrictor,
                   residual);
    Multiple correction = {0};
    for (int32_t turn = 0; turn < visits_to(cycle, k + 1); turn++) {
        correction = visit(cycle, k + 1, correction);
    }
    CycleStep *step = append_product(list, level->iterates[0], fused_after ? -gain : 1,
                                     level->prolongator, correction);
    add_multiple(step, 1, x);
    add_multiple(step, gain, residual);
    return smooth(cycle, k, fused_after, whole(level->iterates[0]));
}

/* Steps read the padding of interleaved rows and discard it, so it is zeroed. */
static strata_status allocate_vector(Arena *arena, const GridCycle *cycle, const GridLevel *level,
                                     void **vector)
{
    const size_t bytes =
        value_bytes(level->view.a.type, (int64_t)level->view.a.csr.rows * cycle->room);
    *vector = arena_bytes(arena, bytes);
    TRY(arena_status(arena));
    return cycle->room > 1 ? device_fill(arena->context, *vector, 0, bytes) : STRATA_OK;
}

static strata_status write_steps(Arena *arena, GridCycle *cycle)
{
    const bool corrects = cycle->method->finest_smoother.create != NULL;
    const bool writes_x =
        !corrects && cycle->exit_scales.diagonal == NULL && cycle->exit_scales.blocks == NULL;
    size_t steps = 0;
    for (int32_t k = cycle->count - 1; k >= 0; k--) {
        GridLevel *level = &cycle->levels[k];
        const int32_t iterations = smoother_of(cycle->method, k)->iterations;
        steps = (size_t)visits_to(cycle, k) * (steps + 2 * (size_t)iterations + TRANSFER_STEPS);
        /* Where the last step writes x, one iteration on the finest level needs one iterate. */
        if (level->iterates[1] == NULL && (k > 0 || iterations > 1 || !writes_x)) {
            TRY(allocate_vector(arena, cycle, level, &level->iterates[1]));
        }
    }
    cycle->list =
        (StepList){.type = cycle->levels[0].view.a.type,
                   .op = cycle->op,
                   .steps = arena_host(arena, sizeof(CycleStep) * steps),
                   .corrections = corrects ? arena_host(arena, sizeof(Correction) * steps) : NULL};
    TRY(arena_status(arena));
    const void *result = visit(cycle, 0, (Multiple){0}).vector;
    cycle->result = writes_x ? NULL : result;
    return STRATA_OK;
}

strata_status cycle_create(Arena *arena, GridCycle *cycle)
{
    cycle->room = 1;
    return write_steps(arena, cycle);
}

static strata_status create_wide(Arena *arena, const GridCycle *cycle, int32_t room,
                                 GridCycle **made)
{
    GridCycle *wide = *made = arena_host(arena, sizeof *wide);
    GridLevel *levels = HOST_ARRAY_IN(arena, GridLevel, cycle->count);
    TRY(arena_status(arena));
    *wide = *cycle;
    wide->levels = levels;
    wide->room = room;
    for (int32_t k = 0; k < cycle->count; k++) {
        levels[k] = cycle->levels[k];
        levels[k].iterates[1] = NULL;
        TRY(allocate_vector(arena, wide, &levels[k], &levels[k].right_side));
        TRY(allocate_vector(arena, wide, &levels[k], &levels[k].iterates[0]));
    }
    return write_steps(arena, wide);
}

strata_status cycle_widen(Arena *arena, GridCycle *cycle, int32_t columns)
{
    const Sparse a = cycle->levels[0].view.a;
    const int32_t room = interleaved_pitch(a.type, room_for_columns(columns));
    /* A correction takes all columns as one vector. */
    const bool fits = (int64_t)a.csr.rows * room <= INT32_MAX;
    if (columns < 2 || !fits || (cycle->wide != NULL && cycle->wide->room >= room)) {
        return STRATA_OK;
    }
    Arena added = {.context = arena->context};
    GridCycle *wide = NULL;
    TRY(arena_keep(arena, &added, create_wide(&added, cycle, room, &wide)));
    cycle->wide = wide;
    return STRATA_OK;
}

static strata_status apply_at_once(strata_context *context, GridCycle *cycle, Columns columns)
{
    StepList *list = &cycle->list;
    const GridLevel *finest = cycle->levels;
    const MultigridOps *ops = context->backend->multigrid;
    set_columns(list, columns.count);
    RightSide side = {list->type,
                      finest->view.a.csr.rows,
                      cycle->entry_scales,
                      finest->view.log,
                      columns.count,
                      columns.in,
                      step_vectors(list, finest->right_side)};
    TRY(ops->weigh_right_side(context, side));
    if (cycle->result == NULL) {
        list->steps[list->count - 1].result = columns.out;
        return take_steps(context, list);
    }
    TRY(take_steps(context, list));
    side.weights = cycle->exit_scales;
    side.b = step_vectors(list, cycle->result);
    side.weighted = columns.out;
    return ops->weigh_right_side(context, side);
}

strata_status cycle_apply(strata_context *context, GridCycle *cycle, Columns columns)
{
    const Sparse a = cycle->levels[0].view.a;
    const int32_t most = cycle->wide != NULL ? cycle->wide->room : 1;
    for (int64_t done = 0; done < columns.count && a.csr.rows > 0; done += most) {
        const Columns part = some_columns(a.type, columns, done, most);
        TRY(apply_at_once(context, part.count > 1 ? cycle->wide : cycle, part));
    }
    return STRATA_OK;
}
