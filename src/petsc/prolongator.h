/* The smoothed prolongator P = (I - omega W A) T. */
#ifndef STRATA_PETSC_PROLONGATOR_H
#define STRATA_PETSC_PROLONGATOR_H

#include "weights.h"

/* P is real, so P^T serves a Hermitian A and a complex symmetric one alike. `is_scalar` is for a T
 * from one near-null vector. Collective. */
PetscErrorCode prolongator_create(Mat a, Mat t, Weights weights, bool is_scalar, Mat *p);

#endif
