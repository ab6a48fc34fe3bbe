/* Matrices of dense blocks. A node is a run of consecutive rows or columns, and the graph has an
 * entry for each pair of nodes that are coupled. */
#ifndef STRATA_COMMON_BLOCKS_VIEWS_H
#define STRATA_COMMON_BLOCKS_VIEWS_H

#include "common/views.h"

enum {
    LARGEST_TUNED_BLOCK = 8,      /* Up to here, each size has kernels of its own. */
    LARGEST_FACTORED_BLOCK = 128, /* A warp inverts a block, in the cube of its size. */
};

/* A matrix with a full block at each entry of a graph. Its values are in the order of its CSR form,
 * so scalar kernels read the same array, and each node's rows are a dense panel. */
typedef struct {
    Csr graph;
    int32_t height;
    int32_t width;
    void *values;
} Blocks;

/* Where a row of a block starts among the values. `entry` is one of `node`'s in the graph. */
HOST_DEVICE int64_t block_row(Blocks blocks, int32_t node, int32_t entry, int32_t r)
{
    const int64_t first = blocks.graph.offsets[node];
    return (first * blocks.height + (int64_t)r * row_length(blocks.graph, node) + (entry - first)) *
           blocks.width;
}

HOST_DEVICE int64_t block_rows(Blocks blocks)
{
    return (int64_t)blocks.graph.nnz * blocks.height;
}

HOST_DEVICE int64_t blocks_entries(Blocks blocks)
{
    return block_rows(blocks) * blocks.width;
}

/* An offset of the CSR form. */
HOST_DEVICE int32_t expanded_offset(Blocks blocks, int32_t row)
{
    const int32_t node = row / blocks.height;
    return (int32_t)(node < blocks.graph.rows
                         ? block_row(blocks, node, blocks.graph.offsets[node], row % blocks.height)
                         : blocks_entries(blocks));
}

/* The column at a place in one of its rows. */
HOST_DEVICE int32_t expanded_column(Blocks blocks, int32_t row, int32_t place)
{
    const int32_t entry = blocks.graph.offsets[row / blocks.height] + place / blocks.width;
    return blocks.graph.columns[entry] * blocks.width + place % blocks.width;
}

/* The entries in a node's rows if A fills all its blocks there, and otherwise 0. */
HOST_DEVICE int32_t entries_if_full(Csr a, Blocks blocks, int32_t node)
{
    const int32_t *offsets = a.offsets + (int64_t)node * blocks.height;
    const int32_t entries = offsets[blocks.height] - offsets[0];
    const int64_t room = (int64_t)row_length(blocks.graph, node) * blocks.height * blocks.width;
    return entries == room ? entries : 0;
}

#endif
