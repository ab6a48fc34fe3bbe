#include "multigrid/hierarchy.h"

#include "multigrid/galerkin.h"

/* The coarse levels may have this many times A's entries in all, or enough for a dense level. */
static const double coarse_entries_part = 1.49;

/* Besides the smoothers: the residual, the restriction and the prolongation. */
enum { TRANSFER_STEPS = 3 };

static GridLevel *last_level(Hierarchy *hierarchy)
{
    return &hierarchy->levels[hierarchy->count - 1];
}

static const Smoother *smoother_of(const Hierarchy *hierarchy, int32_t level)
{
    return level == 0 ? &hierarchy->method.finest_smoother : &hierarchy->method.coarse_smoother;
}

strata_status hierarchy_begin(Hierarchy *hierarchy, Arena *arena, const strata_matrix *matrix,
                              MultigridMethod method, PivotLog *log)
{
    const Sparse a = sparse_of(matrix);
    hierarchy->arena = arena;
    hierarchy->method = method;
    hierarchy->count = 1;
    const Level finest = {.a = a, .noise = arena_values(arena, a.type, a.csr.rows), .log = log};
    TRY(level_create(arena, finest, hierarchy->levels));
    hierarchy->levels[0].weighted.plan = matrix->pattern->spmv_plan;
    return STRATA_OK;
}

static bool is_small_enough(Hierarchy *hierarchy)
{
    return last_level(hierarchy)->view.a.csr.rows <= hierarchy->method.coarsest->most_rows;
}

strata_status hierarchy_coarsen(Hierarchy *hierarchy)
{
    Arena *arena = hierarchy->arena;
    const Coarsener *coarsener = hierarchy->method.coarsener;
    TRY(coarsener->begin(arena, hierarchy->levels, hierarchy->method.block_size));
    int64_t budget = (int64_t)fmax(coarse_entries_part * hierarchy->levels[0].view.a.csr.nnz,
                                   DENSE_ROWS * DENSE_ROWS);
    while (!is_small_enough(hierarchy) && hierarchy->count < STRATA_MULTIGRID_MAX_LEVELS) {
        Level coarse;
        TRY(coarsener->coarsen(arena, last_level(hierarchy), budget, &coarse));
        if (coarse.a.csr.rows == 0) {
            break;
        }
        budget -= coarse.a.csr.nnz;
        TRY(level_create(arena, coarse, &hierarchy->levels[hierarchy->count++]));
        TRY(level_weigh(arena->context, last_level(hierarchy)));
    }
    return STRATA_OK;
}

/* Smooths, and gives the next level its right side. */
static Multiple go_down(Hierarchy *hierarchy, int32_t k)
{
    const GridLevel *level = &hierarchy->levels[k];
    const Smoother *smoother = smoother_of(hierarchy, k);
    const Multiple x = smoother->smooth(smoother, &hierarchy->cycle, level, (Multiple){0});
    const void *residual = append_residual(&hierarchy->cycle, level, 1, x)->result.values;
    append_product(&hierarchy->cycle, level[1].right_side, 1, level->restrictor, whole(residual));
    return x;
}

/* Corrects x by the next level's solution, and smooths as on the way down. */
static Multiple go_up(Hierarchy *hierarchy, int32_t k, Multiple x, Multiple correction)
{
    const GridLevel *level = &hierarchy->levels[k];
    const Smoother *smoother = smoother_of(hierarchy, k);
    add_multiple(
        append_product(&hierarchy->cycle, level->iterates[0], 1, level->prolongator, correction), 1,
        x);
    return smoother->smooth(smoother, &hierarchy->cycle, level, whole(level->iterates[0]));
}

static void write_v_cycle(Hierarchy *hierarchy)
{
    Multiple smoothed[STRATA_MULTIGRID_MAX_LEVELS];
    int32_t k = 0;
    for (; k + 1 < hierarchy->count; k++) {
        smoothed[k] = go_down(hierarchy, k);
    }
    Multiple x = hierarchy->coarsest->solve(&hierarchy->cycle, &hierarchy->levels[k],
                                            smoother_of(hierarchy, k));
    while (k-- > 0) {
        x = go_up(hierarchy, k, smoothed[k], x);
    }
}

