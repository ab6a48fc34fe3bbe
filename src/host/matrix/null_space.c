#include "matrix/null_space.h"

#include "core/transfer.h"
#include "matrix/given_columns.h"

#include <strata/facts.h>

_Static_assert(STRATA_MAX_NULL_VECTORS <= MAX_BASIS, "a null space is a Basis");

/* A unit vector v is null if |D^-1 A v| is at most this, where D holds the rows' largest
 * magnitudes. A file may keep only seven digits of A or of v. */
static const double negligible_part = 1e-6;

/* If orthogonalization leaves less than this fraction of a vector, the rest may be rounding noise,
 * or a rotation about a far origin. It is kept only if A annihilates it. */
static const double doubtful_part = 1e-5;

static strata_status find_defect(const strata_matrix *matrix, const void *vector,
                                 NullCheckScratch scratch, double *defect)
{
    strata_context *context = matrix->context;
    const VectorOps *ops = context->backend->vector;
    const Sparse a = sparse_of(matrix);
    double sums[NORM_SUMS];
    TRY(ops->residual(
        context, (Residual){.a = a, .x = vector, .r = scratch.product, .maxima = scratch.maxima}));
    TRY(ops->norm_sums(context, a.type, a.csr.rows, scratch.product, scratch.maxima,
                       scratch.partials, sums));
    *defect = norm_from_sums(sums);
    return STRATA_OK;
}

/* A NaN in A is the solve's to report. */
static strata_status require_null(const strata_matrix *matrix, int32_t index, double defect)
{
    REQUIRE(!(defect > negligible_part),
            "A does not annihilate vector %d of the null space: with its rows scaled to 1, it "
            "leaves %.2g of it; state it as a near-null vector instead",
            index + matrix->base, defect);
    return STRATA_OK;
}

strata_status check_null_space(const strata_matrix *matrix, Basis basis, NullCheckScratch scratch)
{
    const size_t bytes = value_bytes(matrix->type, basis_stride(matrix->pattern->csr.rows));
    for (int32_t j = 0; j < basis.count; j++) {
        double defect = 0;
        TRY(find_defect(matrix, (const char *)basis.vectors + bytes * (size_t)j, scratch, &defect));
        TRY(require_null(matrix, j, defect));
    }
    return STRATA_OK;
}

static Number dot(strata_type type, const Number *x, const Number *y, int64_t rows)
{
    Number sum = 0;
    for (int64_t k = 0; k < rows; k++) {
        sum += times(type, conjugate(x[k]), y[k]);
    }
    return sum;
}

/* A column of a table, over its largest magnitude, so that no square overflows. */
static void take_column(strata_type type, const Number *first, int64_t rows, int64_t stride,
                        Number *column)
{
    double largest = 0;
    for (int64_t row = 0; row < rows; row++) {
        largest = fmax(largest, magnitude(type, first[row * stride]));
    }
    for (int64_t row = 0; row < rows; row++) {
        column[row] = first[row * stride] / (largest > 0 ? largest : 1);
    }
}

/* Modified Gram-Schmidt, twice, against the `count` columns before it. Returns the fraction of its
 * length that remained. */
static double orthonormalize(strata_type type, Number *column, int64_t rows, int64_t count)
{
    const double length = sqrt(real_part(dot(type, column, column, rows)));
    for (int64_t turn = 0; turn < 2 * count; turn++) {
        const Number *earlier = column - (turn % count + 1) * rows;
        const Number part = dot(type, earlier, column, rows);
        for (int64_t k = 0; k < rows; k++) {
            column[k] -= times(type, part, earlier[k]);
        }
    }
    const double rest = sqrt(real_part(dot(type, column, column, rows)));
    for (int64_t k = 0; k < rows && rest > 0; k++) {
        column[k] /= rest;
    }
    return rest > 0 ? rest / length : 0;
}

static strata_status take_basis(Arena *scratch, strata_matrix *matrix, const Number *table,
                                int32_t count)
{
    const strata_type type = matrix->type;
    const int64_t rows = matrix->pattern->csr.rows;
    const size_t bytes = value_bytes(type, basis_stride((int32_t)rows));
    Number *columns = HOST_ARRAY_IN(scratch, Number, rows * count);
    char *basis = arena_host(scratch, bytes * (size_t)count);
    void *vector = arena_bytes(scratch, bytes);
    const NullCheckScratch check = {arena_bytes(scratch, bytes), arena_bytes(scratch, bytes),
                                    ARENA_ARRAY(scratch, double, partials_needed(NORM_SUMS))};
    TRY(arena_status(scratch));
    int32_t kept = 0;
    for (int32_t j = 0; j < count; j++) {
        Number *column = columns + kept * rows;
        char *typed = basis + bytes * (size_t)kept;
        take_column(type, table + j, rows, count, column);
        const double part = orthonormalize(type, column, rows, kept);
        for (int64_t row = 0; row < rows; row++) {
            store(type, typed, row, column[row]);
        }
        double defect = 0;
        TRY(host_copy(matrix->context, vector, typed, bytes));
        TRY(find_defect(matrix, vector, check, &defect));
        if (part > doubtful_part ||
            (part > 4 * machine_epsilon(type) && defect <= negligible_part)) {
            TRY(require_null(matrix, j, defect));
            kept++;
        }
    }
    TRY(replace_fact(matrix, basis, bytes * (size_t)kept, &matrix->facts.null_space.vectors));
    matrix->facts.null_space.count = kept;
    matrix->version++;
    return STRATA_OK;
}

static strata_status take_given(Arena *scratch, strata_matrix *matrix, GivenColumns given)
{
    Number *table = NULL;
    TRY(read_given_columns(scratch, matrix, given, &table));
    return take_basis(scratch, matrix, table, (int32_t)given.columns);
}

strata_status strata_matrix_set_null_space(strata_matrix *matrix, strata_memory memory,
                                           strata_layout layout, int64_t rows, int64_t count,
                                           const void *vectors)
{
    TRY(matrix_require_square(matrix, "a null space"));
    const GivenColumns given = {"vectors", memory, layout, rows, count, vectors};
    TRY(check_given_vectors(matrix, given));
    Arena scratch = {.context = matrix->context};
    return ON_DEVICE(matrix->context, arena_release(&scratch, take_given(&scratch, matrix, given)));
}

static strata_status take_constant(Arena *scratch, strata_matrix *matrix)
{
    TRY(context_refuse_capture(matrix->context, "stating a fact"));
    const int32_t rows = matrix->pattern->csr.rows;
    Number *ones = HOST_ARRAY_IN(scratch, Number, rows);
    TRY(arena_status(scratch));
    for (int32_t row = 0; row < rows; row++) {
        ones[row] = 1;
    }
    return take_basis(scratch, matrix, ones, 1);
}

strata_status strata_matrix_set_constant_null_space(strata_matrix *matrix)
{
    TRY(matrix_require_square(matrix, "a null space"));
    Arena scratch = {.context = matrix->context};
    return ON_DEVICE(matrix->context, arena_release(&scratch, take_constant(&scratch, matrix)));
}
