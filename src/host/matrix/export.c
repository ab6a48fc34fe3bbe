/* From a matrix to the caller's arrays. */
#include "core/arguments.h"
#include "core/trace.h"
#include "core/transfer.h"
#include "matrix/matrix.h"

strata_status strata_matrix_view(const strata_matrix *matrix, strata_csr *view)
{
    REQUIRE_GIVEN(matrix);
    const Csr csr = matrix->pattern->csr;
    const strata_csr result = {
        .rows = csr.rows,
        .cols = csr.cols,
        .nnz = csr.nnz,
        .offsets = csr.offsets,
        .columns = csr.columns,
        .values = matrix->values,
        .type = matrix->type,
        .index = STRATA_I32,
        .memory = STRATA_DEVICE,
    };
    return WRITE_STRUCT(view, &result);
}

/* `to` says where the indices go, and in what form. */
static strata_status export_indices(Arena *scratch, const int32_t *indices, strata_memory memory,
                                    Indices to)
{
    if (to.data == NULL) {
        return STRATA_OK;
    }
    strata_context *context = scratch->context;
    void *output = (void *)to.data;
    const size_t bytes = index_bytes(to.width, to.count);
    if (to.width == STRATA_I32 && to.base == 0) {
        return caller_copy(context, memory, output, indices, bytes);
    }
    void *staged = stage_output(scratch, memory, output, bytes);
    TRY(arena_status(scratch));
    TRY(context->backend->pattern->widen(context, indices, to.count, to.width, to.base, staged));
    return deliver_output(context, output, staged, bytes);
}

static strata_status export_arrays(const strata_matrix *matrix, Arena *scratch,
                                   strata_memory memory, Indices offsets, Indices columns,
                                   void *values)
{
    const Csr csr = matrix->pattern->csr;
    TRY(export_indices(scratch, csr.offsets, memory, offsets));
    TRY(export_indices(scratch, csr.columns, memory, columns));
    return caller_copy(matrix->context, memory, values, matrix->values,
                       values != NULL ? value_bytes(matrix->type, csr.nnz) : 0);
}

strata_status strata_matrix_export(const strata_matrix *matrix, strata_index index, int32_t base,
                                   strata_memory memory, void *offsets, void *columns, void *values)
{
    TRACE("matrix export");
    REQUIRE_GIVEN(matrix);
    strata_context *context = matrix->context;
    const Csr csr = matrix->pattern->csr;
    TRY(check_tag(index, STRATA_I64, "index"));
    TRY(check_tag(base, 1, "base"));
    if (index == STRATA_I32 && offsets != NULL) {
        TRY(check_count((int64_t)csr.nnz + base, "the last offset"));
    }
    const Indices to_offsets = {offsets, (int64_t)csr.rows + 1, index, base};
    const Indices to_columns = {columns, csr.nnz, index, base};
    TRY(check_optional(context, memory, offsets, to_offsets.count, index_bytes(index, 1),
                       "offsets"));
    TRY(check_optional(context, memory, columns, csr.nnz, index_bytes(index, 1), "columns"));
    TRY(check_optional(context, memory, values, csr.nnz, value_bytes(matrix->type, 1), "values"));
    Arena scratch = {.context = context};
    return arena_release(&scratch,
                         ON_DEVICE(context, export_arrays(matrix, &scratch, memory, to_offsets,
                                                          to_columns, values)));
}

static strata_status export_diagonal(const strata_matrix *matrix, Arena *scratch, int32_t length,
                                     strata_memory memory, int32_t *positions, void *values)
{
    strata_context *context = matrix->context;
    const size_t position_bytes = index_bytes(STRATA_I32, length);
    const size_t diagonal_bytes = value_bytes(matrix->type, length);
    int32_t *staged_positions = stage_output(scratch, memory, positions, position_bytes);
    void *staged_values = stage_output(scratch, memory, values, diagonal_bytes);
    TRY(arena_status(scratch));
    TRY(context->backend->values->diagonal(context, matrix->type, matrix->pattern->csr,
                                           matrix->values, staged_positions, staged_values));
    TRY(deliver_output(context, positions, staged_positions, position_bytes));
    return deliver_output(context, values, staged_values, diagonal_bytes);
}

strata_status strata_matrix_diagonal(const strata_matrix *matrix, strata_memory memory,
                                     int32_t *positions, void *values)
{
    REQUIRE_GIVEN(matrix);
    strata_context *context = matrix->context;
    const int32_t length = diagonal_length(matrix->pattern->csr);
    TRY(check_optional(context, memory, positions, length, sizeof *positions, "positions"));
    TRY(check_optional(context, memory, values, length, value_bytes(matrix->type, 1), "values"));
    Arena scratch = {.context = context};
    return arena_release(&scratch, ON_DEVICE(context, export_diagonal(matrix, &scratch, length,
                                                                      memory, positions, values)));
}
