/* From a matrix to the caller's arrays. */
#include "core/arrays.h"
#include "core/trace.h"
#include "core/transfer.h"
#include "matrix/index_output.h"
#include "matrix/matrix.h"
#include "matrix/nodes.h"

#include <inttypes.h>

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

/* The caller's arrays. CSR is block CSR of size 1. */
typedef struct {
    int32_t block_size;
    strata_layout layout;
    IndexOutput offsets;
    IndexOutput columns;
    void *values;
} Export;

static strata_status check_export(const strata_matrix *matrix, const Export *out, int64_t values)
{
    strata_context *context = matrix->context;
    const IndexOutput offsets = out->offsets;
    TRY(check_index_output(context, offsets));
    TRY(check_index_output(context, out->columns));
    TRY(check_optional(context, offsets.memory, out->values, values, value_alignment(matrix->type),
                       "values"));
    const Extent of_values = {"values", out->values, value_bytes(matrix->type, values)};
    TRY(check_disjoint(index_extent(offsets), index_extent(out->columns)));
    TRY(check_disjoint(index_extent(offsets), of_values));
    TRY(check_disjoint(index_extent(out->columns), of_values));
    return offsets.width == STRATA_I32 && offsets.data != NULL
               ? check_count(out->columns.count + offsets.base, "the last offset")
               : STRATA_OK;
}

static strata_status export_values(const strata_matrix *matrix, Arena *scratch, const Export *out,
                                   Blocks blocks)
{
    strata_context *context = matrix->context;
    const strata_memory memory = out->offsets.memory;
    const size_t bytes = value_bytes(matrix->type, blocks_entries(blocks));
    if (out->block_size == 1) {
        return caller_copy(context, memory, out->values, matrix->values, bytes);
    }
    blocks.values = stage_output(scratch, memory, out->values, bytes);
    TRY(arena_status(scratch));
    TRY(device_fill(context, blocks.values, 0, bytes));
    const BlockCopy copy = {
        .matrix = sparse_of(matrix), .blocks = blocks, .layout = out->layout, .exports = true};
    TRY(context->backend->blocks->copy(context, &copy));
    return deliver_output(context, out->values, blocks.values, bytes);
}

static strata_status export_arrays(const strata_matrix *matrix, Arena *scratch, Export out)
{
    Blocks blocks = {.height = out.block_size, .width = out.block_size};
    TRY(pattern_graph(matrix->pattern, out.block_size, &blocks.graph));
    out.offsets.count = (int64_t)blocks.graph.rows + 1;
    out.columns.count = blocks.graph.nnz;
    TRY(check_count(blocks_entries(blocks), "the number of values in the blocks"));
    TRY(check_export(matrix, &out, blocks_entries(blocks)));
    TRY(deliver_indices(scratch, blocks.graph.offsets, out.offsets));
    TRY(deliver_indices(scratch, blocks.graph.columns, out.columns));
    return out.values != NULL ? export_values(matrix, scratch, &out, blocks) : STRATA_OK;
}

static strata_status check_block_size(const strata_matrix *matrix, int64_t block_size)
{
    REQUIRE_GIVEN(matrix);
    const Csr csr = matrix->pattern->csr;
    TRY(check_count(block_size, "block_size"));
    REQUIRE(block_size > 0 && csr.rows % block_size == 0 && csr.cols % block_size == 0,
            "block_size is %" PRId64 ", which does not divide both sides of a %d x %d matrix",
            block_size, csr.rows, csr.cols);
    return STRATA_OK;
}

strata_status strata_matrix_count_blocks(const strata_matrix *matrix, int64_t block_size,
                                         int64_t *blocks)
{
    TRY(check_block_size(matrix, block_size));
    REQUIRE_GIVEN(blocks);
    Csr graph = {0};
    TRY(ON_DEVICE(matrix->context, pattern_graph(matrix->pattern, (int32_t)block_size, &graph)));
    *blocks = graph.nnz;
    return STRATA_OK;
}

strata_status strata_matrix_export_blocks(const strata_matrix *matrix, int64_t block_size,
                                          strata_layout block_layout, strata_index index,
                                          int32_t base, strata_memory memory, void *row_offsets,
                                          void *col_indices, void *values)
{
    TRACE("matrix export");
    TRY(check_block_size(matrix, block_size));
    TRY(check_tag(block_layout, STRATA_ROW_MAJOR, "block_layout"));
    const Export out = {(int32_t)block_size,
                        block_layout,
                        {"row_offsets", row_offsets, 0, index, base, memory},
                        {"col_indices", col_indices, 0, index, base, memory},
                        values};
    Arena scratch = {.context = matrix->context};
    return arena_release(&scratch,
                         ON_DEVICE(matrix->context, export_arrays(matrix, &scratch, out)));
}

strata_status strata_matrix_export(const strata_matrix *matrix, strata_index index, int32_t base,
                                   strata_memory memory, void *row_offsets, void *col_indices,
                                   void *values)
{
    return strata_matrix_export_blocks(matrix, 1, STRATA_ROW_MAJOR, index, base, memory,
                                       row_offsets, col_indices, values);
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
    TRY(check_optional(context, memory, values, length, value_alignment(matrix->type), "values"));
    TRY(check_disjoint(index_extent(output),
                       (Extent){"values", values, value_bytes(matrix->type, length)}));
    Arena scratch = {.context = context};
    return arena_release(&scratch,
                         ON_DEVICE(context, export_diagonal(matrix, &scratch, output, values)));
}
