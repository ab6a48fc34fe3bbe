#include "multigrid/blocks.h"

#include "core/builder.h"

strata_status node_pass(strata_context *context, NodePass pass, const NodeWork *work)
{
    return context->backend->multigrid->pass_nodes(context, pass, work);
}

strata_status blocks_allocate(Arena *arena, strata_type type, int64_t most_entries, Blocks *blocks)
{
    if (blocks_entries(*blocks) > most_entries || blocks_entries(*blocks) > INT32_MAX) {
        return FAIL(STRATA_ERROR_OVERFLOW, "a matrix of blocks is past its limit");
    }
    blocks->values = arena_values(arena, type, blocks_entries(*blocks));
    return arena_status(arena);
}

static strata_status multiply_graphs(Arena *kept, Arena *scratch, const Operands *operands,
                                     int64_t most_blocks, Csr *graph)
{
    CsrBuilder builder;
    const void *plan = NULL;
    TRY(builder_begin(kept, scratch, operands->a.type, operands->a.csr.rows, operands->b.csr.cols,
                      &builder));
    builder.most_entries = most_blocks > 0 ? most_blocks : 1;
    TRY(kept->context->backend->algebra->product->form(operands, false, &builder, &plan));
    *graph = builder.matrix.csr;
    return STRATA_OK;
}

strata_status blocks_plan_product(Arena *arena, strata_type type, Blocks left, Blocks right,
                                  int64_t most_entries, Blocks *product)
{
    const Operands operands = {
        .alpha = 1, .a = without_values(left.graph), .b = without_values(right.graph)};
    *product = (Blocks){.height = left.height, .width = right.width};
    Arena scratch = {.context = arena->context};
    TRY(arena_release(&scratch,
                      multiply_graphs(arena, &scratch, &operands,
                                      most_entries / left.height / right.width, &product->graph)));
    return blocks_allocate(arena, type, most_entries, product);
}

strata_status blocks_multiply(strata_context *context, strata_type type, Blocks left, Blocks right,
                              Blocks product)
{
    return node_pass(
        context, NODES_MULTIPLY,
        &(NodeWork){.level.type = type, .left = left, .right = right, .result = product});
}