/* The last step writes the caller's x, so one iteration on the finest level needs one iterate. */
static strata_status allocate_cycle(Hierarchy *hierarchy)
{
    size_t steps = 0;
    for (int32_t k = 0; k < hierarchy->count; k++) {
        const Sparse a = hierarchy->levels[k].view.a;
        const int32_t iterations = smoother_of(hierarchy, k)->iterations;
        steps += 2 * (size_t)iterations + TRANSFER_STEPS;
        if (k > 0 || iterations > 1) {
            hierarchy->levels[k].iterates[1] = arena_values(hierarchy->arena, a.type, a.csr.rows);
        }
    }
    hierarchy->cycle = (StepList){.type = hierarchy->levels[0].view.a.type,
                                  .steps = arena_host(hierarchy->arena, sizeof(CycleStep) * steps)};
    return arena_status(hierarchy->arena);
}

strata_status hierarchy_finish(Hierarchy *hierarchy)
{
    Arena *arena = hierarchy->arena;
    const MultigridMethod *method = &hierarchy->method;
    for (GridLevel *level = hierarchy->levels; level < last_level(hierarchy); level++) {
        TRY(level_create_weighted(arena, level, method->stored));
        TRY(cycle_matrix_create(arena, level->view.p, method->stored, false, &level->prolongator));
        TRY(cycle_matrix_create(arena, level->r, method->stored, false, &level->restrictor));
    }
    hierarchy->coarsest = is_small_enough(hierarchy) ? method->coarsest : method->fallback;
    TRY(hierarchy->coarsest->create(arena, last_level(hierarchy), method->stored));
    TRY(allocate_cycle(hierarchy));
    write_v_cycle(hierarchy);
    return STRATA_OK;
}

strata_status hierarchy_load(const Hierarchy *hierarchy)
{
    strata_context *context = hierarchy->arena->context;
    const GridLevel *last = &hierarchy->levels[hierarchy->count - 1];
    for (const GridLevel *level = hierarchy->levels; level < last; level++) {
        TRY(level_load_weighted(context, level));
        TRY(cycle_matrix_load(context, NULL, level->view.p, NULL, level->prolongator));
        TRY(cycle_matrix_load(context, level[1].view.weights, level->r, level->view.weights,
                              level->restrictor));
    }
    return hierarchy->coarsest->load(context, last);
}

strata_status hierarchy_update(Hierarchy *hierarchy, const void *values)
{
    strata_context *context = hierarchy->arena->context;
    hierarchy->levels[0].view.a.values = (void *)values;
    for (const GridLevel *level = hierarchy->levels; level < last_level(hierarchy); level++) {
        TRY(level_weigh(context, level));
        TRY(hierarchy->method.coarsener->interpolate(context, level));
        TRY(galerkin_update(context, level));
    }
    TRY(level_weigh(context, last_level(hierarchy)));
    return hierarchy_load(hierarchy);
}

strata_status hierarchy_apply(Hierarchy *hierarchy, Columns columns)
{
    strata_context *context = hierarchy->arena->context;
    const MultigridOps *ops = context->backend->multigrid;
    const Level *finest = &hierarchy->levels[0].view;
    const StepList *cycle = &hierarchy->cycle;
    for (int32_t j = 0; j < columns.count && finest->a.csr.rows > 0; j++) {
        const Dense b = from_column(cycle->type, columns.in, j);
        const Dense x = from_column(cycle->type, columns.out, j);
        TRY(ops->weigh_right_side(context, (RightSide){cycle->type,
                                                       finest->a.csr.rows,
                                                       finest->weights,
                                                       finest->log,
                                                       {b.values, b.row_stride},
                                                       hierarchy->levels[0].right_side}));
        cycle->steps[cycle->count - 1].result = (Strided){x.values, x.row_stride};
        TRY(ops->take_steps(context, cycle->steps, cycle->count));
    }
    return STRATA_OK;
}
