/* The PETSc preconditioner "strata". On a parallel matrix, multigrid spans the ranks, and any other
 * kind is block Jacobi with a block to a rank. */
#include "aij.h"
#include "drift.h"
#include "halves.h"
#include "hierarchy.h"
#include "register.h"

#include <petsc/private/pcimpl.h>

typedef struct {
    Settings settings;
    SettingsText text; /* Of the latest set-up. */
    Vec coordinates;
    Conversion conversion;
    Drift drift;
    Hierarchy hierarchy;
    Local local; /* For this rank's block, or for the hierarchy's last level. */
    Halves halves;
    bool has_failed; /* A pivot was bad, on any rank. */
} Plugin;

static PetscErrorCode drop_set_up(Plugin *plugin)
{
    PetscFunctionBegin;
    PetscCall(halves_release(&plugin->halves));
    PetscCall(hierarchy_release(&plugin->hierarchy));
    local_release(&plugin->local);
    PetscCall(drift_release(&plugin->drift));
    PetscCall(MatDestroy(&plugin->conversion.copy));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode reset(PC pc)
{
    Plugin *plugin = pc->data;
    PetscFunctionBegin;
    PetscCall(drop_set_up(plugin));
    PetscCall(VecDestroy(&plugin->coordinates));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode destroy(PC pc)
{
    PetscFunctionBegin;
    PetscCall(reset(pc));
    PetscCall(PetscObjectComposeFunction((PetscObject)pc, "PCSetCoordinates_C", NULL));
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
        PetscCall(drop_set_up(plugin));
        pc->setupcalled = PETSC_FALSE;
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode set_coordinates(PC pc, PetscInt dimensions, PetscInt count, PetscReal *values)
{
    Plugin *plugin = pc->data;
    PetscFunctionBegin;
    PetscCall(coordinates_keep(pc, dimensions, count, values, &plugin->coordinates));
    PetscCall(drift_release(&plugin->drift));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode set_up_block(PC pc, Mat aij, const NearNull *near_null)
{
    Plugin *plugin = pc->data;
    const LocalRequest request = {plugin->text.words, settings_place(&plugin->settings), near_null};
    return fail_together(COMM_OF(pc), local_set_up(&plugin->local, aij, request));
}

/* As in PETSc, an incomplete factorization goes by blocks if the matrix is stored so. */
static PetscErrorCode set_up_without_levels(PC pc, Mat aij)
{
    Plugin *plugin = pc->data;
    PetscInt block_size = 1;
    PetscFunctionBegin;
    PetscCall(MatGetBlockSize(pc->pmat, &block_size));
    if (aij != pc->pmat && block_size > 1 && !settings_say(&plugin->text, "precond=jacobi")) {
        settings_add_default(&plugin->text, "precond.unknowns_per_node", block_size);
    }
    PetscCall(set_up_block(pc, aij, NULL));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode choose_levels(PC pc, HierarchyRequest request, NearNull *near_null)
{
    Plugin *plugin = pc->data;
    SettingsText *text = &plugin->text;
    PetscInt ranks = 0;
    PetscFunctionBegin;
    PetscCall(near_null_find(pc->pmat, plugin->coordinates, near_null));
    if (near_null->block_size > 1) {
        settings_add_default(text, "precond.unknowns_per_node", near_null->block_size);
    }
    near_null->block_size = (PetscInt)settings_number(text, "precond.unknowns_per_node", 1);
    PetscCall(count_active_ranks(request.a, &ranks));
    if (ranks > 1 && settings_say(text, "precond=amg")) {
        PetscCall(hierarchy_create(&plugin->hierarchy, request, near_null));
    } else {
        PetscCall(hierarchy_release(&plugin->hierarchy));
        local_drop_analysis(&plugin->local);
        PetscCall(set_up_block(pc, request.a, near_null));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode set_up_with_levels(PC pc, Mat aij)
{
    Plugin *plugin = pc->data;
    const HierarchyRequest request = {pc, aij, &plugin->settings, &plugin->text, &plugin->local};
    NearNull near_null = {0};
    bool has_drifted = false;
    PetscFunctionBegin;
    PetscCall(drift_check(&plugin->drift, aij, &has_drifted));
    if (has_drifted || plugin->has_failed) {
        const PetscErrorCode result = choose_levels(pc, request, &near_null);
        PetscCall(PetscFree(near_null.vectors));
        plugin->has_failed = true; /* Until the set-up has been judged. */
        PetscCall(result);
    } else if (plugin->hierarchy.count > 0) {
        PetscCall(hierarchy_update(&plugin->hierarchy, request));
    } else {
        PetscCall(set_up_block(pc, aij, NULL));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* A bad pivot is a reason and not an error, so that a caller can try a shorter step. Every rank
 * learns of it, and a good set-up clears it, which PETSc would not. */
static PetscErrorCode judge(PC pc)
{
    Plugin *plugin = pc->data;
    const Pivot *pivot = &plugin->local.pivot;
    PetscFunctionBegin;
    plugin->has_failed = pivot->is_bad;
    PetscCall(on_any_rank(COMM_OF(pc), &plugin->has_failed));
    pc->failedreason = plugin->has_failed ? PC_FACTOR_NUMERIC_ZEROPIVOT : PC_NOERROR;
    if (plugin->has_failed) {
        const char *cause = pivot->is_bad ? pivot->message : "another rank has a bad pivot";
        PetscCheck(!pc->erroriffailure, PETSC_COMM_SELF, PETSC_ERR_MAT_LU_ZRPVT, "Strata: %s",
                   cause);
        PetscCall(PetscInfo(pc, "Strata: %s\n", cause));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode set_up(PC pc)
{
    Plugin *plugin = pc->data;
    const SettingsText *text = &plugin->text;
    Mat aij = NULL;
    PetscFunctionBegin;
    PetscCall(halves_release(&plugin->halves));
    PetscCall(as_aij(&plugin->conversion, pc->pmat, &aij));
    PetscCall(settings_join(&plugin->settings, &plugin->text));
    const bool has_levels = settings_say(text, "precond=amg") ||
                            settings_say(text, "precond=schur") ||
                            settings_say(text, "precond=cpr");
    PetscCall(has_levels ? set_up_with_levels(pc, aij) : set_up_without_levels(pc, aij));
    PetscCall(judge(pc));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode apply_op(PC pc, strata_op op, Vec b, Vec x)
{
    Plugin *plugin = pc->data;
    PC cycle = plugin->hierarchy.cycle;
    if (plugin->has_failed) {
        /* The Krylov method then stops, on a norm that is not finite. */
        return VecSet(x, (PetscReal)NAN);
    }
    if (cycle != NULL) {
        return op == STRATA_PLAIN ? PCApply(cycle, b, x) : PCApplyTranspose(cycle, b, x);
    }
    return block_apply(&plugin->local.block, local_inverse(&plugin->local, op), b, x);
}

static PetscErrorCode apply(PC pc, Vec b, Vec x)
{
    return apply_op(pc, STRATA_PLAIN, b, x);
}

static PetscErrorCode apply_transposed(PC pc, Vec b, Vec x)
{
    return apply_op(pc, STRATA_TRANSPOSED, b, x);
}

/* The columns are copied, since those of a host block are not vectors of a device matrix. */
static PetscErrorCode apply_by_columns(PC pc, Mat b, Mat x)
{
    PetscInt width = 0;
    Vec in = NULL;
    Vec out = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetSize(b, NULL, &width));
    PetscCall(MatCreateVecs(pc->pmat, &out, &in));
    for (PetscInt j = 0; j < width; j++) {
        Vec column = NULL;
        PetscCall(MatDenseGetColumnVecRead(b, j, &column));
        PetscCall(VecCopy(column, in));
        PetscCall(MatDenseRestoreColumnVecRead(b, j, &column));
        PetscCall(apply(pc, in, out));
        PetscCall(MatDenseGetColumnVecWrite(x, j, &column));
        PetscCall(VecCopy(out, column));
        PetscCall(MatDenseRestoreColumnVecWrite(x, j, &column));
    }
    PetscCall(VecDestroy(&in));
    PetscCall(VecDestroy(&out));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode apply_dense(PC pc, Mat b, Mat x)
{
    Plugin *plugin = pc->data;
    Local *local = &plugin->local;
    return plugin->has_failed || plugin->hierarchy.cycle != NULL
               ? apply_by_columns(pc, b, x)
               : block_apply_dense(&local->block, local_inverse(local, STRATA_PLAIN), b, x);
}

static PetscErrorCode need_halves(PC pc)
{
    Plugin *plugin = pc->data;
    return plugin->halves.are_known || plugin->has_failed
               ? PETSC_SUCCESS
               : halves_find(&plugin->halves, &plugin->local, pc->pmat, &plugin->text);
}

static PetscErrorCode apply_left_half(PC pc, Vec b, Vec x)
{
    Plugin *plugin = pc->data;
    PetscFunctionBegin;
    PetscCall(need_halves(pc));
    PetscCall(halves_apply_left(&plugin->halves, &plugin->local, b, x));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode apply_right_half(PC pc, Vec b, Vec x)
{
    Plugin *plugin = pc->data;
    const Halves *halves = &plugin->halves;
    PetscFunctionBegin;
    PetscCall(need_halves(pc));
    PetscCall(halves->lower != NULL || halves->root != NULL
                  ? halves_apply_right(halves, &plugin->local, b, x)
                  : apply(pc, b, x));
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
        PetscCall(hierarchy_view(&plugin->hierarchy, viewer));
        PetscCall(local_view(&plugin->local, viewer));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode create(PC pc)
{
    Plugin *plugin = NULL;
    PetscFunctionBegin;
    PetscCall(PetscNew(&plugin));
    plugin->settings = settings_default("-pc_strata_", "ilu");
    pc->data = plugin;
    pc->ops->setfromoptions = set_from_options;
    pc->ops->setup = set_up;
    pc->ops->apply = apply;
    pc->ops->applytranspose = apply_transposed;
    pc->ops->matapply = apply_dense;
    pc->ops->applysymmetricleft = apply_left_half;
    pc->ops->applysymmetricright = apply_right_half;
    pc->ops->view = view;
    pc->ops->reset = reset;
    pc->ops->destroy = destroy;
    PetscCall(PetscObjectComposeFunction((PetscObject)pc, "PCSetCoordinates_C", set_coordinates));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode register_preconditioner(void)
{
    return PCRegister("strata", create);
}
