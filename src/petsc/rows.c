#include "rows.h"

PetscErrorCode rows_begin(Rows *rows, PetscInt count, size_t most_entries)
{
    PetscFunctionBegin;
    *rows = (Rows){0};
    PetscCall(PetscCalloc3(count + 1, &rows->offsets, most_entries + 1, &rows->columns,
                           most_entries + 1, &rows->values));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode rows_finish(Rows *rows, Mat model, PetscInt own_columns, Mat *a)
{
    MatType type = NULL;
    PetscFunctionBegin;
    PetscCall(MatGetType(model, &type));
    PetscCall(MatCreate(COMM_OF(model), a));
    PetscCall(MatSetSizes(*a, rows->count, own_columns, PETSC_DETERMINE, PETSC_DETERMINE));
    PetscCall(MatSetType(*a, type));
    PetscCall(MatMPIAIJSetPreallocationCSR(*a, rows->offsets, rows->columns, rows->values));
    PetscCall(PetscFree3(rows->offsets, rows->columns, rows->values));
    PetscFunctionReturn(PETSC_SUCCESS);
}
