/* Between a pattern and the graph of its nodes. */
#include "backend/cpu/cpu.h"

/* The least node past `previous` that one of a node's rows reaches, or INT32_MAX. */
static int32_t next_neighbour(Csr a, int32_t size, int32_t node, int32_t previous)
{
    int32_t least = INT32_MAX;
    for (int32_t row = node * size; row < (node + 1) * size; row++) {
        const int32_t end = a.offsets[row + 1];
        const int32_t entry = lower_bound(a.columns, a.offsets[row], end, (previous + 1) * size);
        least = entry < end && a.columns[entry] / size < least ? a.columns[entry] / size : least;
    }
    return least;
}

/* Sets the offsets, and the columns too unless they are NULL. */
static int32_t list_neighbours(Csr a, int32_t size, int32_t *offsets, int32_t *columns)
{
    int32_t count = 0;
    offsets[0] = 0;
    for (int32_t node = 0; node < a.rows / size; node++) {
        for (int32_t next = -1; (next = next_neighbour(a, size, node, next)) != INT32_MAX;
             count++) {
            if (columns != NULL) {
                columns[count] = next;
            }
        }
        offsets[node + 1] = count;
    }
    return count;
}

static strata_status find_graph(Arena *arena, Csr a, int32_t size, Csr *graph)
{
    int32_t *offsets = ARENA_ARRAY(arena, int32_t, (size_t)(a.rows / size) + 1);
    TRY(arena_status(arena));
    int32_t *columns = ARENA_ARRAY(arena, int32_t, list_neighbours(a, size, offsets, NULL));
    TRY(arena_status(arena));
    *graph = (Csr){a.rows / size, a.cols / size, list_neighbours(a, size, offsets, columns),
                   offsets, columns};
    return STRATA_OK;
}

static strata_status measure_blocks(strata_context *context, Csr a, Blocks blocks,
                                    BlockStatistics *statistics)
{
    (void)context;
    *statistics = (BlockStatistics){0};
    for (int32_t node = 0; node < blocks.graph.rows; node++) {
        const int32_t length = row_length(blocks.graph, node);
        statistics->full_entries += (unsigned)entries_if_full(a, blocks, node);
        statistics->longest_row =
            length > statistics->longest_row ? length : statistics->longest_row;
    }
    return STRATA_OK;
}

static strata_status expand(strata_context *context, Blocks blocks, int32_t *offsets,
                            int32_t *columns)
{
    (void)context;
    offsets[0] = 0;
    for (int32_t row = 0; row < blocks.graph.rows * blocks.height; row++) {
        offsets[row + 1] = expanded_offset(blocks, row + 1);
        for (int32_t e = offsets[row]; e < offsets[row + 1]; e++) {
            columns[e] = expanded_column(blocks, row, e - offsets[row]);
        }
    }
    return STRATA_OK;
}

static strata_status copy_blocks(strata_context *context, const BlockCopy *copy)
{
    (void)context;
    const Csr csr = copy->matrix.csr;
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            copy_block_entry(copy, row, e);
        }
    }
    return STRATA_OK;
}

/* Products here always go entry by entry. */
static strata_status plan_spmv(Arena *arena, Blocks blocks, const SpmvPlan **plan)
{
    (void)arena;
    (void)blocks;
    (void)plan;
    return STRATA_OK;
}

const BlockOps cpu_block_ops = {
    .find_graph = find_graph,
    .measure = measure_blocks,
    .expand = expand,
    .copy = copy_blocks,
    .plan_spmv = plan_spmv,
    .plan_factor = cpu_plan_block_factor,
    .factor = cpu_block_factor,
    .scale = cpu_block_scale,
};
