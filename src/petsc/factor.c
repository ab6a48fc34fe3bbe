/* Strata's direct solver as one of PETSc's packages for LU and Cholesky, on one rank. */
#include "aij.h"
#include "local.h"
#include "register.h"
#include "settings.h"

#include <petsc/private/matimpl.h>

/* Pivots are static, so each solve is refined, as far as rounding usually allows. */
static const double refined_roundings = 1000;
enum { MOST_REFINEMENTS = 10 };

typedef struct {
    Settings settings;
    SettingsText text;
    Conversion conversion;
    Local local;
    strata_matrix *values; /* As they were factored, since the block may borrow PETSc's. */
    strata_solver *solver;
} Factors;

static void drop_solver(Factors *factors)
{
    strata_solver_destroy(factors->solver);
    strata_matrix_destroy(factors->values);
    factors->solver = NULL;
    factors->values = NULL;
}

static PetscErrorCode destroy(Mat f)
{
    Factors *factors = f->data;
    PetscFunctionBegin;
    drop_solver(factors);
    local_release(&factors->local);
    PetscCall(MatDestroy(&factors->conversion.copy));
    PetscCall(PetscObjectComposeFunction((PetscObject)f, "MatFactorGetSolverType_C", NULL));
    PetscCall(PetscFree(f->data));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode make_solver(Factors *factors)
{
    const strata_solver_options options = {.size = sizeof options,
                                           .method = STRATA_METHOD_GMRES,
                                           .rtol = refined_roundings * PETSC_MACHINE_EPSILON,
                                           .max_iterations = MOST_REFINEMENTS,
                                           .restart = MOST_REFINEMENTS};
    PetscFunctionBegin;
    STRATA_CALL(strata_matrix_scale(factors->local.block.matrix, NULL, NULL, &factors->values));
    STRATA_CALL(
        strata_solver_create(factors->values, factors->local.precond, &options, &factors->solver));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode factor(Mat f, Mat a, const MatFactorInfo *info)
{
    Factors *factors = f->data;
    Local *local = &factors->local;
    const LocalRequest request = {factors->text.words, settings_place(&factors->settings), NULL};
    const long long analyses = local->analyses;
    Mat aij = NULL;
    (void)info;
    PetscFunctionBegin;
    drop_solver(factors);
    PetscCall(as_aij(&factors->conversion, a, &aij));
    PetscCall(local_set_up(local, aij, request));
    /* Pivots that were chosen for other values may be the cause. */
    if (local->pivot.is_bad && local->analyses == analyses) {
        local_drop_analysis(local);
        PetscCall(local_set_up(local, aij, request));
    }
    f->factorerrortype = local->pivot.is_bad ? MAT_FACTOR_NUMERIC_ZEROPIVOT : MAT_FACTOR_NOERROR;
    if (local->pivot.is_bad) {
        f->factorerror_zeropivot_row = (PetscInt)local->pivot.row;
        PetscCheck(!a->erroriffailure && !f->erroriffailure, PETSC_COMM_SELF,
                   PETSC_ERR_MAT_LU_ZRPVT, "Strata: %s", local->pivot.message);
        PetscCall(PetscInfo(f, "Strata: %s\n", local->pivot.message));
    } else {
        PetscCall(make_solver(factors));
    }
    f->assembled = PETSC_TRUE;
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The analysis reads the values, so it waits for the first numeric phase. */
static PetscErrorCode begin_cholesky(Mat f, Mat a, IS order, const MatFactorInfo *info)
{
    Factors *factors = f->data;
    bool changed = false;
    (void)a;
    (void)order;
    (void)info;
    PetscFunctionBegin;
    PetscObjectOptionsBegin((PetscObject)f);
    PetscCall(settings_read(PetscOptionsObject, &factors->settings, &changed));
    PetscOptionsEnd();
    PetscCall(settings_join(&factors->settings, &factors->text));
    drop_solver(factors);
    local_release(&factors->local);
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode begin_lu(Mat f, Mat a, IS rows, IS columns, const MatFactorInfo *info)
{
    (void)columns;
    return begin_cholesky(f, a, rows, info);
}

/* A solve that stops short of the tolerance gives its best x, as any direct solver would. */
static strata_status solve_columns(void *solver, strata_op op, Columns columns)
{
    strata_status status = STRATA_OK;
    for (int64_t j = 0; j < columns.width && status == STRATA_OK; j++) {
        strata_solve_report report = {.size = sizeof report};
        status = (op == STRATA_PLAIN ? strata_solver_solve : strata_solver_solve_transposed)(
            solver, STRATA_DEVICE, columns.b + j * columns.ldb, columns.x + j * columns.ldx,
            &report);
    }
    return status;
}

static PetscErrorCode solve(Mat f, Vec b, Vec x)
{
    Factors *factors = f->data;
    const Inverse inverse = {solve_columns, factors->solver, STRATA_PLAIN};
    return block_apply(&factors->local.block, inverse, b, x);
}

static PetscErrorCode solve_transposed(Mat f, Vec b, Vec x)
{
    Factors *factors = f->data;
    const Inverse inverse = {solve_columns, factors->solver, STRATA_TRANSPOSED};
    return block_apply(&factors->local.block, inverse, b, x);
}

static PetscErrorCode solve_dense(Mat f, Mat b, Mat x)
{
    Factors *factors = f->data;
    const Inverse inverse = {solve_columns, factors->solver, STRATA_PLAIN};
    return block_apply_dense(&factors->local.block, inverse, b, x);
}

static PetscErrorCode get_inertia(Mat f, PetscInt *negative, PetscInt *zero, PetscInt *positive)
{
    const Factors *factors = f->data;
    strata_direct_info info = {.size = sizeof info};
    PetscFunctionBegin;
    STRATA_CALL(strata_direct_get_info(factors->local.precond, &info));
    PetscCheck(
        info.inertia_is_sure, PETSC_COMM_SELF, PETSC_ERR_SUP,
        "Strata: the inertia is known only of a Hermitian matrix that is not nearly singular");
    PetscInt *const wanted[] = {negative, zero, positive};
    const int64_t counts[] = {info.negative_eigenvalues, 0, info.positive_eigenvalues};
    for (int k = 0; k < 3; k++) {
        if (wanted[k] != NULL) {
            *wanted[k] = (PetscInt)counts[k];
        }
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode get_info(Mat f, MatInfoType type, MatInfo *info)
{
    const Factors *factors = f->data;
    strata_pivot_report pivots = {.size = sizeof pivots};
    (void)type;
    if (factors->solver != NULL) {
        strata_precond_check(factors->local.precond, &pivots);
    }
    const double entries = (double)pivots.factor_nnz;
    *info = (MatInfo){.block_size = 1, .nz_allocated = entries, .nz_used = entries};
    return PETSC_SUCCESS;
}

static PetscErrorCode view(Mat f, PetscViewer viewer)
{
    const Factors *factors = f->data;
    PetscBool is_text = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(PetscObjectTypeCompare((PetscObject)viewer, PETSCVIEWERASCII, &is_text));
    PetscCall(is_text ? local_view(&factors->local, viewer) : PETSC_SUCCESS);
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode get_solver_type(Mat f, MatSolverType *type)
{
    (void)f;
    *type = "strata";
    return PETSC_SUCCESS;
}

static void set_operations(Mat f)
{
    f->ops->lufactorsymbolic = begin_lu;
    f->ops->choleskyfactorsymbolic = begin_cholesky;
    f->ops->lufactornumeric = factor;
    f->ops->choleskyfactornumeric = factor;
    f->ops->solve = solve;
    f->ops->solvetranspose = solve_transposed;
    f->ops->matsolve = solve_dense;
    f->ops->getinertia = get_inertia;
    f->ops->getinfo = get_info;
    f->ops->view = view;
    f->ops->destroy = destroy;
}

/* PETSc's Cholesky is L D L^T, and takes an indefinite matrix. */
static PetscErrorCode create(Mat a, MatFactorType type, Mat *made)
{
    Factors *factors = NULL;
    PetscFunctionBegin;
    PetscCall(MatCreate(COMM_OF(a), made));
    Mat f = *made;
    PetscCall(MatSetSizes(f, a->rmap->n, a->cmap->n, a->rmap->N, a->cmap->N));
    PetscCall(PetscStrallocpy("strata", &((PetscObject)f)->type_name));
    PetscCall(MatSetUp(f));
    PetscCall(PetscFree(f->solvertype));
    PetscCall(PetscStrallocpy("strata", &f->solvertype));
    PetscCall(PetscNew(&factors));
    factors->settings = settings_default("-mat_strata_", type == MAT_FACTOR_LU ? "lu" : "ldl");
    f->data = factors;
    f->factortype = type;
    f->trivialsymbolic = PETSC_TRUE;
    f->assembled = PETSC_TRUE;
    set_operations(f);
    PetscCall(
        PetscObjectComposeFunction((PetscObject)f, "MatFactorGetSolverType_C", get_solver_type));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode register_direct_solver(void)
{
    static const char *const types[] = {MATSEQAIJ, MATSEQAIJCUSPARSE, MATSEQBAIJ, MATSEQSBAIJ};
    PetscFunctionBegin;
    /* If PETSc 3.18 has to do this while it registers a package, it loses its own. */
    PetscCall(MatInitializePackage());
    for (size_t k = 0; k < sizeof types / sizeof *types; k++) {
        PetscCall(MatSolverTypeRegister("strata", types[k], MAT_FACTOR_LU, create));
        PetscCall(MatSolverTypeRegister("strata", types[k], MAT_FACTOR_CHOLESKY, create));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}
