#include "common.h"

PetscErrorCode identity_of(Mat a, Identity *identity)
{
    PetscFunctionBegin;
    PetscCall(PetscObjectGetId((PetscObject)a, &identity->id));
    PetscCall(MatGetNonzeroState(a, &identity->nonzero_state));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode on_any_rank(MPI_Comm comm, bool *flag)
{
    PetscInt ranks = 0;
    PetscFunctionBegin;
    PetscCall(sum_over_ranks(comm, *flag, &ranks));
    *flag = ranks > 0;
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode sum_over_ranks(MPI_Comm comm, PetscInt own, PetscInt *sum)
{
    PetscFunctionBegin;
    PetscCallMPI(MPI_Allreduce(&own, sum, 1, MPIU_INT, MPI_SUM, comm));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* The error is each rank's own, as PETSc ends all ranks but one after a collective error. */
PetscErrorCode fail_together(MPI_Comm comm, PetscErrorCode own)
{
    struct {
        int code;
        int rank;
    } worst = {(int)own, 0};
    PetscFunctionBegin;
    PetscCallMPI(MPI_Comm_rank(comm, &worst.rank));
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &worst, 1, MPI_2INT, MPI_MAXLOC, comm));
    if (worst.code == (int)own) {
        PetscCall(own);
    }
    PetscCheck(worst.code == 0, PETSC_COMM_SELF, (PetscErrorCode)worst.code,
               "Strata failed on rank %d", worst.rank);
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode count_active_ranks(Mat a, PetscInt *ranks)
{
    PetscInt rows = 0;
    PetscFunctionBegin;
    PetscCall(MatGetLocalSize(a, &rows, NULL));
    PetscCall(sum_over_ranks(COMM_OF(a), rows > 0, ranks));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode inverse_diagonal(Mat a, Vec *inverse)
{
    PetscFunctionBegin;
    PetscCall(MatCreateVecs(a, NULL, inverse));
    PetscCall(MatGetDiagonal(a, *inverse));
    PetscCall(VecReciprocal(*inverse));
    PetscFunctionReturn(PETSC_SUCCESS);
}
