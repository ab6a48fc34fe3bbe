/* A rank's diagonal block of a PETSc matrix as a Strata matrix, and the way to it for vectors. */
#ifndef STRATA_PETSC_BLOCK_H
#define STRATA_PETSC_BLOCK_H

#include "common.h"

/* While these stay the same, only the values can have changed. PETSc's own flag for that speaks of
 * the whole matrix, and not alike on every rank. */
typedef struct {
    Identity identity;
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
    void *staging; /* Two device vectors, once a host vector has needed them. */
} Block;

/* Brings the block up to date with `whole`, which is AIJ. If that takes a new context and matrix,
 * what was made from the old ones must go, even if this fails. */
PetscErrorCode block_update(Block *block, Mat whole, strata_context_options place, bool *is_new);

/* Column-major blocks, and their leading dimensions. */
typedef struct {
    PetscInt width;
    const PetscScalar *b;
    PetscInt ldb;
    PetscScalar *x;
    PetscInt ldx;
} Columns;

/* x = op(an inverse) b, in the memory of the block's context. */
typedef struct {
    strata_status (*apply)(void *object, strata_op op, Columns columns);
    void *object;
    strata_op op;
} Inverse;

/* These apply it to this rank's rows, wherever they are. */
PetscErrorCode block_apply(Block *block, Inverse inverse, Vec b, Vec x);
PetscErrorCode block_apply_dense(Block *block, Inverse inverse, Mat b, Mat x);

void block_release(Block *block);

#endif
