/* The diagonal W of a level's smoother and of its prolongator's smoothing step. All of this is
 * collective.
 *
 * For a Hermitian A it is Jacobi's, with an estimate of the spectral radius of W A. Otherwise
 * 1 / w(i) is the larger of the absolute sums of row i and column i, which bounds that radius by 1.
 */
#ifndef STRATA_PETSC_WEIGHTS_H
#define STRATA_PETSC_WEIGHTS_H

#include "common.h"

typedef struct {
    Mat inverse;      /* A matrix whose diagonal is W^-1. */
    PetscReal radius; /* It is not finite if A is not. */
} Weights;

/* Whether A is Hermitian, or so nearly that Chebyshev's smoother and CG's estimate serve. */
PetscErrorCode is_nearly_hermitian(Mat a, bool *is_hermitian);

/* It replaces what `weights` held. */
PetscErrorCode weights_find(Weights *weights, Mat a, bool is_hermitian);

#endif
