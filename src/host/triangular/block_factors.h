/* Incomplete factorization by blocks (Saad 2003, chapter 10): the
 * scalar method on the graph of the nodes, with a dense block for each entry. Rows are exchanged
 * only within a diagonal block. The result is M = D (I + L) (I + U), whose triangles the scalar
 * solves can take. */
#ifndef STRATA_TRIANGULAR_BLOCK_FACTORS_H
#define STRATA_TRIANGULAR_BLOCK_FACTORS_H

#include "common/contract/block_ops.h"
#include "core/operator.h"
#include "triangular/factor_pattern.h"

typedef struct {
    Pattern *analysed; /* A's, which keeps its graph. */
    Pattern *graph;    /* Of the factors. */
    int64_t inserted;  /* Diagonal blocks that A lacks, */
    int64_t first_inserted_node;
    NodeElimination nodes;
    BlockFactorPlan *plan;
} BlockFactors;

/* Whether a factorization by blocks of this size would gain more than their padding costs. */
strata_status block_factors_pay(Pattern *pattern, int32_t size, bool only_diagonal, bool *answer);

/* As factor_pattern_find, from a zeroed struct. The pattern is the CSR form of `graph`. With
 * `only_diagonal` it has the diagonal blocks alone. Whatever it returns, block_factors_release
 * cleans up. */
strata_status block_factors_find(BlockFactors *blocks, Pattern *given, int32_t size,
                                 bool only_diagonal, FactorPattern *found);
void block_factors_release(const BlockFactors *blocks);

strata_status block_factors_plan(BlockFactors *blocks, Arena *arena, const Elimination *elimination,
                                 strata_type stored);

/* out = op(D^-1) in, which may be in place. Only enqueues. */
strata_status block_factors_scale(const BlockFactors *blocks, const Elimination *elimination,
                                  strata_op op, Columns columns);

#endif
