#include "precond/parts.h"

#include "krylov/methods.h"
#include "krylov/workspace.h"
#include "precond/precond.h"
#include "settings/keys.h"
#include "settings/parse.h"
#include "settings/parts.h"

#include <stdio.h>
#include <string.h>

/* An inner solve's defaults. The outer method gains little from one part that is far more exact
 * than the other. */
static const double usual_inner_rtol = 1e-2;
enum { USUAL_INNER_ITERATIONS = 100 };

static Part *part_at(const strata_precond *precond, int index)
{
    return &((Parts *)precond->state)->items[index];
}

/* Passes on a part's failure, with its row as A's. */
static strata_status part_failure(const strata_precond *precond, int index, strata_status status)
{
    if (status == STRATA_OK) {
        return STRATA_OK;
    }
    char cause[1024];
    snprintf(cause, sizeof cause, "%s", strata_error_message());
    int64_t row = strata_error_row();
    const RowName own = row_name(row, part_at(precond, index)->matrix->base);
    const char *named = row >= 0 ? strstr(cause, own.text) : NULL;
    if (row >= 0) {
        TRY(((const Parts *)precond->state)->hooks.find_row(precond, index, &row));
    }
    return FAIL_AT_ROW(status, row, "%s of %s: %.*s%s%s", part_name(index),
                       precond_title(precond->settings.kind),
                       (int)(named != NULL ? (size_t)(named - cause) : strlen(cause)), cause,
                       named != NULL ? row_name(row, precond->base).text : "",
                       named != NULL ? named + strlen(own.text) : "");
}

/* The caller's words for a part, or else `usual`, with what it inherits from the whole. */
static strata_status find_settings(const PrecondSettings *whole, int index, const char *usual,
                                   Settings *settings)
{
    PrecondSettings *own = &settings->precond;
    *settings = settings_default();
    TRY(settings_parse(whole->parts[index].words, settings));
    if (own->kind == AUTO) {
        TRY(precond_settings_parse(usual, own));
        own->store_f32 = whole->store_f32 && precond_has_setting(own->kind, "precond.store_f32");
    }
    if (settings->method != STRATA_METHOD_AUTO &&
        krylov_method((strata_method)settings->method)->needs_symmetry) {
        prefer_symmetric_form(own);
    }
    own->transposed_use |= whole->transposed_use;
    return STRATA_OK;
}

/* An inner solve captures no CUDA graphs, since it cannot know whether the outer solver allows
 * them. */
static strata_status wrap_in_solve(Part *part)
{
    const Settings *settings = &part->settings;
    part->krylov = (Krylov){.context = part->matrix->context,
                            .a = matrix_operator(part->matrix),
                            .without_graphs = true,
                            .longest_restart = (int32_t)settings->restart};
    TRY(workspace_create(&part->krylov));
    TRY(workspace_select(&part->krylov, krylov_method((strata_method)settings->method),
                         (int32_t)settings->restart, &part->precond->inverse));
    part->inner = (InnerSolve){
        &part->krylov, settings->rtol != AUTO ? settings->rtol : usual_inner_rtol,
        settings->max_iterations != AUTO ? settings->max_iterations : USUAL_INNER_ITERATIONS};
    part->inverse = inner_solve_operator(&part->inner);
    return prepare_for_apply(part->precond, part->matrix);
}

static strata_status create(Part *part, const struct ValueStatistics *statistics)
{
    TRY(precond_analyze(part->matrix, &part->settings.precond, statistics, &part->precond));
    TRY(precond_take_first_values(part->precond, part->matrix));
    part->inverse = part->precond->inverse;
    return part->settings.method != STRATA_METHOD_AUTO ? wrap_in_solve(part) : STRATA_OK;
}

