#include "matrix/given_columns.h"

#include "core/arrays.h"
#include "core/transfer.h"

#include <inttypes.h>
#include <strata/facts.h>

strata_status check_given_vectors(const strata_matrix *matrix, GivenColumns given)
{
    TRY(check_range(given.columns, STRATA_MAX_NULL_VECTORS, "count"));
    REQUIRE(given.columns == 0 || given.rows == matrix->pattern->csr.rows,
            "rows is %" PRId64 " for the vectors, but the matrix has %d", given.rows,
            matrix->pattern->csr.rows);
    return STRATA_OK;
}

strata_status read_given_columns(Arena *scratch, const strata_matrix *matrix, GivenColumns given,
                                 Number **table)
{
    given.rows = given.columns > 0 ? given.rows : 0;
    const int64_t count = given.rows * given.columns;
    TRY(check_tag(given.layout, STRATA_ROW_MAJOR, "layout"));
    TRY(check_values(matrix->context, given.memory, matrix->type, given.values, count, given.name));
    TRY(context_refuse_capture(matrix->context, "stating a fact"));
    void *copy = arena_host(scratch, value_bytes(matrix->type, count));
    *table = arena_host(scratch, sizeof(Number) * (size_t)count);
    TRY(arena_status(scratch));
    TRY(host_copy(matrix->context, copy, given.values, value_bytes(matrix->type, count)));
    for (int64_t row = 0, k = 0; row < given.rows; row++) {
        bool all_finite = true;
        for (int64_t j = 0; j < given.columns; j++, k++) {
            (*table)[k] = load(matrix->type, copy,
                               given.layout == STRATA_ROW_MAJOR ? k : j * given.rows + row);
            all_finite &= is_finite(matrix->type, (*table)[k]);
        }
        if (!all_finite) {
            return FAIL_AT_ROW(STRATA_ERROR_ARGUMENT, row, "%s of the %s holds a NaN or an Inf",
                               row_name(row, matrix->base).text, given.name);
        }
    }
    return STRATA_OK;
}

strata_status replace_fact(strata_matrix *matrix, const void *host, size_t bytes,
                           const void **array)
{
    Arena added = {.context = matrix->context};
    void *copy = bytes > 0 ? arena_bytes(&added, bytes) : NULL;
    TRY(arena_status(&added));
    TRY(arena_keep(&matrix->arena, &added, host_copy(matrix->context, copy, host, bytes)));
    arena_free(&matrix->arena, *array);
    *array = copy;
    return STRATA_OK;
}
