#include "multigrid/hierarchy.h"

#include "core/transfer.h"

/* The coarse levels may have this many times A's entries in all, or enough for a dense level. */
static const double coarse_entries_part = 1.49;

static GridLevel *last_level(Hierarchy *hierarchy)
{
    return &hierarchy->levels[hierarchy->count - 1];
}

/* For a Helmholtz problem the hierarchy is that of the complex shifted Laplacian, A + i damping I
 * (Erlangga, Oosterlee and Vuik 2006). */
static strata_status take_values(Hierarchy *hierarchy, const void *values)
{
    strata_context *context = hierarchy->arena->context;
    Level *view = &hierarchy->levels[0].view;
    if (hierarchy->damped_values == NULL) {
        view->a.values = (void *)values;
        return STRATA_OK;
    }
    view->a.values = hierarchy->damped_values;
    TRY(device_copy(context, view->a.values, values, value_bytes(view->a.type, view->a.csr.nnz)));
    return level_pass(context, PASS_DAMP, view,
                      &(Coarsening){.damping = hierarchy->method.damping});
}

strata_status hierarchy_begin(Hierarchy *hierarchy, Arena *arena, const strata_matrix *matrix,
                              MultigridMethod method, PivotLog *log)
{
    const Sparse a = sparse_of(matrix);
    hierarchy->arena = arena;
    hierarchy->method = method;
    hierarchy->count = 1;
    hierarchy->levels[0] =
        (GridLevel){.view = {.a = a, .noise = arena_values(arena, a.type, a.csr.rows), .log = log},
                    .a_plan = matrix->pattern->spmv_plan,
                    .block_size = method.rule.block_size};
    hierarchy->damped_values = method.damping != 0 ? arena_values(arena, a.type, a.csr.nnz) : NULL;
    TRY(level_create(arena, hierarchy->levels));
    return take_values(hierarchy, a.values);
}

static bool is_small_enough(Hierarchy *hierarchy)
{
    return last_level(hierarchy)->view.a.csr.rows <= hierarchy->method.coarsest->most_rows;
}

strata_status hierarchy_balance(Hierarchy *hierarchy)
{
    Arena *arena = hierarchy->arena;
    GridLevel *finest = hierarchy->levels;
    if (is_small_enough(hierarchy)) {
        return STRATA_OK;
    }
    if (!hierarchy->method.rule.is_symmetric) {
        TRY(level_keep_transpose(arena, finest));
        TRY(level_weigh(arena->context, finest));
    }
    TRY(balance_choose(arena, finest, &hierarchy->balance));
    TRY(balance_apply(arena->context, &hierarchy->balance, finest));
    return hierarchy->balance.values != NULL ? level_weigh(arena->context, finest) : STRATA_OK;
}

strata_status hierarchy_coarsen(Hierarchy *hierarchy)
{
    Arena *arena = hierarchy->arena;
    const Coarsener *coarsener = hierarchy->method.coarsener;
    const CoarseningRule *rule = &hierarchy->method.rule;
    if (!is_small_enough(hierarchy)) {
        TRY(coarsener->begin(arena, rule, hierarchy->levels));
    }
    int64_t budget = (int64_t)fmax(coarse_entries_part * hierarchy->levels[0].view.a.csr.nnz,
                                   DENSE_ROWS * DENSE_ROWS);
    while (!is_small_enough(hierarchy) && hierarchy->count < STRATA_MULTIGRID_MAX_LEVELS) {
        GridLevel *coarse = last_level(hierarchy) + 1;
        TRY(coarsener->coarsen(arena, rule, last_level(hierarchy), budget, coarse));
        if (coarse->view.a.csr.rows == 0) {
            break;
        }
        hierarchy->count++;
        budget -= coarse->view.a.csr.nnz;
        TRY(level_create(arena, coarse));
        TRY(level_weigh(arena->context, coarse));
    }
    return STRATA_OK;
}

static strata_status create_smoothers(Hierarchy *hierarchy)
{
    for (int32_t k = 0; k < hierarchy->count - is_small_enough(hierarchy); k++) {
        const Smoother *smoother = smoother_of(&hierarchy->method, k);
        if (smoother->create != NULL) {
            TRY(smoother->create(smoother, hierarchy->arena, &hierarchy->levels[k]));
        }
    }
    return STRATA_OK;
}

