/* What PETSc has been told of a problem, as the near-null vectors that multigrid keeps. */
#ifndef STRATA_PETSC_FACTS_H
#define STRATA_PETSC_FACTS_H

#include "common.h"

/* A rank's rows of them, by columns. Their values are real. With none, they are the constants. */
typedef struct {
    PetscInt block_size;
    PetscInt count;
    PetscInt rows;
    PetscScalar *vectors;
    bool are_constants; /* Vector k is 1 at each node's unknown k, and otherwise 0. */
} NearNull;

/* PCSetCoordinates' arguments, as a vector whose block size is their dimension. Collective. */
PetscErrorCode coordinates_keep(PC pc, PetscInt dimensions, PetscInt count, const PetscReal *values,
                                Vec *coordinates);

/* From the matrix's near-null space, or else the rigid motions of `coordinates`, which may be NULL,
 * or else the matrix's null space. Collective. */
PetscErrorCode near_null_find(Mat a, Vec coordinates, NearNull *near_null);

/* Gives one that has no vectors a constant for each of a node's unknowns. */
PetscErrorCode near_null_add_constants(NearNull *near_null);

#endif
