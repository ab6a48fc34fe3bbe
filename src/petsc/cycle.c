#include "cycle.h"

/* An estimate from a few iterations is a little too low. */
static const PetscReal radius_margin = 1.1;
/* The coarse levels take care of the eigenvalues below this share of the radius. */
static const PetscReal lowest_smoothed = 0.15;

static PetscErrorCode apply_last(PC shell, strata_op op, Vec b, Vec x)
{
    Local *last = NULL;
    PetscFunctionBegin;
    PetscCall(PCShellGetContext(shell, (void *)&last));
    PetscCall(block_apply(&last->block, local_inverse(last, op), b, x));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode apply_plain(PC shell, Vec b, Vec x)
{
    return apply_last(shell, STRATA_PLAIN, b, x);
}

static PetscErrorCode apply_transposed(PC shell, Vec b, Vec x)
{
    return apply_last(shell, STRATA_TRANSPOSED, b, x);
}

static PetscErrorCode choose_last_solver(KSP ksp, Local *last)
{
    PC shell = NULL;
    PetscFunctionBegin;
    PetscCall(KSPSetType(ksp, KSPPREONLY));
    PetscCall(KSPGetPC(ksp, &shell));
    PetscCall(PCSetType(shell, PCSHELL));
    PetscCall(PCShellSetName(shell, "Strata's cycle"));
    PetscCall(PCShellSetContext(shell, last));
    PetscCall(PCShellSetApply(shell, apply_plain));
    PetscCall(PCShellSetApplyTranspose(shell, apply_transposed));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The plug-in's own default is ILU(0) of each rank's block. */
static PetscErrorCode choose_smoother(KSP ksp, const SettingsText *text, bool is_hermitian)
{
    const bool is_ilu = settings_say(text, "precond.smoother=ilu");
    const bool is_chebyshev =
        settings_say(text, "precond.smoother=chebyshev") ||
        (is_hermitian && !is_ilu && !settings_say(text, "precond.smoother=jacobi"));
    const double degree =
        settings_number(text, "precond.smoother_degree", is_ilu ? 1 : SMOOTHING_DEGREE);
    PC pc = NULL;
    PetscFunctionBegin;
    PetscCall(KSPSetType(ksp, is_chebyshev ? KSPCHEBYSHEV : KSPRICHARDSON));
    PetscCall(KSPSetTolerances(ksp, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT, (PetscInt)degree));
    PetscCall(KSPGetPC(ksp, &pc));
    PetscCall(PCSetType(pc, is_ilu ? "strata" : PCJACOBI));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* PCMG counts its levels from the coarsest. */
static PetscErrorCode create(Hierarchy *hierarchy, HierarchyRequest request)
{
    const char *prefix = NULL;
    PetscFunctionBegin;
    PetscCall(PCCreate(COMM_OF(request.a), &hierarchy->cycle));
    PC mg = hierarchy->cycle;
    PetscCall(PCGetOptionsPrefix(request.owner, &prefix));
    PetscCall(PCSetOptionsPrefix(mg, prefix));
    PetscCall(PCAppendOptionsPrefix(mg, "pc_strata_"));
    PetscCall(PCSetOperators(mg, hierarchy->levels[0].a, hierarchy->levels[0].a));
    PetscCall(PCSetType(mg, PCMG));
    PetscCall(PCMGSetLevels(mg, hierarchy->count, NULL));
    PetscCall(PCMGSetGalerkin(mg, PC_MG_GALERKIN_NONE));
    PetscCall(PCMGSetCycleType(mg, settings_say(request.text, "precond.cycle=w") ? PC_MG_CYCLE_W
                                                                                 : PC_MG_CYCLE_V));
    for (int k = 0; k < hierarchy->count; k++) {
        const Level *level = &hierarchy->levels[hierarchy->count - 1 - k];
        KSP ksp = NULL;
        PetscCall(PCMGGetSmoother(mg, k, &ksp));
        PetscCall(KSPSetOperators(ksp, level->a, level->a));
        if (k == 0) {
            PetscCall(choose_last_solver(ksp, request.last));
        } else {
            PetscCall(choose_smoother(ksp, request.text, hierarchy->is_hermitian));
            PetscCall(PCMGSetInterpolation(mg, k, level->p));
            PetscCall(PCMGSetRestriction(mg, k, level->q != NULL ? level->q : level->p));
        }
        PetscCall(KSPSetFromOptions(ksp));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The weights are for Jacobi. With another preconditioner, Chebyshev's method makes its own
 * estimate.
 */
static PetscErrorCode fit_smoother(KSP ksp, const Level *level)
{
    const PetscReal radius = level->weights.radius;
    PC pc = NULL;
    PetscBool is_jacobi = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(KSPGetPC(ksp, &pc));
    PetscCall(PetscObjectTypeCompare((PetscObject)pc, PCJACOBI, &is_jacobi));
    if (is_jacobi) {
        PetscCall(KSPSetOperators(ksp, level->a, level->weights.inverse));
        PetscCall(
            KSPChebyshevSetEigenvalues(ksp, radius_margin * radius, lowest_smoothed * radius));
        PetscCall(KSPRichardsonSetScale(ksp, 4 / (3 * radius)));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode cycle_set_up(Hierarchy *hierarchy, HierarchyRequest request)
{
    PetscFunctionBegin;
    if (hierarchy->cycle == NULL) {
        PetscCall(create(hierarchy, request));
    }
    for (int k = 1; k < hierarchy->count; k++) {
        KSP ksp = NULL;
        PetscCall(PCMGGetSmoother(hierarchy->cycle, k, &ksp));
        PetscCall(fit_smoother(ksp, &hierarchy->levels[hierarchy->count - 1 - k]));
    }
    /* So that a lagged preconditioner is not set up again by its next application. */
    PetscCall(PCSetReusePreconditioner(hierarchy->cycle, PETSC_FALSE));
    PetscCall(PCSetUp(hierarchy->cycle));
    PetscCall(PCSetReusePreconditioner(hierarchy->cycle, PETSC_TRUE));
    PetscFunctionReturn(PETSC_SUCCESS);
}