strata_status hierarchy_finish(Hierarchy *hierarchy)
{
    Arena *arena = hierarchy->arena;
    const MultigridMethod *method = &hierarchy->method;
    for (int32_t k = 0; k + 1 < hierarchy->count; k++) {
        TRY(method->coarsener->create_copies(arena, &hierarchy->levels[k], method->stored,
                                             last_gain(smoother_of(method, k))));
    }
    const Balance *balance = &hierarchy->balance;
    hierarchy->cycle = (GridCycle){
        .method = method,
        .coarsest = is_small_enough(hierarchy) ? method->coarsest : method->fallback,
        .levels = hierarchy->levels,
        .count = hierarchy->count,
        .entry_scales = balance->values != NULL ? (Weights){.diagonal = balance->entry_weights}
                                                : level_weights(hierarchy->levels),
        .exit_scales.diagonal = balance->right_half_powers > 0 ? balance->right : NULL};
    TRY(hierarchy->cycle.coarsest->create(arena, last_level(hierarchy), method->stored));
    TRY(create_smoothers(hierarchy));
    return cycle_create(arena, &hierarchy->cycle);
}

strata_status hierarchy_prepare_transposed(Hierarchy *hierarchy)
{
    Arena added = {.context = hierarchy->arena->context};
    TransposedCycle transposed;
    TRY(context_allow_late_transpose(added.context, hierarchy->update_was_captured));
    TRY(arena_keep(hierarchy->arena, &added,
                   transposed_cycle_create(&added, &hierarchy->cycle, &transposed)));
    hierarchy->transposed = transposed;
    return STRATA_OK;
}

strata_status hierarchy_load(const Hierarchy *hierarchy)
{
    strata_context *context = hierarchy->arena->context;
    const GridLevel *last = &hierarchy->levels[hierarchy->count - 1];
    for (int32_t k = 0; k < hierarchy->count; k++) {
        if (hierarchy->levels[k].smoothing_inverse != NULL) {
            TRY(smoother_of(&hierarchy->method, k)->load(&hierarchy->levels[k]));
        }
    }
    for (const GridLevel *level = hierarchy->levels; level < last; level++) {
        TRY(hierarchy->method.coarsener->load_copies(context, level));
    }
    TRY(hierarchy->cycle.coarsest->load(context, last));
    TRY(balance_load(context, &hierarchy->balance, hierarchy->levels));
    return transposed_cycle_load(context, &hierarchy->transposed);
}

strata_status hierarchy_update(Hierarchy *hierarchy, const void *values)
{
    strata_context *context = hierarchy->arena->context;
    hierarchy->update_was_captured |= context_is_capturing(context);
    TRY(take_values(hierarchy, values));
    TRY(balance_apply(context, &hierarchy->balance, hierarchy->levels));
    for (const GridLevel *level = hierarchy->levels; level < last_level(hierarchy); level++) {
        TRY(level_weigh(context, level));
        TRY(hierarchy->method.coarsener->update(context, level));
    }
    TRY(level_weigh(context, last_level(hierarchy)));
    return hierarchy_load(hierarchy);
}

static strata_status find_cycle(Hierarchy *hierarchy, strata_op op, GridCycle **cycle)
{
    *cycle = op == STRATA_PLAIN ? &hierarchy->cycle : &hierarchy->transposed.cycle;
    if ((*cycle)->count > 0) {
        return STRATA_OK;
    }
    TRY(hierarchy_prepare_transposed(hierarchy));
    return transposed_cycle_load(hierarchy->arena->context, &hierarchy->transposed);
}

strata_status hierarchy_widen(Hierarchy *hierarchy, strata_op op, int32_t columns)
{
    GridCycle *cycle = NULL;
    TRY(find_cycle(hierarchy, op, &cycle));
    return cycle_widen(hierarchy->arena, cycle, columns);
}

strata_status hierarchy_apply(Hierarchy *hierarchy, strata_op op, Columns columns)
{
    GridCycle *cycle = NULL;
    TRY(find_cycle(hierarchy, op, &cycle));
    return cycle_apply(hierarchy->arena->context, cycle, columns);
}
