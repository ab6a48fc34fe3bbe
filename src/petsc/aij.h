/* A PETSc matrix in the one format that the plug-in works on. */
#ifndef STRATA_PETSC_AIJ_H
#define STRATA_PETSC_AIJ_H

#include "common.h"

/* A copy of a BAIJ or SBAIJ matrix. It stays one object while the pattern does, so that analyses
 * are kept. */
typedef struct {
    Mat copy;
    Identity source;
} Conversion;

/* *aij is `a` itself or the copy, and is not a new reference. Other formats are refused.
 * Collective.
 */
PetscErrorCode as_aij(Conversion *conversion, Mat a, Mat *aij);

#endif
