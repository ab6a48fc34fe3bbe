#include "multigrid/level.h"

strata_status level_create(Arena *arena, Level view, GridLevel *level)
{
    view.weights = arena_values(arena, view.a.type, view.a.csr.rows);
    view.scales = arena_values(arena, view.a.type, view.a.csr.rows);
    *level = (GridLevel){.view = view, .right_side = view.noise, .iterates = {view.scales}};
    return arena_status(arena);
}

strata_status level_pass(strata_context *context, RowPass pass, const Level *view,
                         const Coarsening *coarsening)
{
    const RowWork work = {*view, coarsening != NULL ? *coarsening : (Coarsening){0}};
    return context->backend->multigrid->pass(context, pass, &work);
}

strata_status level_weigh(strata_context *context, const GridLevel *level)
{
    TRY(level_pass(context, PASS_DIAGONAL, &level->view, NULL));
    return level_pass(context, PASS_WEIGH, &level->view, NULL);
}

strata_status cycle_matrix_create(Arena *arena, Sparse source, strata_type stored, bool is_callers,
                                  CycleMatrix *copy)
{
    copy->matrix = source;
    if (is_callers || source.type != stored) {
        copy->matrix.type = stored;
        copy->matrix.values = arena_values(arena, stored, source.csr.nnz);
        TRY(arena_status(arena));
    }
    return copy->plan != NULL
               ? STRATA_OK
               : arena->context->backend->values->plan_spmv(arena, source.csr, &copy->plan);
}

strata_status cycle_matrix_load(strata_context *context, const void *row_weights, Sparse source,
                                const void *column_weights, CycleMatrix copy)
{
    if (row_weights == NULL && copy.matrix.values == source.values) {
        return STRATA_OK;
    }
    return context->backend->multigrid->rescale(
        context, (Rescaling){source, copy.plan, row_weights, column_weights, copy.matrix.type,
                             copy.matrix.values});
}

/* Only the finest level has a log. */
strata_status level_create_weighted(Arena *arena, GridLevel *level, strata_type stored)
{
    return cycle_matrix_create(arena, level->view.a, stored, level->view.log != NULL,
                               &level->weighted);
}

strata_status level_load_weighted(strata_context *context, const GridLevel *level)
{
    return cycle_matrix_load(context, level->view.weights, level->view.a, NULL, level->weighted);
}
