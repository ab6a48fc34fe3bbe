/* One multigrid for a matrix that lies on several ranks.
 *
 * Strata aggregates each rank's rows, and PETSc forms the products and runs the cycle, as a PCMG.
 * Levels move to fewer ranks as they shrink. The first that is on one rank is the last here, and
 * its solver is Strata's own cycle. All of this is collective. */
#ifndef STRATA_PETSC_HIERARCHY_H
#define STRATA_PETSC_HIERARCHY_H

#include "levels.h"

/* It frees the near-null vectors, and leaves the last level's. After a bad pivot there are no
 * levels. */
PetscErrorCode hierarchy_create(Hierarchy *hierarchy, HierarchyRequest request,
                                NearNull *near_null);

/* New values, with the same prolongators. */
PetscErrorCode hierarchy_update(Hierarchy *hierarchy, HierarchyRequest request);

PetscErrorCode hierarchy_view(const Hierarchy *hierarchy, PetscViewer viewer);
PetscErrorCode hierarchy_release(Hierarchy *hierarchy);

#endif
