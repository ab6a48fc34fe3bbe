/* A back end's operations on matrices of blocks. backend.h has the common rules. */
#ifndef STRATA_COMMON_CONTRACT_BLOCK_OPS_H
#define STRATA_COMMON_CONTRACT_BLOCK_OPS_H

#include "common/blocks/block_csr.h"
#include "common/contract/triangular_ops.h"
#include "common/contract/value_ops.h"

/* How well blocks suit a pattern. */
typedef struct {
    unsigned long long full_entries; /* The sum of entries_if_full. */
    int32_t longest_row;             /* Of the graph. */
} BlockStatistics;

/* A back end's arrangement of one graph's elimination. */
typedef struct BlockFactorPlan BlockFactorPlan;

/* What an Elimination by blocks has besides. Its pattern is the CSR form of the graph, and its
 * schedule is of the nodes. With D the diagonal blocks, M = D (I + L) (I + U): `factors` gets L, U,
 * and identities between them. */
typedef struct {
    Csr graph;
    const int32_t *splits;
    int32_t size;
    strata_type stored; /* An entry of L or U past its range is logged as a bad pivot. */
    void *inverses;     /* D^-1, node after node, each by columns. */
    void *pivots;       /* By row. */
} NodeElimination;

/* The blocks that one block of L, in column k, can change: those of its row that U's row k has too.
 * The shorter of the two rows is looked up in the longer, so that a hub costs little. */
typedef struct {
    Span walked;
    Span searched;
    bool walks_upper;
} RowMatch;

HOST_DEVICE RowMatch match_rows(const NodeElimination *nodes, bool diagonal_only, int32_t node,
                                int32_t entry)
{
    const int32_t k = nodes->graph.columns[entry];
    const Span upper = {nodes->splits[k] + 1, nodes->graph.offsets[k + 1]};
    const Span rest = {diagonal_only ? nodes->splits[node] : entry + 1,
                       diagonal_only ? nodes->splits[node] + 1 : nodes->graph.offsets[node + 1]};
    const bool walks_upper = span_length(upper) < span_length(rest);
    const RowMatch match = {walks_upper ? upper : rest, walks_upper ? rest : upper, walks_upper};
    return match;
}

/* Two entries of the graph in one column. */
typedef struct {
    int32_t upper;
    int32_t target; /* Or -1 if there is no such pair. */
} BlockUpdate;

HOST_DEVICE BlockUpdate find_update(Csr graph, RowMatch match, int32_t step)
{
    const int32_t walked = match.walked.begin + step;
    const int32_t found =
        find_sorted(graph.columns, match.searched.begin, match.searched.end, graph.columns[walked]);
    const BlockUpdate update = {match.walks_upper ? walked : found,
                                match.walks_upper || found < 0 ? found : walked};
    return update;
}

/* out = op(D^-1) in, which may be in place; or NaN if the log records a failure. */
typedef struct {
    strata_type type;
    int32_t nodes;
    int32_t size;
    const void *inverses;
    const PivotLog *log;
    strata_op op;
    int32_t columns;
    Dense in;
    Dense out;
} BlockScaling;

/* Where element (i, j) of op(D^-1) is among the inverses, for one node. */
HOST_DEVICE int64_t inverse_index(int32_t size, strata_op op, int64_t node, int32_t i, int32_t j)
{
    return (node * size + (op == STRATA_PLAIN ? j : i)) * size + (op == STRATA_PLAIN ? i : j);
}

typedef struct BlockOps {
    /* The graph of A's nodes, whose size divides its rows and its columns. */
    strata_status (*find_graph)(Arena *arena, Csr a, int32_t size, Csr *graph);
    strata_status (*measure)(strata_context *context, Csr a, Blocks blocks,
                             BlockStatistics *statistics);
    /* Writes the pattern of the CSR form. Only enqueues. */
    strata_status (*expand)(strata_context *context, Blocks blocks, int32_t *offsets,
                            int32_t *columns);
    /* copy_block_entry for every entry. Only enqueues. */
    strata_status (*copy)(strata_context *context, const BlockCopy *copy);
    /* May replace a pattern's plan with one that goes by its blocks, most of which are full. */
    strata_status (*plan_spmv)(Arena *arena, Blocks blocks, const SpmvPlan **plan);

    strata_status (*plan_factor)(Arena *arena, const Elimination *elimination,
                                 const NodeElimination *nodes, BlockFactorPlan **plan);
    /* These two only enqueue. The first finds its log cleared. */
    strata_status (*factor)(strata_context *context, const BlockFactorPlan *plan,
                            const Elimination *elimination, const NodeElimination *nodes);
    strata_status (*scale)(strata_context *context, const BlockScaling *scaling);
} BlockOps;

#endif
