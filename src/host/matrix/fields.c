#include "matrix/fields.h"

#include "common/contract/coupling_ops.h"
#include "core/arrays.h"
#include "core/transfer.h"
#include "matrix/given_columns.h"

#include <inttypes.h>
#include <strata/facts.h>

static strata_status check_schur_rows(const strata_matrix *schur, int32_t field_rows)
{
    REQUIRE(schur == NULL || schur->pattern->csr.rows == field_rows,
            "the Schur matrix has %d rows, but field 1 has %d", schur->pattern->csr.rows,
            field_rows);
    return STRATA_OK;
}

/* Checks the fields in ranks[1..rows], on the host, and replaces them by their prefix sums. */
static strata_status rank_fields(const strata_matrix *matrix, int32_t *ranks)
{
    const int32_t rows = matrix->pattern->csr.rows;
    for (int32_t row = 0; row < rows; row++) {
        const int32_t field = ranks[row + 1];
        if (field != 0 && field != 1) {
            return FAIL_AT_ROW(STRATA_ERROR_ARGUMENT, row,
                               "the field of %s is %d, but must be 0 or 1",
                               row_name(row, matrix->base).text, field);
        }
        ranks[row + 1] += ranks[row];
    }
    REQUIRE(ranks[rows] > 0 && ranks[rows] < rows,
            "field %d is empty, as all %d rows are in field %d", ranks[rows] == 0, rows,
            ranks[rows] > 0);
    return check_schur_rows(matrix->facts.schur, ranks[rows]);
}

static strata_status take_fields(Arena *scratch, strata_matrix *matrix, int32_t rows,
                                 const int32_t *fields)
{
    TRY(context_refuse_capture(matrix->context, "stating a fact"));
    int32_t *ranks = HOST_ARRAY_IN(scratch, int32_t, (size_t)rows + 1);
    TRY(arena_status(scratch));
    TRY(host_copy(matrix->context, ranks + 1, fields, index_bytes(STRATA_I32, rows)));
    TRY(rows > 0 ? rank_fields(matrix, ranks) : STRATA_OK);
    const void *stored = matrix->facts.fields.ranks;
    TRY(replace_fact(matrix, ranks, rows > 0 ? index_bytes(STRATA_I32, (int64_t)rows + 1) : 0,
                     &stored));
    matrix->facts.fields = (Fields){{rows - ranks[rows], ranks[rows]}, stored};
    return STRATA_OK;
}

strata_status strata_matrix_set_fields(strata_matrix *matrix, strata_memory memory, int64_t rows,
                                       const int32_t *fields)
{
    TRY(matrix_require_square(matrix, "a pair of fields"));
    REQUIRE(rows == 0 || rows == matrix->pattern->csr.rows,
            "rows is %" PRId64 " for the fields, but the matrix has %d", rows,
            matrix->pattern->csr.rows);
    TRY(check_array(matrix->context, memory, fields, rows, sizeof *fields, "fields"));
    Arena scratch = {.context = matrix->context};
    return ON_DEVICE(matrix->context,
                     arena_release(&scratch, take_fields(&scratch, matrix, (int32_t)rows, fields)));
}

/* A Schur matrix must be smaller than its matrix, which also rules out cycles of references. */
static strata_status check_schur(const strata_matrix *matrix, const strata_matrix *schur)
{
    const Csr csr = schur->pattern->csr;
    const Fields fields = matrix->facts.fields;
    REQUIRE(schur->context == matrix->context, "the Schur matrix belongs to another context");
    REQUIRE(schur->type == matrix->type, "the Schur matrix has another value type");
    REQUIRE(csr.rows == csr.cols, "the Schur matrix must be square, and is %d x %d", csr.rows,
            csr.cols);
    TRY(fields.ranks != NULL ? check_schur_rows(schur, fields.rows[1]) : STRATA_OK);
    REQUIRE(csr.rows < matrix->pattern->csr.rows,
            "the Schur matrix has %d rows, but field 1 is only a part of the matrix's %d", csr.rows,
            matrix->pattern->csr.rows);
    return STRATA_OK;
}

strata_status strata_matrix_set_schur_matrix(strata_matrix *matrix, strata_matrix *schur)
{
    TRY(matrix_require_square(matrix, "a Schur matrix"));
    TRY(schur != NULL ? check_schur(matrix, schur) : STRATA_OK);
    strata_matrix *replaced = matrix->facts.schur;
    matrix->facts.schur = matrix_retain(schur);
    strata_matrix_destroy(replaced);
    return STRATA_OK;
}

strata_status matrix_fields(Arena *arena, const strata_matrix *matrix, Fields *fields)
{
    strata_context *context = matrix->context;
    const int32_t rows = matrix->pattern->csr.rows;
    const Fields stated = matrix->facts.fields;
    int32_t *ranks = ARENA_ARRAY(arena, int32_t, (size_t)rows + 1);
    TRY(arena_status(arena));
    if (stated.ranks != NULL) {
        *fields = (Fields){{stated.rows[0], stated.rows[1]}, ranks};
        return device_copy(context, ranks, stated.ranks,
                           index_bytes(STRATA_I32, (int64_t)rows + 1));
    }
    int32_t zeros = 0;
    TRY(context->backend->coupling->rank_zero_diagonals(context, sparse_of(matrix), ranks, &zeros));
    *fields = (Fields){{rows - zeros, zeros}, ranks};
    /* More constraints than unknowns would make A singular. */
    if (zeros == 0 || zeros > rows - zeros) {
        return FAIL(STRATA_ERROR_UNSUPPORTED,
                    "%d of the %d rows have a zero diagonal, so it shows no saddle point; state "
                    "the fields",
                    zeros, rows);
    }
    return check_schur_rows(matrix->facts.schur, zeros);
}

/* By bisection, as it serves only a message. */
strata_status row_of_place(strata_context *context, Fields fields, int32_t field, int64_t *place)
{
    Span rows = {0, all_rows(fields)};
    while (span_length(rows) > 1) {
        const int32_t middle = rows.begin + span_length(rows) / 2;
        int32_t rank = 0;
        TRY(host_copy(context, &rank, fields.ranks + middle, sizeof rank));
        const int32_t before = field == 1 ? rank : middle - rank;
        rows = before <= *place ? (Span){middle, rows.end} : (Span){rows.begin, middle};
    }
    *place = rows.begin;
    return STRATA_OK;
}
