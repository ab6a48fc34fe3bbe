/* A hierarchy's levels as a PCMG, with their smoothers and the last level's solver. */
#ifndef STRATA_PETSC_CYCLE_H
#define STRATA_PETSC_CYCLE_H

#include "levels.h"

/* A smoothing step needs only messages between neighbours, while each Krylov iteration takes global
 * sums. So all levels get the degree that a single GPU gives only its coarse ones. */
enum { SMOOTHING_DEGREE = 2 };

/* Makes the hierarchy's `cycle`, or brings it up to date. Collective. */
PetscErrorCode cycle_set_up(Hierarchy *hierarchy, HierarchyRequest request);

#endif
