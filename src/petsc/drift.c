#include "drift.h"

/* The levels are chosen again once an element of D^-1 A z has changed by this much: roughly the
 * share of a row's couplings that has moved to other neighbours. */
static const PetscReal most_change = 0.2;

static PetscErrorCode find_image(const Drift *drift, Mat a, Vec *image)
{
    Vec weights = NULL;
    PetscFunctionBegin;
    PetscCall(inverse_diagonal(a, &weights));
    PetscCall(VecDuplicate(weights, image));
    PetscCall(MatMult(a, drift->probe, *image));
    PetscCall(VecPointwiseMult(*image, *image, weights));
    PetscCall(VecDestroy(&weights));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode differs(Vec old, Vec image, bool *has_drifted)
{
    Vec change = NULL;
    PetscReal largest = 0;
    PetscReal total = 0;
    PetscFunctionBegin;
    PetscCall(VecDuplicate(image, &change));
    PetscCall(VecWAXPY(change, -1, old, image));
    PetscCall(VecNorm(change, NORM_INFINITY, &largest));
    /* A maximum may pass over a NaN. */
    PetscCall(VecNorm(change, NORM_1, &total));
    PetscCall(VecDestroy(&change));
    *has_drifted = largest > most_change || PetscIsInfOrNanReal(total);
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode drift_check(Drift *drift, Mat a, bool *has_drifted)
{
    Identity identity = {0};
    Vec image = NULL;
    PetscFunctionBegin;
    PetscCall(identity_of(a, &identity));
    *has_drifted = drift->image == NULL || !is_same(identity, drift->identity);
    PetscCall(on_any_rank(COMM_OF(a), has_drifted));
    if (*has_drifted) {
        PetscCall(drift_release(drift));
        drift->identity = identity;
        PetscCall(MatCreateVecs(a, &drift->probe, NULL));
        PetscCall(VecSetRandom(drift->probe, NULL));
    }
    PetscCall(find_image(drift, a, &image));
    if (!*has_drifted) {
        PetscCall(differs(drift->image, image, has_drifted));
    }
    PetscCall(VecDestroy(*has_drifted ? &drift->image : &image));
    drift->image = *has_drifted ? image : drift->image;
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode drift_release(Drift *drift)
{
    PetscFunctionBegin;
    PetscCall(VecDestroy(&drift->probe));
    PetscCall(VecDestroy(&drift->image));
    PetscFunctionReturn(PETSC_SUCCESS);
}
