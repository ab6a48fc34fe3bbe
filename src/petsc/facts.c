#include "facts.h"

/* As for gamg, `count` may be the rank's rows in place of its nodes. */
PetscErrorCode coordinates_keep(PC pc, PetscInt dimensions, PetscInt count, const PetscReal *values,
                                Vec *coordinates)
{
    PetscBool has_matrix = PETSC_FALSE;
    PetscInt rows = 0;
    PetscInt block_size = 1;
    PetscScalar *kept = NULL;
    PetscFunctionBegin;
    PetscCall(PCGetOperatorsSet(pc, NULL, &has_matrix));
    if (has_matrix) {
        Mat a = NULL;
        PetscCall(PCGetOperators(pc, NULL, &a));
        PetscCall(MatGetLocalSize(a, &rows, NULL));
        PetscCall(MatGetBlockSize(a, &block_size));
    }
    const PetscInt length = (count == rows ? count / block_size : count) * dimensions;
    PetscCall(VecDestroy(coordinates));
    PetscCall(VecCreateMPI(COMM_OF(pc), length, PETSC_DETERMINE, coordinates));
    PetscCall(VecSetBlockSize(*coordinates, dimensions));
    PetscCall(VecGetArrayWrite(*coordinates, &kept));
    for (PetscInt k = 0; k < length; k++) {
        kept[k] = values[k];
    }
    PetscCall(VecRestoreArrayWrite(*coordinates, &kept));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscScalar *next_column(const NearNull *near_null)
{
    return near_null->vectors + (size_t)near_null->count * (size_t)near_null->rows;
}

/* The two parts of a complex vector count as two. */
static PetscErrorCode append(NearNull *near_null, Vec vector)
{
    const PetscScalar *values = NULL;
    PetscInt rows = 0;
    PetscFunctionBegin;
    PetscCall(VecGetLocalSize(vector, &rows));
    bool is_misfit = rows != near_null->rows;
    PetscCall(on_any_rank(COMM_OF(vector), &is_misfit));
    PetscCheck(!is_misfit, PETSC_COMM_SELF, PETSC_ERR_ARG_SIZ,
               "Strata: a near-null vector is not laid out as the matrix is; here they have "
               "%" PetscInt_FMT " and %" PetscInt_FMT " rows",
               rows, near_null->rows);
    PetscCall(VecGetArrayRead(vector, &values));
    for (int part = 0; part <= PetscDefined(USE_COMPLEX); part++) {
        PetscScalar *column = next_column(near_null);
        bool is_nonzero = false;
        for (PetscInt i = 0; i < rows; i++) {
            column[i] = part == 0 ? PetscRealPart(values[i]) : PetscImaginaryPart(values[i]);
            is_nonzero |= column[i] != 0;
        }
        PetscCall(on_any_rank(COMM_OF(vector), &is_nonzero));
        near_null->count += is_nonzero;
    }
    PetscCall(VecRestoreArrayRead(vector, &values));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The constant alone is multigrid's own default. */
static PetscErrorCode take_space(NearNull *near_null, MatNullSpace space)
{
    PetscBool has_constant = PETSC_FALSE;
    PetscInt count = 0;
    const Vec *vectors = NULL;
    PetscFunctionBegin;
    PetscCall(MatNullSpaceGetVecs(space, &has_constant, &count, &vectors));
    if (count == 0) {
        PetscFunctionReturn(PETSC_SUCCESS);
    }
    const size_t columns = (size_t)count * (1 + PetscDefined(USE_COMPLEX)) + 1;
    PetscCall(PetscMalloc1(columns * (size_t)near_null->rows, &near_null->vectors));
    for (PetscInt i = 0; i < near_null->rows && has_constant; i++) {
        near_null->vectors[i] = 1;
    }
    near_null->count = has_constant;
    for (PetscInt j = 0; j < count; j++) {
        PetscCall(append(near_null, vectors[j]));
    }
    PetscCheck(near_null->count <= STRATA_MAX_NULL_VECTORS, PETSC_COMM_SELF,
               PETSC_ERR_ARG_OUTOFRANGE,
               "Strata: there are %" PetscInt_FMT " near-null vectors, and the limit is %d",
               near_null->count, STRATA_MAX_NULL_VECTORS);
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Coordinates give rigid motions only if a node has one unknown for each dimension. */
static PetscErrorCode take_rigid_motions(NearNull *near_null, Mat a, Vec coordinates)
{
    PetscInt dimensions = 0;
    PetscInt length = 0;
    PetscInt rows = 0;
    MatNullSpace motions = NULL;
    PetscFunctionBegin;
    PetscCall(VecGetBlockSize(coordinates, &dimensions));
    PetscCall(VecGetSize(coordinates, &length));
    PetscCall(MatGetSize(a, &rows, NULL));
    if (length == rows && (dimensions == 2 || dimensions == 3)) {
        near_null->block_size = dimensions;
        PetscCall(MatNullSpaceCreateRigidBody(coordinates, &motions));
        PetscCall(take_space(near_null, motions));
        PetscCall(MatNullSpaceDestroy(&motions));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode near_null_find(Mat a, Vec coordinates, NearNull *near_null)
{
    MatNullSpace near = NULL;
    MatNullSpace exact = NULL;
    PetscFunctionBegin;
    *near_null = (NearNull){0};
    PetscCall(MatGetBlockSize(a, &near_null->block_size));
    PetscCall(MatGetLocalSize(a, &near_null->rows, NULL));
    PetscCall(MatGetNearNullSpace(a, &near));
    PetscCall(MatGetNullSpace(a, &exact));
    if (near != NULL) {
        PetscCall(take_space(near_null, near));
    } else if (coordinates != NULL) {
        PetscCall(take_rigid_motions(near_null, a, coordinates));
    }
    if (near_null->count == 0 && exact != NULL) {
        PetscCall(PetscFree(near_null->vectors));
        PetscCall(take_space(near_null, exact));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode near_null_add_constants(NearNull *near_null)
{
    const size_t rows = (size_t)near_null->rows;
    const size_t size = (size_t)near_null->block_size;
    PetscFunctionBegin;
    if (near_null->count == 0) {
        near_null->count = near_null->block_size;
        near_null->are_constants = true;
        PetscCall(PetscFree(near_null->vectors));
        PetscCall(PetscCalloc1(rows * size, &near_null->vectors));
        for (size_t i = 0; i < rows; i++) {
            near_null->vectors[i % size * rows + i] = 1;
        }
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}
