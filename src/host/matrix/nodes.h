/* A pattern seen as blocks: the graph of its nodes, and the way back. */
#ifndef STRATA_MATRIX_NODES_H
#define STRATA_MATRIX_NODES_H

#include "common/contract/block_ops.h"
#include "matrix/pattern.h"

/* The graph for a size that divides the rows and the columns. It lasts as long as the pattern, and
 * the first call for a size waits for the device. */
strata_status pattern_graph(Pattern *pattern, int32_t size, Csr *graph);

/* Replaces a pattern that is a graph with its CSR form. */
strata_status pattern_expand(Pattern *pattern, int32_t size);

/* Plans the products with a pattern and with its transpose by blocks, if most of those are full.
 * Needs pattern_plan_spmv. */
strata_status pattern_use_blocks(Pattern *pattern, int32_t size);

/* The pattern of the CSR form. */
strata_status blocks_expand(Arena *arena, Blocks blocks, Csr *csr);

#endif
