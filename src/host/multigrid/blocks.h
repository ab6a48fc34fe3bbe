/* Matrices of dense blocks. Their patterns are computed on the graph of the nodes, which is far
 * smaller than the scalar pattern. */
#ifndef STRATA_MULTIGRID_BLOCKS_H
#define STRATA_MULTIGRID_BLOCKS_H

#include "multigrid/level.h"

/* Only enqueues. */
strata_status node_pass(strata_context *context, NodePass pass, const NodeWork *work);

/* Room for the values. More than `most_entries` of them is STRATA_ERROR_OVERFLOW. */
strata_status blocks_allocate(Arena *arena, strata_type type, int64_t most_entries, Blocks *blocks);

/* The pattern of a product and room for its values, with the same limit. */
strata_status blocks_plan_product(Arena *arena, strata_type type, Blocks left, Blocks right,
                                  int64_t most_entries, Blocks *product);

/* Its values. Only enqueues. */
strata_status blocks_multiply(strata_context *context, strata_type type, Blocks left, Blocks right,
                              Blocks product);

#endif
