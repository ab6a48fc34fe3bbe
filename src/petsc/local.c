#include "local.h"

PetscErrorCode pivot_note(Pivot *pivot, strata_status status)
{
    PetscFunctionBegin;
    pivot->is_bad = status == STRATA_ERROR_PIVOT;
    if (pivot->is_bad) {
        pivot->row = strata_error_row();
        PetscCall(PetscStrncpy(pivot->message, strata_error_message(), sizeof pivot->message));
    } else {
        STRATA_CALL(status);
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

void local_drop_analysis(Local *local)
{
    strata_precond_destroy(local->precond);
    local->precond = NULL;
}

void local_release(Local *local)
{
    local_drop_analysis(local);
    block_release(&local->block);
}

static strata_status analyze(Local *local, LocalRequest request)
{
    const NearNull *near_null = request.near_null;
    strata_matrix *matrix = local->block.matrix;
    local->analyses++;
    if (near_null != NULL && near_null->rows > 0) {
        const strata_status status =
            strata_matrix_set_near_null(matrix, STRATA_HOST, STRATA_COLUMN_MAJOR, near_null->rows,
                                        near_null->count, near_null->vectors);
        if (status != STRATA_OK) {
            return status;
        }
    }
    return strata_precond_create_from_settings(matrix, request.settings, &local->precond);
}

PetscErrorCode local_set_up(Local *local, Mat aij, LocalRequest request)
{
    bool is_new = false;
    PetscFunctionBegin;
    const PetscErrorCode updated = block_update(&local->block, aij, request.place, &is_new);
    if (is_new) {
        local_drop_analysis(local);
    }
    PetscCall(updated);
    local->updates++;
    const strata_status status = local->precond != NULL
                                     ? strata_precond_update(local->precond, local->block.matrix)
                                     : analyze(local, request);
    PetscCall(pivot_note(&local->pivot, status));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static strata_status apply(void *precond, strata_op op, Columns columns)
{
    return strata_precond_apply_block(precond, op, STRATA_COLUMN_MAJOR, columns.width, columns.b,
                                      columns.ldb, columns.x, columns.ldx);
}

Inverse local_inverse(const Local *local, strata_op op)
{
    return (Inverse){apply, local->precond, op};
}

static PetscErrorCode view_precond(strata_precond *precond, PetscViewer viewer)
{
    strata_pivot_report pivots = {.size = sizeof pivots};
    strata_multigrid_info levels = {.size = sizeof levels};
    PetscFunctionBegin;
    STRATA_CALL(strata_precond_check(precond, &pivots));
    PetscCall(PetscViewerASCIIPrintf(viewer, "  settings: %s\n", pivots.settings));
    if (pivots.factor_nnz > 0) {
        PetscCall(PetscViewerASCIIPrintf(
            viewer, "  factors: %lld entries, relative shift %g, %lld pivots replaced\n",
            (long long)pivots.factor_nnz, pivots.relative_shift,
            (long long)pivots.replaced_pivots));
    }
    if (strata_multigrid_get_info(precond, &levels) == STRATA_OK) {
        PetscCall(PetscViewerASCIIPrintf(viewer, "  levels: %d, operator complexity %g\n",
                                         (int)levels.levels, levels.operator_complexity));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode local_view(const Local *local, PetscViewer viewer)
{
    const Block *block = &local->block;
    PetscFunctionBegin;
    if (block->matrix == NULL) {
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    PetscCall(PetscViewerASCIIPrintf(
        viewer, "  first block: %lld rows, %lld entries, on %s, values %s\n",
        (long long)block->origin.rows, (long long)block->origin.nnz, block->info.device_name,
        block->origin.device_values != NULL ? "borrowed on the device" : "copied from the host"));
    PetscCall(PetscViewerASCIIPrintf(viewer, "  analyses: %lld, numeric phases: %lld\n",
                                     local->analyses, local->updates));
    if (local->pivot.is_bad) {
        PetscCall(PetscViewerASCIIPrintf(viewer, "  bad pivot in row %lld of the block\n",
                                         (long long)local->pivot.row));
    } else if (local->precond != NULL) {
        PetscCall(view_precond(local->precond, viewer));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}
