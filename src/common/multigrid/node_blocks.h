/* An item's part in making and multiplying matrices of dense blocks. */
#ifndef STRATA_COMMON_MULTIGRID_NODE_BLOCKS_H
#define STRATA_COMMON_MULTIGRID_NODE_BLOCKS_H

#include "common/multigrid/node_views.h"

/* Row r of one block. */
typedef struct {
    int32_t node;
    int32_t entry;
    int32_t r;
    int64_t start; /* Of its values. */
} BlockRow;

/* There are fewer than 2^31 such rows. */
HOST_DEVICE BlockRow block_row_at(Blocks blocks, int64_t item)
{
    BlockRow row = {0, (int32_t)item / blocks.height, (int32_t)item % blocks.height, 0};
    row.node = row_of_entry(blocks.graph, 0, blocks.graph.rows, row.entry);
    row.start = block_row(blocks, row.node, row.entry, row.r);
    return row;
}

HOST_DEVICE void pad_block_row(const NodeLevel *level, int64_t item)
{
    const Blocks blocks = level->blocks;
    const BlockRow row = block_row_at(blocks, item);
    const int32_t first_column = blocks.graph.columns[row.entry] * blocks.width;
    for (int32_t c = 0; c < blocks.width; c++) {
        const int32_t entry =
            find_entry(level->a.csr, row.node * blocks.height + row.r, first_column + c);
        store(level->type, blocks.values, row.start + c,
              load_or_zero(level->type, level->a.values, entry));
    }
}

/* R = P^T */
HOST_DEVICE void restrict_block_row(const NodeLevel *level, int64_t item)
{
    const BlockRow row = block_row_at(level->r, item);
    for (int32_t c = 0; c < level->r.width; c++) {
        const int64_t source =
            block_row(level->p, level->r.graph.columns[row.entry], level->r_sources[row.entry], c);
        store(level->type, level->r.values, row.start + c,
              load(level->type, level->p.values, source + row.r));
    }
}

/* The inner-product form: an item walks along its row of `left`, and looks in each row of `right`
 * for its own column. One search serves a whole block, and the order of the sum is fixed. */
HOST_DEVICE void multiply_block_row(const NodeWork *work, int64_t item)
{
    const strata_type type = work->level.type;
    const Blocks left = work->left;
    const Blocks right = work->right;
    const int32_t tiles = tile_count(right);
    const int32_t first = tiles > 1 ? (int32_t)(item % tiles) * NODE_TILE : 0;
    const BlockRow row = block_row_at(work->result, tiles > 1 ? item / tiles : item);
    const int32_t column = work->result.graph.columns[row.entry];
    const int32_t end = left.graph.offsets[row.node + 1];
    int32_t entry = left.graph.offsets[row.node];
    int64_t factors = block_row(left, row.node, entry, row.r);
    Number sums[NODE_TILE] = {0};
    for (; entry < end; entry++, factors += left.width) {
        const int32_t middle = left.graph.columns[entry];
        const int32_t match = find_entry(right.graph, middle, column);
        for (int32_t s = 0; s < left.width && match >= 0; s++) {
            const Number factor = load(type, left.values, factors + s);
            const int64_t start = block_row(right, middle, match, s) + first;
            for (int32_t c = 0; c < NODE_TILE; c++) {
                sums[c] += first + c < right.width
                               ? times(type, factor, load(type, right.values, start + c))
                               : make_number(0, 0);
            }
        }
    }
    for (int32_t c = 0; c < NODE_TILE; c++) {
        if (first + c < right.width) {
            store(type, work->result.values, row.start + first + c, sums[c]);
        }
    }
}

#endif