strata_status part_create(strata_precond *precond, int index, const char *usual,
                          const struct ValueStatistics *statistics)
{
    Part *part = part_at(precond, index);
    TRY(find_settings(&precond->settings, index, usual, &part->settings));
    TRY(part_failure(precond, index, create(part, statistics)));
    precond->inverse.varies |= part->inverse.varies;
    precond->inverse.is_capturable &= part->inverse.is_capturable;
    return STRATA_OK;
}

strata_status part_apply(const Part *part, strata_op op, Columns columns)
{
    return part->inverse.apply(&part->inverse, op, columns);
}

strata_status parts_create_vectors(strata_precond *precond)
{
    Parts *parts = precond->state;
    parts->room = 1;
    return parts->hooks.grow_vectors(precond, parts->room);
}

strata_status grow_vector(strata_precond *precond, int32_t rows, int32_t room, void **vector)
{
    void *grown =
        arena_values(&precond->arena, precond->type, room > 1 ? basis_stride(rows) * room : rows);
    TRY(arena_status(&precond->arena));
    *vector = grown;
    return STRATA_OK;
}

/* An inner solve takes one column at a time. */
strata_status parts_widen(strata_precond *precond, strata_op op, int32_t columns)
{
    Parts *parts = precond->state;
    if (precond->inverse.varies) {
        return STRATA_OK;
    }
    for (int index = 0; index < PARTS; index++) {
        const Operator *inverse = &parts->items[index].inverse;
        TRY(inverse->widen != NULL ? inverse->widen(inverse, op, columns) : STRATA_OK);
    }
    if (columns > parts->room) {
        TRY(parts->hooks.grow_vectors(precond, room_for_columns(columns)));
        parts->room = room_for_columns(columns);
    }
    return STRATA_OK;
}

strata_status prepare_for_apply(const strata_precond *precond, strata_matrix *matrix)
{
    return precond->settings.transposed_use ? matrix_prepare_transposed(matrix) : STRATA_OK;
}

static strata_status update(strata_precond *precond, const strata_matrix *matrix, bool may_wait)
{
    TRY(((const Parts *)precond->state)->hooks.take_values(precond, matrix));
    for (int index = 0; index < PARTS; index++) {
        const Part *part = part_at(precond, index);
        TRY(part_failure(precond, index, precond_update(part->precond, part->matrix, may_wait)));
    }
    return STRATA_OK;
}

strata_status parts_update(strata_precond *precond, const strata_matrix *matrix)
{
    return update(precond, matrix, false);
}

strata_status parts_update_with_retries(strata_precond *precond, const strata_matrix *matrix)
{
    return update(precond, matrix, true);
}

strata_status parts_check(strata_precond *precond, strata_pivot_report *report)
{
    for (int index = 0; index < PARTS; index++) {
        Part *part = part_at(precond, index);
        strata_pivot_report own = {0};
        const strata_status status = part_failure(
            precond, index, precond_check(part->precond, &own, &part->settings.precond));
        report->replaced_pivots += own.replaced_pivots;
        report->inserted_diagonals += own.inserted_diagonals;
        report->factor_nnz += own.factor_nnz;
        if (status != STRATA_OK) {
            report->failed_row = strata_error_row();
            report->failed_pivot = own.failed_pivot;
            report->failed_pivot_imaginary = own.failed_pivot_imaginary;
            return status;
        }
    }
    return STRATA_OK;
}

/* If a part's full settings are too long to store, it keeps the caller's words, which make the same
 * part. */
void parts_describe(const strata_precond *precond, PrecondSettings *settings)
{
    for (int index = 0; index < PARTS; index++) {
        part_settings_store(&part_at(precond, index)->settings, &settings->parts[index]);
    }
}

void parts_release(strata_precond *precond)
{
    for (int index = 0; index < PARTS; index++) {
        Part *part = part_at(precond, index);
        if (part->krylov.context != NULL) {
            workspace_release(&part->krylov);
        }
        strata_precond_destroy(part->precond);
        strata_matrix_destroy(part->matrix);
    }
}
