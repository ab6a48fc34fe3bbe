#include "hierarchy.h"

#include "cycle.h"
#include "prolongator.h"
#include "tentative.h"

#include <float.h>

/* No level has more than this many times the finest one's rows a rank, unless it is small. */
static const double most_growth = 4;

static Level *last_level(Hierarchy *hierarchy)
{
    return &hierarchy->levels[hierarchy->count - 1];
}

/* For a Helmholtz problem the finest level is the complex shifted Laplacian (Erlangga, Oosterlee
 * and Vuik 2006). */
static PetscErrorCode take_finest(HierarchyRequest request, Mat *a)
{
    const double damping = settings_number(request.text, "precond.imaginary_shift", 0);
    PetscFunctionBegin;
    if (damping == 0) {
        PetscCall(PetscObjectReference((PetscObject)request.a));
        PetscCall(MatDestroy(a));
        *a = request.a;
        PetscFunctionReturn(PETSC_SUCCESS);
    }
#ifdef PETSC_USE_COMPLEX
    PetscCall(*a == NULL ? MatDuplicate(request.a, MAT_COPY_VALUES, a)
                         : MatCopy(request.a, *a, SAME_NONZERO_PATTERN));
    PetscCall(MatShift(*a, PETSC_i * (PetscReal)damping));
    PetscFunctionReturn(PETSC_SUCCESS);
#else
    SETERRQ(PETSC_COMM_SELF, PETSC_ERR_ARG_WRONG, "Strata: imaginary_shift needs a complex PETSc");
#endif
}

/* A vector that was dropped in an aggregate leaves a row and a column of zeros. They get the
 * diagonal entry before theirs, which has the scale of their neighbourhood. */
