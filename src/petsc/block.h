/* A rank's diagonal block of a PETSc matrix as a Strata matrix, and the way to it for vectors. */
#ifndef STRATA_PETSC_BLOCK_H
#define STRATA_PETSC_BLOCK_H

#include <petscmat.h>
#include <stdbool.h>
#include <strata/strata.h>

#if defined(PETSC_USE_COMPLEX) || \
    !(defined(PETSC_USE_REAL_DOUBLE) || defined(PETSC_USE_REAL_SINGLE))
#error "Strata needs a PETSc whose scalars are float or double, and not complex"
#endif

#if PETSC_VERSION_LT(3, 19, 0)
#define PETSC_SUCCESS 0
#endif

/* Turns a failure of Strata's into one of PETSc's. */
#define STRATA_CALL(call) \
    PetscCheck((call) == STRATA_OK, PETSC_COMM_SELF, PETSC_ERR_LIB, "Strata: %s", \
               strata_error_message())

/* While these stay the same, only the values can have changed. PETSc's own flag for that speaks of
 * the whole matrix, and not alike on every rank. */
typedef struct {
    PetscObjectId id;
    PetscObjectState nonzero_state;
    int64_t rows;
    int64_t nnz;
    PetscScalar *device_values; /* PETSc's, or NULL if the values come through the host. */
    void *stream;
} Origin;

typedef struct {
    Origin origin;
    strata_context *context;
    strata_context_info info;
    strata_matrix *matrix;
    void *offsets; /* Device copies, for a matrix that borrows its values. */
    void *columns;
    void *staging; /* A device vector, once a host vector has needed one. */
} Block;

/* Brings the block up to date with `whole`. If that takes a new context and matrix, what was made
 * from the old ones must go, even if this fails. */
PetscErrorCode block_update(Block *block, Mat whole, strata_context_options place, bool *is_new);

/* x = op(M)^-1 b on this rank's rows, wherever the vectors are. */
PetscErrorCode block_apply(Block *block, strata_precond *precond, strata_op op, Vec b, Vec x);

void block_release(Block *block);

#endif
