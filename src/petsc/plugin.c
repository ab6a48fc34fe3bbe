/* The PETSc preconditioner "strata". On a parallel matrix it is block Jacobi, a block to a rank. */
#include "block.h"
#include "settings.h"

#include <petsc/private/pcimpl.h>

/* PETSc looks for this name in libstrata_petsc.so. */
PETSC_EXTERN PetscErrorCode PetscDLLibraryRegister_strata_petsc(void);

typedef struct {
    Settings settings;
    Block block;
    strata_precond *precond;
    int64_t failed_row; /* Of the latest set-up, or -1. */
    long long analyses;
    long long updates;
} Plugin;

static void drop_precond(Plugin *plugin)
{
    strata_precond_destroy(plugin->precond);
    plugin->precond = NULL;
}

static PetscErrorCode reset(PC pc)
{
    Plugin *plugin = pc->data;
    PetscFunctionBegin;
    drop_precond(plugin);
    block_release(&plugin->block);
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode destroy(PC pc)
{
    PetscFunctionBegin;
    PetscCall(reset(pc));
    PetscCall(PetscFree(pc->data));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode set_from_options(PC pc, OptionItems items)
{
    Plugin *plugin = pc->data;
    bool changed = false;
    PetscFunctionBegin;
    PetscCall(settings_read(items, &plugin->settings, &changed));
    if (changed) {
        PetscCall(reset(pc));
        pc->setupcalled = PETSC_FALSE;
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

static strata_status refactor(Plugin *plugin, PetscInt block_size)
{
    plugin->updates++;
    if (plugin->precond != NULL) {
        return strata_precond_update(plugin->precond, plugin->block.matrix);
    }
    JoinedSettings joined;
    settings_join(&plugin->settings, block_size, &joined);
    plugin->analyses++;
    return strata_precond_create_from_settings(plugin->block.matrix, joined.text, &plugin->precond);
}

/* A bad pivot is a reason and not an error, so that a caller can try a shorter step. Every rank
 * learns of it, and a good set-up clears it, which PETSc would not. */
static PetscErrorCode report(PC pc, strata_status status)
{
    int failed = status == STRATA_ERROR_PIVOT;
    PetscFunctionBegin;
    if (failed) {
        PetscCheck(!pc->erroriffailure, PETSC_COMM_SELF, PETSC_ERR_MAT_LU_ZRPVT, "Strata: %s",
                   strata_error_message());
        PetscCall(PetscInfo(pc, "Strata: %s\n", strata_error_message()));
    } else {
        STRATA_CALL(status);
    }
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &failed, 1, MPI_INT, MPI_MAX,
                               PetscObjectComm((PetscObject)pc)));
    pc->failedreason = failed ? PC_FACTOR_NUMERIC_ZEROPIVOT : PC_NOERROR;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode set_up(PC pc)
{
    Plugin *plugin = pc->data;
    const strata_context_options place = settings_place(&plugin->settings);
    bool is_new = false;
    PetscInt block_size = 1;
    PetscFunctionBegin;
    const PetscErrorCode updated = block_update(&plugin->block, pc->pmat, place, &is_new);
    if (is_new) {
        drop_precond(plugin);
    }
    PetscCall(updated);
    PetscCall(MatGetBlockSize(pc->pmat, &block_size));
    const strata_status status = refactor(plugin, block_size);
    plugin->failed_row = status == STRATA_ERROR_PIVOT ? strata_error_row() : -1;
    PetscCall(report(pc, status));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode apply_op(PC pc, strata_op op, Vec b, Vec x)
{
    Plugin *plugin = pc->data;
    PetscScalar *values = NULL;
    PetscFunctionBegin;
    if (plugin->failed_row < 0) {
        PetscCall(block_apply(&plugin->block, plugin->precond, op, b, x));
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    /* The Krylov method looks for a reason once it meets a norm that is not finite. */
    PetscCall(VecGetArrayWrite(x, &values));
    for (int64_t row = 0; row < plugin->block.origin.rows; row++) {
        values[row] = NAN;
    }
    PetscCall(VecRestoreArrayWrite(x, &values));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode apply(PC pc, Vec b, Vec x)
{
    return apply_op(pc, STRATA_PLAIN, b, x);
}

static PetscErrorCode apply_transposed(PC pc, Vec b, Vec x)
{
    return apply_op(pc, STRATA_TRANSPOSED, b, x);
}

static PetscErrorCode view_precond(const Plugin *plugin, PetscViewer viewer)
{
    strata_pivot_report pivots = {.size = sizeof pivots};
    strata_multigrid_info levels = {.size = sizeof levels};
    PetscFunctionBegin;
    STRATA_CALL(strata_precond_check(plugin->precond, &pivots));
    PetscCall(PetscViewerASCIIPrintf(viewer, "  settings: %s\n", pivots.settings));
    if (pivots.factor_nnz > 0) {
        PetscCall(PetscViewerASCIIPrintf(
            viewer, "  factors: %lld entries, relative shift %g, %lld pivots replaced\n",
            (long long)pivots.factor_nnz, pivots.relative_shift,
            (long long)pivots.replaced_pivots));
    }
    if (strata_multigrid_get_info(plugin->precond, &levels) == STRATA_OK) {
        PetscCall(PetscViewerASCIIPrintf(viewer, "  levels: %d, operator complexity %g\n",
                                         (int)levels.levels, levels.operator_complexity));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode view_block(const Plugin *plugin, PetscViewer viewer)
{
    const Block *block = &plugin->block;
    PetscFunctionBegin;
    PetscCall(PetscViewerASCIIPrintf(
        viewer, "  first block: %lld rows, %lld entries, on %s, values %s\n",
        (long long)block->origin.rows, (long long)block->origin.nnz, block->info.device_name,
        block->origin.device_values != NULL ? "borrowed on the device" : "copied from the host"));
    PetscCall(PetscViewerASCIIPrintf(viewer, "  analyses: %lld, numeric phases: %lld\n",
                                     plugin->analyses, plugin->updates));
    if (plugin->failed_row >= 0) {
        PetscCall(PetscViewerASCIIPrintf(viewer, "  bad pivot in row %lld of the block\n",
                                         (long long)plugin->failed_row));
    } else if (plugin->precond != NULL) {
        PetscCall(view_precond(plugin, viewer));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode view(PC pc, PetscViewer viewer)
{
    const Plugin *plugin = pc->data;
    PetscBool is_text = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscObjectTypeCompare((PetscObject)viewer, PETSCVIEWERASCII, &is_text));
    if (is_text) {
        PetscCall(PetscViewerASCIIPrintf(viewer, "  Strata %s\n", strata_version()));
        PetscCall(settings_view(&plugin->settings, viewer));
    }
    if (is_text && plugin->block.matrix != NULL) {
        PetscCall(view_block(plugin, viewer));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode create(PC pc)
{
    Plugin *plugin = NULL;
    PetscFunctionBegin;
    PetscCall(PetscNew(&plugin));
    plugin->settings = settings_default();
    pc->data = plugin;
    pc->ops->setfromoptions = set_from_options;
    pc->ops->setup = set_up;
    pc->ops->apply = apply;
    pc->ops->applytranspose = apply_transposed;
    pc->ops->view = view;
    pc->ops->reset = reset;
    pc->ops->destroy = destroy;
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode PetscDLLibraryRegister_strata_petsc(void)
{
    PetscInt major = 0;
    PetscInt minor = 0;
    PetscFunctionBegin;
    /* The private struct behind a PC changes between releases. */
    PetscCall(PetscGetVersionNumber(&major, &minor, NULL, NULL));
    PetscCheck(major == PETSC_VERSION_MAJOR && minor == PETSC_VERSION_MINOR, PETSC_COMM_SELF,
               PETSC_ERR_LIB, "Strata's plug-in was built for PETSc %d.%d, but this is %d.%d",
               PETSC_VERSION_MAJOR, PETSC_VERSION_MINOR, (int)major, (int)minor);
    PetscCall(PCRegister("strata", create));
    PetscFunctionReturn(PETSC_SUCCESS);
}
