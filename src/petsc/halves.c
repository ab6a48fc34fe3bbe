#include "halves.h"

/* Factors by blocks, or in another order, cannot be extracted, and leave *sweep NULL. */
static PetscErrorCode make_sweep(const Local *local, strata_triangle triangle,
                                 bool has_unit_diagonal, strata_sweep **sweep)
{
    const strata_sweep_options options = {.size = sizeof options,
                                          .unit_diagonal = has_unit_diagonal};
    strata_matrix *factor = NULL;
    PetscFunctionBegin;
    strata_status status = strata_precond_extract_factor(local->precond, triangle, &factor);
    if (status == STRATA_OK) {
        status = strata_sweep_create(factor, triangle, &options, sweep);
    }
    const bool was_refused = factor == NULL && status == STRATA_ERROR_ARGUMENT;
    strata_matrix_destroy(factor);
    STRATA_CALL(was_refused ? STRATA_OK : status);
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode halves_find(Halves *halves, const Local *local, Mat a, const SettingsText *text)
{
    PetscFunctionBegin;
    PetscCall(halves_release(halves));
    if (settings_say(text, "precond=jacobi")) {
        PetscCall(inverse_diagonal(a, &halves->root));
        PetscCall(VecSqrtAbs(halves->root));
        PetscCall(VecDuplicate(halves->root, &halves->work));
    } else if (settings_say(text, "precond=ic")) {
        PetscCall(make_sweep(local, STRATA_LOWER, false, &halves->lower));
    } else if (settings_say(text, "precond=ilu") || settings_say(text, "precond=dilu")) {
        PetscCall(make_sweep(local, STRATA_LOWER, true, &halves->lower));
        PetscCall(make_sweep(local, STRATA_UPPER, false, &halves->upper));
    }
    halves->are_known = true;
    PetscFunctionReturn(PETSC_SUCCESS);
}

static strata_status apply_sweep(void *sweep, strata_op op, Columns columns)
{
    return strata_sweep_apply(sweep, op, 1, columns.b, columns.x);
}

PetscErrorCode halves_apply_left(const Halves *halves, Local *local, Vec b, Vec x)
{
    if (halves->lower != NULL) {
        return block_apply(&local->block, (Inverse){apply_sweep, halves->lower, STRATA_PLAIN}, b,
                           x);
    }
    return halves->root != NULL ? VecPointwiseMult(x, halves->root, b) : VecCopy(b, x);
}

PetscErrorCode halves_apply_right(const Halves *halves, Local *local, Vec b, Vec x)
{
    const Inverse upper = {apply_sweep, halves->upper, STRATA_PLAIN};
    const Inverse mirrored = {apply_sweep, halves->lower, STRATA_CONJUGATE_TRANSPOSED};
    PetscFunctionBegin;
    if (halves->root != NULL) {
        /* So the product is M^-1, whatever its signs, shifts and blocks. */
        PetscCall(VecPointwiseDivide(halves->work, b, halves->root));
        PetscCall(block_apply(&local->block, local_inverse(local, STRATA_PLAIN), halves->work, x));
    } else {
        PetscCall(block_apply(&local->block, halves->upper != NULL ? upper : mirrored, b, x));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode halves_release(Halves *halves)
{
    PetscFunctionBegin;
    strata_sweep_destroy(halves->lower);
    strata_sweep_destroy(halves->upper);
    PetscCall(VecDestroy(&halves->root));
    PetscCall(VecDestroy(&halves->work));
    *halves = (Halves){0};
    PetscFunctionReturn(PETSC_SUCCESS);
}
