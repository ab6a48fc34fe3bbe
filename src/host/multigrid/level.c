#include "multigrid/level.h"

#include "common/contract/pattern_ops.h"

strata_status transpose_create(Arena *arena, Sparse source, Transpose *transpose)
{
    transpose->sources = ARENA_ARRAY(arena, int32_t, source.csr.nnz);
    transpose->matrix.type = source.type;
    transpose->matrix.values = arena_values(arena, source.type, source.csr.nnz);
    TRY(arena_status(arena));
    return arena->context->backend->pattern->transpose(arena, source.csr, &transpose->matrix.csr,
                                                       transpose->sources);
}

strata_status transpose_load(strata_context *context, const void *values, Transpose transpose)
{
    const Sparse matrix = transpose.matrix;
    return context->backend->values->gather(context, matrix.type,
                                            (ValueMap){.sources = transpose.sources},
                                            matrix.csr.nnz, values, matrix.values);
}

strata_status level_keep_transpose(Arena *arena, GridLevel *level)
{
    /* The coarsest level is inverted densely, and needs no transpose. */
    level->view.is_unsymmetric = level->view.a.csr.rows > DENSE_ROWS;
    if (!level->view.is_unsymmetric) {
        return STRATA_OK;
    }
    TRY(transpose_create(arena, level->view.a, &level->a_transposed));

    /* Most such matrices have a symmetric pattern, which need not be kept twice. */
    Csr *pattern = &level->a_transposed.matrix.csr;
    bool is_same = false;
    TRY(arena->context->backend->pattern->compare(arena->context, level->view.a.csr, *pattern,
                                                  &is_same));
    if (is_same) {
        arena_free(arena, pattern->offsets);
        arena_free(arena, pattern->columns);
        *pattern = level->view.a.csr;
    }
    return STRATA_OK;
}

strata_status level_create(Arena *arena, GridLevel *level)
{
    Level *view = &level->view;
    view->weights = arena_values(arena, view->a.type, view->a.csr.rows);
    view->scales = arena_values(arena, view->a.type, view->a.csr.rows);
    level->right_side = view->noise;
    level->iterates[0] = view->scales;
    TRY(arena_status(arena));
    return view->is_unsymmetric ? level_keep_transpose(arena, level) : STRATA_OK;
}

Level level_mirrored(const GridLevel *level)
{
    Level mirrored = level->view;
    mirrored.a = level->a_transposed.matrix;
    mirrored.p.values = level->q_values;
    return mirrored;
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
    TRY(level_pass(context, PASS_WEIGH, &level->view, NULL));
    if (!level->view.is_unsymmetric) {
        return STRATA_OK;
    }
    const Level mirrored = level_mirrored(level);
    TRY(transpose_load(context, level->view.a.values, level->a_transposed));
    return level_pass(context, PASS_WEIGH_COLUMN, &mirrored, NULL);
}

strata_status cycle_matrix_create(Arena *arena, Sparse source, strata_type stored, bool is_callers,
                                  Spare *spare, CycleMatrix *copy)
{
    copy->matrix = source;
    if (is_callers || source.type != stored) {
        copy->matrix.type = stored;
        const size_t bytes = value_bytes(stored, source.csr.nnz);
        if (bytes > 0 && bytes <= spare->bytes) {
            spare->bytes -= bytes;
            copy->matrix.values = spare->start + spare->bytes;
        } else {
            copy->matrix.values = arena_bytes(arena, bytes);
        }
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
    return context->backend->multigrid->rescale(context,
                                                (Rescaling){.matrix = source,
                                                            .plan = copy.plan,
                                                            .row_weights = row_weights,
                                                            .column_weights = column_weights,
                                                            .stored_type = copy.matrix.type,
                                                            .stored = copy.matrix.values});
}

/* Only the finest level has a log. */
strata_status level_create_weighted(Arena *arena, GridLevel *level, strata_type stored)
{
    level->weighted.plan = level->a_plan;
    return cycle_matrix_create(arena, level->view.a, stored, level->view.log != NULL, &(Spare){0},
                               &level->weighted);
}

strata_status level_load_weighted(strata_context *context, const GridLevel *level)
{
    return cycle_matrix_load(context, level->view.weights, level->view.a, NULL, level->weighted);
}
