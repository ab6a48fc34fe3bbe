#include "multigrid/cycle.h"

/* Besides the smoothers: the residual, the restriction and the prolongation. */
enum { TRANSFER_STEPS = 3 };

/* A W-cycle's steps double with each level, so deeper ones are visited once. */
enum { DEEPEST_REVISITED = 5 };

static int32_t visits_to(const GridCycle *cycle, int32_t k)
{
    const bool is_revisited = k > 0 && k + 1 < cycle->count && k <= DEEPEST_REVISITED;
    return cycle->method->is_w_cycle && is_revisited ? 2 : 1;
}

/* All but the step that is fused into a transfer. */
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

strata_status cycle_create(Arena *arena, GridCycle *cycle)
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
            level->iterates[1] = arena_values(arena, level->view.a.type, level->view.a.csr.rows);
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

static strata_status apply_to_column(strata_context *context, GridCycle *cycle, Dense b, Dense x)
{
    StepList *list = &cycle->list;
    const GridLevel *finest = cycle->levels;
    const MultigridOps *ops = context->backend->multigrid;
    const Strided result = {x.values, x.row_stride};
    RightSide side = {list->type,       finest->view.a.csr.rows,  cycle->entry_scales,
                      finest->view.log, {b.values, b.row_stride}, {finest->right_side, 1}};
    TRY(ops->weigh_right_side(context, side));
    if (cycle->result == NULL) {
        list->steps[list->count - 1].result = result;
        return take_steps(context, list);
    }
    TRY(take_steps(context, list));
    side.weights = cycle->exit_scales;
    side.b = (Strided){(void *)cycle->result, 1};
    side.weighted = result;
    return ops->weigh_right_side(context, side);
}

strata_status cycle_apply(strata_context *context, GridCycle *cycle, Columns columns)
{
    const Sparse a = cycle->levels[0].view.a;
    for (int32_t j = 0; j < columns.count && a.csr.rows > 0; j++) {
        TRY(apply_to_column(context, cycle, from_column(a.type, columns.in, j),
                            from_column(a.type, columns.out, j)));
    }
    return STRATA_OK;
}
