#include "matrix/nodes.h"

#include "core/arguments.h"

/* The block kernels take a node with a partly filled block entry by entry, and more slowly than the
 * scalar ones. Padding it would take a second copy of the values, and another pass at each update.
 */
static const double least_full_share = 0.75;
/* One team takes a whole row of blocks, so a hub would hold up the product. */
enum { LONGEST_BLOCK_ROW = 512 };

typedef struct NodeGraph {
    int32_t size;
    Csr csr;
    const struct NodeGraph *next;
} NodeGraph;

static strata_status remember(Pattern *pattern, Arena *arena, int32_t size, Csr graph)
{
    NodeGraph *known = arena_host(arena, sizeof *known);
    TRY(arena_status(arena));
    *known = (NodeGraph){size, graph, pattern->graphs};
    pattern->graphs = known;
    return STRATA_OK;
}

static strata_status add_graph(Pattern *pattern, Arena *added, int32_t size, Csr *graph)
{
    TRY(context_refuse_capture(added->context, "finding a matrix's blocks"));
    TRY(added->context->backend->blocks->find_graph(added, pattern->csr, size, graph));
    return remember(pattern, added, size, *graph);
}

strata_status pattern_graph(Pattern *pattern, int32_t size, Csr *graph)
{
    const NodeGraph *known = pattern->graphs;
    while (known != NULL && known->size != size) {
        known = known->next;
    }
    if (known != NULL || size == 1) {
        *graph = known != NULL ? known->csr : pattern->csr;
        return STRATA_OK;
    }
    Arena added = {.context = pattern->arena.context};
    return arena_keep(&pattern->arena, &added, add_graph(pattern, &added, size, graph));
}

strata_status blocks_expand(Arena *arena, Blocks blocks, Csr *csr)
{
    TRY(check_count(blocks_entries(blocks), "the number of entries in the blocks"));
    const int32_t rows = blocks.graph.rows * blocks.height;
    const int32_t nnz = (int32_t)blocks_entries(blocks);
    int32_t *offsets = ARENA_ARRAY(arena, int32_t, (size_t)rows + 1);
    int32_t *columns = ARENA_ARRAY(arena, int32_t, nnz);
    TRY(arena_status(arena));
    *csr = (Csr){rows, blocks.graph.cols * blocks.width, nnz, offsets, columns};
    return arena->context->backend->blocks->expand(arena->context, blocks, offsets, columns);
}

strata_status pattern_expand(Pattern *pattern, int32_t size)
{
    const Csr graph = pattern->csr;
    TRY(remember(pattern, &pattern->arena, size, graph));
    return blocks_expand(&pattern->arena, (Blocks){graph, size, size, NULL}, &pattern->csr);
}

static strata_status plan_by_blocks(Pattern *pattern, int32_t size)
{
    if (size < 2 || size > LARGEST_TUNED_BLOCK || size == pattern->product_block_size) {
        return STRATA_OK;
    }
    strata_context *context = pattern->arena.context;
    const BlockOps *ops = context->backend->blocks;
    Blocks blocks = {.height = size, .width = size};
    BlockStatistics statistics = {0};
    TRY(context_refuse_capture(context, "a new block size"));
    TRY(pattern_graph(pattern, size, &blocks.graph));
    TRY(ops->measure(context, pattern->csr, blocks, &statistics));
    if ((double)statistics.full_entries >= least_full_share * pattern->csr.nnz &&
        statistics.longest_row <= LONGEST_BLOCK_ROW) {
        TRY(ops->plan_spmv(&pattern->arena, blocks, &pattern->spmv_plan));
        pattern->product_block_size = size;
    }
    return STRATA_OK;
}

strata_status pattern_use_blocks(Pattern *pattern, int32_t size)
{
    TRY(plan_by_blocks(pattern, size));
    Pattern *transposed = pattern->transposed;
    return transposed != NULL && transposed->spmv_plan != NULL
               ? plan_by_blocks(transposed, pattern->product_block_size)
               : STRATA_OK;
}
