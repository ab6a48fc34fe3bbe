#include "matrix/null_space.h"

#include "core/transfer.h"
#include "matrix/given_columns.h"

#include <strata/facts.h>

_Static_assert(STRATA_MAX_NULL_VECTORS <= MAX_BASIS, "a null space is a Basis");

/* A file may keep only six or seven digits of A or of a vector. So a vector is null if A, with its
 * rows scaled to 1, leaves this part of it, and is dependent if the others do. */
static const double negligible_part = 1e-5;

strata_status check_null_space(const strata_matrix *matrix, Basis basis, NullCheckScratch scratch)
{
    strata_context *context = matrix->context;
    const VectorOps *ops = context->backend->vector;
    const Sparse a = sparse_of(matrix);
    for (int32_t j = 0; j < basis.count; j++) {
        const char *vector =
            (const char *)basis.vectors + value_bytes(a.type, j * basis_stride(a.csr.rows));
        double sums[NORM_SUMS];
        TRY(ops->residual(
            context,
            (Residual){.a = a, .x = vector, .r = scratch.product, .maxima = scratch.maxima}));
        TRY(ops->norm_sums(context, a.type, a.csr.rows, scratch.product, scratch.maxima,
                           scratch.partials, sums));
        /* A NaN in A is the solve's to report. */
        REQUIRE(!(norm_from_sums(sums) > negligible_part),
                "A does not annihilate vector %d of the null space: with its rows scaled to 1, it "
                "leaves %.2g of it; state it as a near-null vector instead",
                j + matrix->base, norm_from_sums(sums));
    }
    return STRATA_OK;
}

/* Of two columns of a table. */
static double dot(const double *x, const double *y, int64_t rows, int64_t columns)
{
    double sum = 0;
    for (int64_t k = 0; k < rows * columns; k += columns) {
        sum += x[k] * y[k];
    }
    return sum;
}

/* Modified Gram-Schmidt, twice. A dependent column becomes zeros, and the result is false. */
static bool orthonormalize_column(double *table, int64_t rows, int64_t columns, int64_t j)
{
    double *column = table + j;
    const double length = sqrt(dot(column, column, rows, columns));
    for (int64_t turn = 0; turn < 2 * j; turn++) {
        const double *earlier = table + turn % j;
        const double part = dot(column, earlier, rows, columns);
        for (int64_t k = 0; k < rows * columns; k += columns) {
            column[k] -= part * earlier[k];
        }
    }
    const double rest = sqrt(dot(column, column, rows, columns));
    const bool is_independent = rest > negligible_part * length;
    for (int64_t k = 0; k < rows * columns; k += columns) {
        column[k] = is_independent ? column[k] / rest : 0;
    }
    return is_independent;
}

/* The check sees dependent columns too, as zeros, so that its message numbers them as the user
 * does.
 */
static strata_status take_basis(Arena *scratch, strata_matrix *matrix, double *table, int32_t count)
{
    const strata_type type = matrix->type;
    const int32_t rows = matrix->pattern->csr.rows;
    const int64_t stride = basis_stride(rows);
    const size_t bytes = value_bytes(type, stride);
    char *host = arena_host(scratch, bytes * (size_t)count);
    void *vectors = arena_bytes(scratch, bytes * (size_t)count);
    const NullCheckScratch check = {arena_bytes(scratch, bytes), arena_bytes(scratch, bytes),
                                    ARENA_ARRAY(scratch, double, partials_needed(NORM_SUMS))};
    TRY(arena_status(scratch));
    bool is_independent[MAX_BASIS];
    normalize_columns(table, rows, count);
    for (int32_t j = 0; j < count; j++) {
        is_independent[j] = orthonormalize_column(table, rows, count, j);
        for (int64_t row = 0; row < rows; row++) {
            store(type, host, j * stride + row, table[row * count + j]);
        }
    }
    TRY(host_copy(matrix->context, vectors, host, bytes * (size_t)count));
    TRY(check_null_space(matrix, (Basis){count, vectors}, check));

    size_t kept = 0;
    for (int32_t j = 0; j < count; j++) {
        if (is_independent[j]) {
            memmove(host + bytes * kept++, host + bytes * (size_t)j, bytes);
        }
    }
    TRY(replace_fact(matrix, host, bytes * kept, &matrix->facts.null_space.vectors));
    matrix->facts.null_space.count = (int32_t)kept;
    matrix->version++;
    return STRATA_OK;
}

static strata_status take_given(Arena *scratch, strata_matrix *matrix, GivenColumns given)
{
    double *table = NULL;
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
    double *ones = arena_host(scratch, sizeof(double) * (size_t)rows);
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
