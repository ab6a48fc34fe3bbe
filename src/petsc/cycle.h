/* A hierarchy's levels as a PCMG, with their smoothers and the last level's solver. */
#ifndef STRATA_PETSC_CYCLE_H
#define STRATA_PETSC_CYCLE_H

#include "levels.h"

/* Each iteration of a Krylov method takes sums over all ranks, and a smoothing step only messages
 * between neighbours. So every level is smoothed as a single GPU's coarse ones are. */
enum { SMOOTHING_DEGREE = 2 };

/* Makes the hierarchy's `cycle`, or brings it up to date. Collective. */
PetscErrorCode cycle_set_up(Hierarchy *hierarchy, HierarchyRequest request);

#endif