static PetscErrorCode fill_empty_rows(Mat a)
{
    Vec diagonal = NULL;
    PetscScalar *values = NULL;
    PetscInt rows = 0;
    bool has_empty = false;
    PetscFunctionBegin;
    PetscCall(MatCreateVecs(a, NULL, &diagonal));
    PetscCall(MatGetDiagonal(a, diagonal));
    PetscCall(VecGetLocalSize(diagonal, &rows));
    PetscCall(VecGetArray(diagonal, &values));
    for (PetscInt i = 0; i < rows; i++) {
        if (values[i] == 0) {
            has_empty = true;
            values[i] = i > 0 ? values[i - 1] : 1;
        }
    }
    PetscCall(VecRestoreArray(diagonal, &values));
    PetscCall(on_any_rank(COMM_OF(a), &has_empty));
    if (has_empty) {
        PetscCall(MatDiagonalSet(a, diagonal, INSERT_VALUES));
    }
    PetscCall(VecDestroy(&diagonal));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode form_galerkin(Level *fine, MatReuse reuse)
{
    PetscFunctionBegin;
    if (fine->q == NULL) {
        PetscCall(MatPtAP(fine->a, fine->p, reuse, PETSC_DEFAULT, &fine[1].a));
    } else {
        PetscCall(MatMatMult(fine->a, fine->p, reuse, PETSC_DEFAULT, &fine->ap));
        PetscCall(MatTransposeMatMult(fine->q, fine->ap, reuse, PETSC_DEFAULT, &fine[1].a));
    }
    PetscCall(fill_empty_rows(fine[1].a));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode weigh(const Hierarchy *hierarchy, Level *level, Pivot *pivot)
{
    PetscFunctionBegin;
    PetscCall(weights_find(&level->weights, level->a, hierarchy->is_hermitian));
    if (PetscIsInfOrNanReal(level->weights.radius)) {
        *pivot = (Pivot){true, -1, "the matrix has a value that is not finite"};
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Without symmetry the restrictor is smoothed with A^T (Sala and Tuminaro 2008). A T that is nearly
 * square is not smoothed, which could make it singular. */
static PetscErrorCode make_transfers(const Hierarchy *hierarchy, Level *fine, Mat t, bool is_scalar)
{
    PetscInt fine_rows = 0;
    PetscInt coarse_rows = 0;
    Mat transposed = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetSize(t, &fine_rows, &coarse_rows));
    if (!has_shrunk(coarse_rows, fine_rows)) {
        PetscCall(MatDuplicate(t, MAT_COPY_VALUES, &fine->p));
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    PetscCall(prolongator_create(fine->a, t, fine->weights, is_scalar, &fine->p));
    if (!hierarchy->is_hermitian) {
        PetscCall(MatTranspose(fine->a, MAT_INITIAL_MATRIX, &transposed));
        PetscCall(prolongator_create(transposed, t, fine->weights, is_scalar, &fine->q));
        PetscCall(MatDestroy(&transposed));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* In text 0 means zero, but strata_multigrid_find_aggregates takes it for the default. */
static double strength_of(const SettingsText *text)
{
    const double stated = settings_number(text, "precond.strength", -1);
    return stated < 0 ? 0 : fmax(stated, DBL_MIN);
}

static PetscErrorCode add_level(Hierarchy *hierarchy, HierarchyRequest request, NearNull *near_null)
{
    PetscInt finest_rows = 0;
    Level *fine = last_level(hierarchy);
    Pivot *pivot = &request.last->pivot;
    NearNull coarse = {0};
    Mat t = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetSize(request.a, &finest_rows, NULL));
    const Aggregation rule = {settings_place(request.settings), strength_of(request.text),
                              request.settings->rank_rows,
                              most_growth * finest_rows / hierarchy->levels[0].ranks};
    PetscCall(tentative_create(fine->a, near_null, rule, pivot, &t, &coarse));
    if (t == NULL) {
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    PetscCall(PetscFree(near_null->vectors));
    *near_null = coarse;
    PetscCall(weigh(hierarchy, fine, pivot));
    if (!pivot->is_bad) {
        PetscCall(make_transfers(hierarchy, fine, t, coarse.count == 1));
        PetscCall(form_galerkin(fine, MAT_INITIAL_MATRIX));
        PetscCall(count_active_ranks(fine[1].a, &fine[1].ranks));
        hierarchy->count++;
    }
    PetscCall(MatDestroy(&t));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The last level's settings: the shift is already in its matrix, and its nodes have another
 * size. */
static void write_last_settings(const SettingsText *given, const NearNull *near_null,
                                SettingsText *text)
{
    *text = *given;
    settings_remove(text, "precond.imaginary_shift");
    settings_remove(text, "precond.unknowns_per_node");
    settings_add_default(text, "precond.unknowns_per_node", near_null->block_size);
    settings_add_default(text, "precond.smoother_degree", SMOOTHING_DEGREE);
}

/* `near_null` is NULL in an update, which needs no settings either. */
static PetscErrorCode finish(Hierarchy *hierarchy, HierarchyRequest request,
                             const NearNull *near_null)
{
    MPI_Comm comm = COMM_OF(request.a);
    SettingsText text = {""};
    bool has_failed = request.last->pivot.is_bad;
    PetscFunctionBegin;
    PetscCall(on_any_rank(comm, &has_failed));
    if (!has_failed) {
        LocalRequest last = {text.words, settings_place(request.settings), NULL};
        if (near_null != NULL) {
            write_last_settings(request.text, near_null, &text);
            last.near_null = near_null->are_constants ? NULL : near_null;
        }
        PetscCall(fail_together(comm, local_set_up(request.last, last_level(hierarchy)->a, last)));
        has_failed = request.last->pivot.is_bad;
        PetscCall(on_any_rank(comm, &has_failed));
    }
    PetscCall(has_failed ? hierarchy_release(hierarchy) : cycle_set_up(hierarchy, request));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode hierarchy_create(Hierarchy *hierarchy, HierarchyRequest request, NearNull *near_null)
{
    Level *finest = hierarchy->levels;
    PetscFunctionBegin;
    PetscCall(hierarchy_release(hierarchy));
    local_release(request.last);
    request.last->pivot.is_bad = false;
    PetscCall(take_finest(request, &finest->a));
    PetscCall(count_active_ranks(finest->a, &finest->ranks));
    PetscCall(is_nearly_hermitian(finest->a, &hierarchy->is_hermitian));
    PetscCall(near_null_add_constants(near_null));
    hierarchy->count = 1;
    for (int before = 0; hierarchy->count > before && last_level(hierarchy)->ranks > 1 &&
                         hierarchy->count < STRATA_MULTIGRID_MAX_LEVELS;) {
        before = hierarchy->count;
        PetscCall(add_level(hierarchy, request, near_null));
    }
    PetscCall(finish(hierarchy, request, near_null));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode hierarchy_update(Hierarchy *hierarchy, HierarchyRequest request)
{
    PetscFunctionBegin;
    PetscCall(take_finest(request, &hierarchy->levels[0].a));
    for (Level *level = hierarchy->levels; level < last_level(hierarchy); level++) {
        PetscCall(weigh(hierarchy, level, &request.last->pivot));
        PetscCall(form_galerkin(level, MAT_REUSE_MATRIX));
    }
    PetscCall(finish(hierarchy, request, NULL));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode hierarchy_view(const Hierarchy *hierarchy, PetscViewer viewer)
{
    PetscFunctionBegin;
    for (int k = 0; k < hierarchy->count; k++) {
        const Level *level = &hierarchy->levels[k];
        PetscInt rows = 0;
        MatInfo all = {0};
        MatInfo most = {0};
        PetscCall(MatGetSize(level->a, &rows, NULL));
        PetscCall(MatGetInfo(level->a, MAT_GLOBAL_SUM, &all));
        PetscCall(MatGetInfo(level->a, MAT_GLOBAL_MAX, &most));
        PetscCall(PetscViewerASCIIPrintf(viewer,
                                         "  level %d: %lld rows and %.0f entries on %d ranks, at "
                                         "most %.0f entries on one\n",
                                         k, (long long)rows, all.nz_used, (int)level->ranks,
                                         most.nz_used));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode hierarchy_release(Hierarchy *hierarchy)
{
    PetscFunctionBegin;
    PetscCall(PCDestroy(&hierarchy->cycle));
    for (int k = 0; k < STRATA_MULTIGRID_MAX_LEVELS; k++) {
        PetscCall(MatDestroy(&hierarchy->levels[k].a));
        PetscCall(MatDestroy(&hierarchy->levels[k].p));
        PetscCall(MatDestroy(&hierarchy->levels[k].q));
        PetscCall(MatDestroy(&hierarchy->levels[k].ap));
        PetscCall(MatDestroy(&hierarchy->levels[k].weights.inverse));
    }
    hierarchy->count = 0;
    PetscFunctionReturn(PETSC_SUCCESS);
}
