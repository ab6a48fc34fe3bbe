#include "aij.h"

static PetscErrorCode convert(Conversion *conversion, Mat a)
{
    Mat fresh = NULL;
    Identity source = {0};
    PetscFunctionBegin;
    PetscCall(identity_of(a, &source));
    bool is_new = conversion->copy == NULL || !is_same(source, conversion->source);
    PetscCall(on_any_rank(COMM_OF(a), &is_new));
    PetscCall(MatConvert(a, MATAIJ, MAT_INITIAL_MATRIX, &fresh));
    if (is_new) {
        PetscCall(MatDestroy(&conversion->copy));
        *conversion = (Conversion){fresh, source};
    } else {
        PetscCall(MatCopy(fresh, conversion->copy, SAME_NONZERO_PATTERN));
        PetscCall(MatDestroy(&fresh));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode as_aij(Conversion *conversion, Mat a, Mat *aij)
{
    MatType type = NULL;
    PetscBool is_aij = PETSC_FALSE;
    PetscBool has_blocks = PETSC_FALSE;
    PetscFunctionBegin;
    PetscCall(MatGetType(a, &type));
    PetscCall(PetscObjectBaseTypeCompareAny((PetscObject)a, &is_aij, MATSEQAIJ, MATMPIAIJ, ""));
    PetscCall(PetscObjectBaseTypeCompareAny((PetscObject)a, &has_blocks, MATSEQBAIJ, MATMPIBAIJ,
                                            MATSEQSBAIJ, MATMPISBAIJ, ""));
    PetscCheck(is_aij || has_blocks, COMM_OF(a), PETSC_ERR_SUP,
               "Strata takes AIJ, BAIJ and SBAIJ matrices, and this one is %s", type);
    PetscCall(is_aij ? MatDestroy(&conversion->copy) : convert(conversion, a));
    *aij = is_aij ? a : conversion->copy;
    PetscFunctionReturn(PETSC_SUCCESS);
}
