#include "weights.h"

#include "rows.h"

enum { ESTIMATING_ITERATIONS = 10 };

static const PetscReal most_asymmetry = 1e-4;
/* A floor on the estimated radius. With less, smoothing P could cancel the entry of an aggregate of
 * one row. */
static const PetscReal least_radius = 1.75;

/* |A z|^2 = z^H A (A z) for a Hermitian A. The two differ by about the square of the skew part. */
PetscErrorCode is_nearly_hermitian(Mat a, bool *is_hermitian)
{
    Vec z = NULL;
    Vec *images = NULL;
    PetscScalar square = 0;
    PetscScalar mirrored = 0;
    PetscFunctionBegin;
    PetscCall(MatCreateVecs(a, &z, NULL));
    PetscCall(VecDuplicateVecs(z, 2, &images));
    PetscCall(VecSetRandom(z, NULL));
    PetscCall(VecShift(z, -0.5));
    PetscCall(MatMult(a, z, images[0]));
    PetscCall(MatMult(a, images[0], images[1]));
    PetscCall(VecDot(images[0], images[0], &square));
    PetscCall(VecDot(images[1], z, &mirrored));
    PetscCall(VecDestroyVecs(2, &images));
    PetscCall(VecDestroy(&z));
    *is_hermitian = PetscAbsScalar(square - mirrored) <= most_asymmetry * PetscAbsScalar(square);
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode estimate_radius(Mat a, PetscReal *radius)
{
    KSP ksp = NULL;
    PC jacobi = NULL;
    Vec x = NULL;
    Vec b = NULL;
    PetscReal least = 0;
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PetscFunctionBegin;
    PetscCall(KSPCreate(COMM_OF(a), &ksp));
    /* Or it would answer to the options of the application's own solver. */
    PetscCall(KSPSetOptionsPrefix(ksp, "pc_strata_estimate_"));
    PetscCall(KSPSetType(ksp, KSPCG));
    PetscCall(KSPGetPC(ksp, &jacobi));
    PetscCall(PCSetType(jacobi, PCJACOBI));
    PetscCall(KSPSetOperators(ksp, a, a));
    PetscCall(KSPSetTolerances(ksp, 0, 0, PETSC_MAX_REAL, ESTIMATING_ITERATIONS));
    PetscCall(KSPSetComputeSingularValues(ksp, PETSC_TRUE));
    PetscCall(MatCreateVecs(a, &x, &b));
    /* This b is in the range of a singular A too. */
    PetscCall(VecSetRandom(x, NULL));
    PetscCall(MatMult(a, x, b));
    PetscCall(KSPSolve(ksp, b, x));
    PetscCall(KSPGetConvergedReason(ksp, &reason));
    *radius = (PetscReal)NAN;
    if (reason != KSP_DIVERGED_NANORINF) {
        PetscCall(KSPComputeExtremeSingularValues(ksp, radius, &least));
        *radius = PetscMax(*radius, least_radius);
    }
    PetscCall(VecDestroy(&x));
    PetscCall(VecDestroy(&b));
    PetscCall(KSPDestroy(&ksp));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* Each column's sum is gathered on the rank that owns it. */
static PetscErrorCode sum_magnitudes(Mat a, Vec of_rows, Vec of_columns)
{
    PetscInt first = 0;
    PetscInt past = 0;
    PetscFunctionBegin;
    PetscCall(MatGetOwnershipRange(a, &first, &past));
    for (PetscInt row = first; row < past; row++) {
        PetscInt length = 0;
        const PetscInt *columns = NULL;
        const PetscScalar *values = NULL;
        PetscReal sum = 0;
        PetscCall(MatGetRow(a, row, &length, &columns, &values));
        for (PetscInt k = 0; k < length; k++) {
            sum += PetscAbsScalar(values[k]);
            PetscCall(VecSetValue(of_columns, columns[k], PetscAbsScalar(values[k]), ADD_VALUES));
        }
        PetscCall(MatRestoreRow(a, row, &length, &columns, &values));
        PetscCall(VecSetValue(of_rows, row, sum, ADD_VALUES));
    }
    PetscCall(VecAssemblyBegin(of_rows));
    PetscCall(VecAssemblyEnd(of_rows));
    PetscCall(VecAssemblyBegin(of_columns));
    PetscCall(VecAssemblyEnd(of_columns));
    PetscFunctionReturn(PETSC_SUCCESS);
}

/* A weight has its diagonal's phase. A row that depends on no other, such as the identity's, cannot
 * make the smoother diverge, and keeps its own sum. */
static PetscErrorCode make_bounding_matrix(Mat a, Vec const *sums, Vec diagonal, Mat *inverse)
{
    const Vec vectors[] = {sums[0], sums[1], diagonal};
    const PetscScalar *values[3];
    PetscInt first = 0;
    PetscInt past = 0;
    Rows rows = {0};
    PetscFunctionBegin;
    PetscCall(MatGetOwnershipRange(a, &first, &past));
    PetscCall(rows_begin(&rows, past - first, (size_t)(past - first)));
    for (int k = 0; k < 3; k++) {
        PetscCall(VecGetArrayRead(vectors[k], &values[k]));
    }
    for (PetscInt i = 0; i < past - first; i++) {
        const PetscReal size = PetscAbsScalar(values[2][i]);
        const PetscReal of_row = PetscRealPart(values[0][i]);
        const PetscReal sum = of_row > size ? PetscMax(of_row, PetscRealPart(values[1][i])) : size;
        rows_append(&rows, first + i, size > 0 ? values[2][i] / size * sum : sum);
        rows_end_row(&rows);
    }
    for (int k = 0; k < 3; k++) {
        PetscCall(VecRestoreArrayRead(vectors[k], &values[k]));
    }
    PetscCall(rows_finish(&rows, a, past - first, inverse));
    PetscFunctionReturn(PETSC_SUCCESS);
}

static PetscErrorCode bound_radius(Weights *weights, Mat a)
{
    Vec diagonal = NULL;
    Vec *sums = NULL;
    PetscReal total = 0;
    PetscFunctionBegin;
    PetscCall(MatCreateVecs(a, NULL, &diagonal));
    PetscCall(MatGetDiagonal(a, diagonal));
    PetscCall(VecDuplicateVecs(diagonal, 2, &sums));
    PetscCall(sum_magnitudes(a, sums[0], sums[1]));
    PetscCall(make_bounding_matrix(a, sums, diagonal, &weights->inverse));
    PetscCall(VecNorm(sums[0], NORM_1, &total));
    weights->radius = PetscIsInfOrNanReal(total) ? total : 1;
    PetscCall(VecDestroyVecs(2, &sums));
    PetscCall(VecDestroy(&diagonal));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode weights_find(Weights *weights, Mat a, bool is_hermitian)
{
    PetscFunctionBegin;
    PetscCall(MatDestroy(&weights->inverse));
    if (is_hermitian) {
        PetscCall(PetscObjectReference((PetscObject)a));
        weights->inverse = a;
    }
    PetscCall(is_hermitian ? estimate_radius(a, &weights->radius) : bound_radius(weights, a));
    PetscFunctionReturn(PETSC_SUCCESS);
}
