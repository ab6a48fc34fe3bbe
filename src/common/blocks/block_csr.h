/* Block CSR as callers have it: the values lie block after block, each by rows or by columns. */
#ifndef STRATA_COMMON_BLOCKS_BLOCK_CSR_H
#define STRATA_COMMON_BLOCKS_BLOCK_CSR_H

#include "common/blocks/views.h"

/* A copy of each of a matrix's values from block CSR on its graph, or to it. */
typedef struct {
    Sparse matrix;
    Blocks blocks; /* With the caller's values. */
    strata_layout layout;
    bool exports;
    ValueMap map; /* For an import, where each block is among the caller's. */
} BlockCopy;

HOST_DEVICE int64_t place_in_block_csr(const BlockCopy *copy, int64_t block, int32_t row,
                                       int32_t column)
{
    const int32_t size = copy->blocks.height;
    const bool by_rows = copy->layout == STRATA_ROW_MAJOR;
    return (block * size + (by_rows ? row : column) % size) * size +
           (by_rows ? column : row) % size;
}

HOST_DEVICE void export_to_block(const BlockCopy *copy, int32_t row, int32_t entry)
{
    const Sparse matrix = copy->matrix;
    const int32_t size = copy->blocks.height;
    const int32_t column = matrix.csr.columns[entry];
    const int32_t block = find_entry(copy->blocks.graph, row / size, column / size);
    store(matrix.type, copy->blocks.values, place_in_block_csr(copy, block, row, column),
          load(matrix.type, matrix.values, entry));
}

/* The matrix's blocks are full, so the place in a row tells the block. */
HOST_DEVICE void import_from_block(const BlockCopy *copy, int32_t row, int32_t entry)
{
    const Sparse matrix = copy->matrix;
    const int32_t size = copy->blocks.height;
    const int32_t place = entry - matrix.csr.offsets[row];
    const Span given = map_span(copy->map, copy->blocks.graph.offsets[row / size] + place / size);
    Number sum = 0;
    for (int32_t k = given.begin; k < given.end; k++) {
        const int64_t source =
            place_in_block_csr(copy, source_of(copy->map.sources, k), row, place);
        const Number value = load(matrix.type, copy->blocks.values, source);
        sum = k == given.begin ? value : rounded(matrix.type, sum + value);
    }
    store(matrix.type, matrix.values, entry, sum);
}

HOST_DEVICE void copy_block_entry(const BlockCopy *copy, int32_t row, int32_t entry)
{
    if (copy->exports) {
        export_to_block(copy, row, entry);
    } else {
        import_from_block(copy, row, entry);
    }
}

#endif
