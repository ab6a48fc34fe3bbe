/* From a matrix to the caller's arrays. */
#include "core/arrays.h"
#include "core/trace.h"
#include "core/transfer.h"
#include "matrix/index_output.h"
#include "matrix/matrix.h"

strata_status strata_matrix_view(const strata_matrix *matrix, strata_csr *view)
{
    REQUIRE_GIVEN(matrix);
    const Csr csr = matrix->pattern->csr;
    const strata_csr result = {
        .rows = csr.rows,
        .cols = csr.cols,
        .nnz = csr.nnz,
        .row_offsets = csr.offsets,
        .col_indices = csr.columns,
        .values = matrix->values,
        .type = matrix->type,
        .index = STRATA_I32,
        .memory = STRATA_DEVICE,
    };
    return WRITE_STRUCT(view, &result);
}

static strata_status export_arrays(const strata_matrix *matrix, Arena *scratch, IndexOutput offsets,
                                   IndexOutput columns, void *values)
{
    const Csr csr = matrix->pattern->csr;
    TRY(deliver_indices(scratch, csr.offsets, offsets));
    TRY(deliver_indices(scratch, csr.columns, columns));
    return caller_copy(matrix->context, columns.memory, values, matrix->values,
                       values != NULL ? value_bytes(matrix->type, csr.nnz) : 0);
}

strata_status strata_matrix_export(const strata_matrix *matrix, strata_index index, int32_t base,
                                   strata_memory memory, void *row_offsets, void *col_indices,
                                   void *values)
{
    TRACE("matrix export");
    REQUIRE_GIVEN(matrix);
    strata_context *context = matrix->context;
    const Csr csr = matrix->pattern->csr;
    const IndexOutput offsets = {"row_offsets", row_offsets, (int64_t)csr.rows + 1,
                                 index,         base,        memory};
    const IndexOutput columns = {"col_indices", col_indices, csr.nnz, index, base, memory};
    TRY(check_index_output(context, offsets));
    TRY(check_index_output(context, columns));
    TRY(check_optional(context, memory, values, csr.nnz, value_bytes(matrix->type, 1), "values"));
    const Extent of_values = {"values", values, value_bytes(matrix->type, csr.nnz)};
    TRY(check_disjoint(index_extent(offsets), index_extent(columns)));
    TRY(check_disjoint(index_extent(offsets), of_values));
    TRY(check_disjoint(index_extent(columns), of_values));
    if (index == STRATA_I32 && row_offsets != NULL) {
        TRY(check_count((int64_t)csr.nnz + base, "the last offset"));
    }
    Arena scratch = {.context = context};
    return arena_release(
        &scratch, ON_DEVICE(context, export_arrays(matrix, &scratch, offsets, columns, values)));
}

static strata_status export_diagonal(const strata_matrix *matrix, Arena *scratch,
                                     IndexOutput positions, void *values)
{
    strata_context *context = matrix->context;
    const size_t bytes = value_bytes(matrix->type, positions.count);
    int32_t *staged_positions = stage_indices(scratch, positions);
    void *staged_values = stage_output(scratch, positions.memory, values, bytes);
    TRY(arena_status(scratch));
    TRY(context->backend->values->diagonal(context, matrix->type, matrix->pattern->csr,
                                           matrix->values, staged_positions, staged_values));
    TRY(deliver_indices(scratch, staged_positions, positions));
    return deliver_output(context, values, staged_values, bytes);
}

strata_status strata_matrix_diagonal(const strata_matrix *matrix, strata_index index, int32_t base,
                                     strata_memory memory, void *positions, void *values)
{
    REQUIRE_GIVEN(matrix);
    strata_context *context = matrix->context;
    const int32_t length = diagonal_length(matrix->pattern->csr);
    const IndexOutput output = {"positions", positions, length, index, base, memory};
    TRY(check_index_output(context, output));
    TRY(check_optional(context, memory, values, length, value_bytes(matrix->type, 1), "values"));
    TRY(check_disjoint(index_extent(output),
                       (Extent){"values", values, value_bytes(matrix->type, length)}));
    Arena scratch = {.context = context};
    return arena_release(&scratch,
                         ON_DEVICE(context, export_diagonal(matrix, &scratch, output, values)));
}
