/* Telling when levels that were chosen for earlier values should be chosen again.
 *
 * Aggregates depend on each row's couplings relative to its diagonal. So D^-1 A z, for a fixed
 * random z, is compared with what it was then. PETSc runs the Krylov method, and a count of its
 * iterations would tell only after a slow solve. */
#ifndef STRATA_PETSC_DRIFT_H
#define STRATA_PETSC_DRIFT_H

#include "common.h"

typedef struct {
    Identity identity;
    Vec probe;
    Vec image; /* Under the values that the levels were chosen for. */
} Drift;

/* If it sets *has_drifted, as it does for a new pattern, these values are the ones to compare with
 * from now on. Collective. */
PetscErrorCode drift_check(Drift *drift, Mat a, bool *has_drifted);

PetscErrorCode drift_release(Drift *drift);

#endif
