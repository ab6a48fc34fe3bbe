#include "matrix/inspect.h"

#include "common/contract/vector_ops.h"
#include "core/arguments.h"

static strata_status measure(const strata_matrix *matrix, ValueStatistics *statistics)
{
    return matrix->context->backend->values->measure(
        matrix->context, matrix->type, matrix->pattern->csr, matrix->values, statistics);
}

strata_status matrix_statistics(const strata_matrix *matrix, const ValueStatistics *known,
                                ValueStatistics *statistics)
{
    *statistics = known != NULL ? *known : (ValueStatistics){0};
    return known != NULL ? STRATA_OK : measure(matrix, statistics);
}

strata_status matrix_norm(Arena *scratch, const strata_matrix *matrix, double *norm)
{
    strata_context *context = matrix->context;
    double *partials = ARENA_ARRAY(scratch, double, partials_needed(NORM_SUMS));
    TRY(arena_status(scratch));
    double sums[NORM_SUMS];
    TRY(context->backend->vector->norm_sums(context, matrix->type, matrix->pattern->csr.nnz,
                                            matrix->values, NULL, partials, sums));
    *norm = norm_from_sums(sums);
    return STRATA_OK;
}

static strata_status inspect(const strata_matrix *matrix, Arena *scratch,
                             strata_matrix_properties *properties)
{
    const Csr csr = matrix->pattern->csr;
    TRY(matrix_norm(scratch, matrix, &properties->frobenius_norm));

    ValueStatistics statistics = {.wants_proof = 1};
    TRY(measure(matrix, &statistics));
    properties->symmetric = csr.rows == csr.cols && !statistics.asymmetric;
    properties->hermitian = csr.rows == csr.cols && !statistics.non_hermitian;
    properties->finite = !statistics.non_finite;
    properties->positive_diagonals =
        (int64_t)(statistics.rows.positive - statistics.rows.positive_but_complex);

    TRY(pattern_split(matrix->pattern));
    properties->missing_diagonals = matrix->pattern->missing_diagonals;
    return STRATA_OK;
}

strata_status strata_matrix_inspect(const strata_matrix *matrix,
                                    strata_matrix_properties *properties)
{
    REQUIRE_GIVEN(matrix);
    TRY(check_struct(properties, "properties"));
    Arena scratch = {.context = matrix->context};
    strata_matrix_properties result = {0};
    TRY(arena_release(&scratch, ON_DEVICE(matrix->context, inspect(matrix, &scratch, &result))));
    return WRITE_STRUCT(properties, &result);
}
