#include "triangular/block_factors.h"

#include "common/contract/factor_ops.h"
#include "matrix/nodes.h"

/* Blocks may pad A to this many times its entries. An entry of a block needs no index, so it takes
 * two thirds of the bytes, and the sweeps have far fewer levels. */
static const double most_padding = 1.95;

strata_status block_factors_pay(Pattern *pattern, int32_t size, bool only_diagonal, bool *answer)
{
    *answer = false;
    if (size > 1 && size <= LARGEST_FACTORED_BLOCK) {
        Blocks blocks = {.height = size, .width = size};
        TRY(pattern_graph(pattern, size, &blocks.graph));
        const int64_t entries =
            only_diagonal ? (int64_t)pattern->csr.rows * size : blocks_entries(blocks);
        TRY(pattern_split(pattern));
        /* If diagonal entries are missing, scalar factors fail, so far more padding is accepted. */
        const double padding = most_padding * (pattern->missing_diagonals > 0 ? size : 1);
        *answer = (double)entries <= fmin(padding * pattern->csr.nnz, INT32_MAX);
    }
    return STRATA_OK;
}

static strata_status keep_diagonal(const Pattern *graph, FactorPattern *found)
{
    const int32_t nodes = graph->csr.rows;
    TRY(pattern_new(graph->arena.context, nodes, nodes, &found->pattern));
    Arena *arena = &found->pattern->arena;
    int32_t *numbers = ARENA_ARRAY(arena, int32_t, (size_t)nodes + 1);
    TRY(arena_status(arena));
    found->pattern->csr = (Csr){nodes, nodes, nodes, numbers, numbers};
    return arena->context->backend->pattern->count_up(arena->context, numbers, nodes + 1);
}

/* `given` is a pattern for A's graph, with its arrays unset. */
static strata_status find_graph(BlockFactors *blocks, Pattern *given, bool only_diagonal,
                                FactorPattern *found)
{
    TRY(pattern_graph(blocks->analysed, blocks->nodes.size, &given->csr));
    TRY(pattern_split(given));
    blocks->inserted = given->missing_diagonals;
    blocks->first_inserted_node = given->first_missing_diagonal;
    TRY(only_diagonal ? keep_diagonal(given, found) : factor_pattern_find(found, given));
    return pattern_split(found->pattern);
}

/* Where A is the CSR form of the factors' graph already, it needs neither a copy nor a map. */
static strata_status expand(const BlockFactors *blocks, bool is_a_graph, FactorPattern *found)
{
    Pattern *a = blocks->analysed;
    Arena *arena = found->arena;
    const Blocks shape = {blocks->graph->csr, blocks->nodes.size, blocks->nodes.size, NULL};
    if (is_a_graph && blocks_entries(shape) == a->csr.nnz) {
        found->pattern = pattern_retain(a);
        return STRATA_OK;
    }
    TRY(pattern_new(arena->context, a->csr.rows, a->csr.cols, &found->pattern));
    TRY(blocks_expand(&found->pattern->arena, shape, &found->pattern->csr));
    int32_t *sources = ARENA_ARRAY(arena, int32_t, found->pattern->csr.nnz);
    TRY(arena_status(arena));
    found->sources = sources;
    return arena->context->backend->factor->locate(arena->context, (Sourced){a->csr, NULL},
                                                   found->mirrors_lower, found->pattern->csr,
                                                   sources);
}

strata_status block_factors_find(BlockFactors *blocks, Pattern *given, int32_t size,
                                 bool only_diagonal, FactorPattern *found)
{
    blocks->analysed = pattern_retain(given);
    blocks->nodes.size = size;
    Pattern *graph = NULL;
    TRY(pattern_new(given->arena.context, 0, 0, &graph));
    Arena scratch = {.context = given->arena.context};
    FactorPattern of_nodes = {
        .arena = &scratch, .mirrors_lower = found->mirrors_lower, .fill = found->fill};
    of_nodes.fill.block_size = size;
    strata_status status = find_graph(blocks, graph, only_diagonal, &of_nodes);
    blocks->graph = of_nodes.pattern;
    if (status == STRATA_OK) {
        status = expand(blocks, blocks->graph == graph, found);
    }
    pattern_release(graph);
    TRY(arena_release(&scratch, status));
    return pattern_split(found->pattern);
}

void block_factors_release(const BlockFactors *blocks)
{
    pattern_release(blocks->graph);
    pattern_release(blocks->analysed);
}

strata_status block_factors_plan(BlockFactors *blocks, Arena *arena, const Elimination *elimination,
                                 strata_type stored)
{
    NodeElimination *nodes = &blocks->nodes;
    const int64_t rows = elimination->csr.rows;
    nodes->graph = blocks->graph->csr;
    nodes->splits = blocks->graph->splits;
    nodes->stored = stored;
    nodes->inverses = arena_values(arena, elimination->type, rows * nodes->size);
    nodes->pivots = arena_values(arena, elimination->type, rows);
    TRY(arena_status(arena));
    return arena->context->backend->blocks->plan_factor(arena, elimination, nodes, &blocks->plan);
}

strata_status block_factors_scale(const BlockFactors *blocks, const Elimination *elimination,
                                  strata_op op, Columns columns)
{
    strata_context *context = blocks->graph->arena.context;
    const NodeElimination *nodes = &blocks->nodes;
    const BlockScaling scaling = {elimination->type, nodes->graph.rows, nodes->size,
                                  nodes->inverses,   elimination->log,  op,
                                  columns.count,     columns.in,        columns.out};
    return context->backend->blocks->scale(context, &scaling);
}
