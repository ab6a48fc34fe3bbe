/* What the plug-in adds to PETSc. */
#ifndef STRATA_PETSC_REGISTER_H
#define STRATA_PETSC_REGISTER_H

#include "common.h"

/* -pc_type strata */
PetscErrorCode register_preconditioner(void);

/* -pc_factor_mat_solver_type strata */
PetscErrorCode register_direct_solver(void);

#endif
