#include "prolongator.h"

#include "rows.h"

/* Aggregates of fewer rows than this, on average, show anisotropy. P's entries along the weak
 * couplings would then fill the coarse levels. */
static const double least_isotropic_size = 6;
/* A row's entries below this share of its largest are then dropped. */
static const PetscReal least_kept_share = 0.1;

/* Dropped entries are added to that of the row's own aggregate, so that P still interpolates the
 * near-null vector. A row with no aggregate has an `own` of -1, and uses its largest entry. */
static void append_truncated(Rows *rows, PetscInt own, PetscInt length, const PetscInt *columns,
                             const PetscScalar *values)
{
    PetscInt largest = 0;
    PetscInt place = 0;
    PetscScalar dropped = 0;
    for (PetscInt k = 1; k < length; k++) {
        largest = PetscAbsScalar(values[k]) > PetscAbsScalar(values[largest]) ? k : largest;
    }
    for (PetscInt k = 0; k < length; k++) {
        const bool takes_rest = own >= 0 ? columns[k] == own : k == largest;
        place = takes_rest ? rows->entries : place;
        if (takes_rest ||
            PetscAbsScalar(values[k]) >= least_kept_share * PetscAbsScalar(values[largest])) {
            rows_append(rows, columns[k], values[k]);
        } else {
            dropped += values[k];
        }
    }
    rows->values[place] += dropped;
    rows_end_row(rows);
}

static PetscErrorCode truncate_rows(Mat t, Mat *p)
{
    Mat full = *p;
    PetscInt first = 0;
    PetscInt count = 0;
    PetscInt own_columns = 0;
    MatInfo info = {0};
    Rows rows = {0};
    PetscFunctionBegin;
    PetscCall(MatGetOwnershipRange(full, &first, NULL));
    PetscCall(MatGetLocalSize(full, &count, &own_columns));
    PetscCall(MatGetInfo(full, MAT_LOCAL, &info));
    PetscCall(rows_begin(&rows, count, (size_t)info.nz_used));
    for (PetscInt row = first; row < first + count; row++) {
        PetscInt length = 0;
        const PetscInt *columns = NULL;
        const PetscScalar *values = NULL;
        PetscCall(MatGetRow(t, row, &length, &columns, NULL));
        const PetscInt own = length > 0 ? columns[0] : -1;
        PetscCall(MatRestoreRow(t, row, &length, &columns, NULL));
        PetscCall(MatGetRow(full, row, &length, &columns, &values));
        append_truncated(&rows, own, length, columns, values);
        PetscCall(MatRestoreRow(full, row, &length, &columns, &values));
    }
    PetscCall(rows_finish(&rows, full, own_columns, p));
    PetscCall(MatDestroy(&full));
    PetscFunctionReturn(PETSC_SUCCESS);
}

PetscErrorCode prolongator_create(Mat a, Mat t, Weights weights, bool is_scalar, Mat *p)
{
    Vec factors = NULL;
    PetscInt rows = 0;
    PetscInt columns = 0;
    PetscFunctionBegin;
    PetscCall(inverse_diagonal(weights.inverse, &factors));
    PetscCall(VecScale(factors, -4 / (3 * weights.radius)));
    PetscCall(MatMatMult(a, t, MAT_INITIAL_MATRIX, PETSC_DEFAULT, p));
    PetscCall(MatProductClear(*p));
    PetscCall(MatDiagonalScale(*p, factors, NULL));
    PetscCall(MatAXPY(*p, 1, t, SUBSET_NONZERO_PATTERN));
    PetscCall(VecDestroy(&factors));
    if (PetscDefined(USE_COMPLEX)) {
        PetscCall(MatRealPart(*p));
    }
    PetscCall(MatGetSize(t, &rows, &columns));
    if (is_scalar && (double)rows < least_isotropic_size * (double)columns) {
        PetscCall(truncate_rows(t, p));
    }
    PetscFunctionReturn(PETSC_SUCCESS);
}
