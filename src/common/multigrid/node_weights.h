/* An item's part in block Jacobi: W is a multiple of the inverse of the real parts of A's diagonal
 * blocks. */
#ifndef STRATA_COMMON_MULTIGRID_NODE_WEIGHTS_H
#define STRATA_COMMON_MULTIGRID_NODE_WEIGHTS_H

#include "common/multigrid/node_blocks.h"

/* A block is singular if a pivot keeps less than this part of its diagonal entry, */
#define SINGULAR_BLOCK_PART 1e-10
/* or is within this factor of its noise. */
#define SINGULAR_BLOCK_NOISE 100

/* In place, by Gauss-Jordan elimination. It gives up on a block that is not definite. */
HOST_DEVICE bool invert_definite_block(const NodeLevel *level, int32_t node, const double *block,
                                       double *w)
{
    const int32_t size = level->blocks.height;
    for (int32_t k = 0; k < size; k++) {
        const double pivot = w[k * size + k];
        const double noise = load_real(level->type, level->noise, node * size + k);
        if (!(pivot / block[k * size + k] > SINGULAR_BLOCK_PART) ||
            !(fabs(pivot) > SINGULAR_BLOCK_NOISE * noise)) {
            return false;
        }
        w[k * size + k] = 1;
        for (int32_t j = 0; j < size; j++) {
            w[k * size + j] /= pivot;
        }
        for (int32_t i = 0; i < size; i++) {
            const double factor = i != k ? w[i * size + k] : 0;
            w[i * size + k] -= factor;
            for (int32_t j = 0; j < size; j++) {
                w[i * size + j] -= factor * w[k * size + j];
            }
        }
    }
    return true;
}

/* A singular block, as of a loose part that is one aggregate, is replaced by its diagonal. */
HOST_DEVICE void invert_diagonal_block(const NodeLevel *level, int32_t node)
{
    const Blocks a = level->blocks;
    const int32_t size = a.height;
    const int32_t entry = find_entry(a.graph, node, node);
    double *block = level->weight_inverses + (int64_t)node * size * size;
    double *w = level->block_weights + (int64_t)node * size * size;
    for (int32_t k = 0; k < size * size; k++) {
        w[k] = block[k] =
            load_real(level->type, a.values, block_row(a, node, entry, k / size) + k % size);
    }
    if (invert_definite_block(level, node, block, w)) {
        return;
    }
    for (int32_t k = 0; k < size * size; k++) {
        const bool is_diagonal = k / size == k % size;
        w[k] = is_diagonal ? 1 / block[k] : 0;
        block[k] = is_diagonal ? block[k] : 0;
    }
}

HOST_DEVICE void scale_weights_row(const NodeWork *work, int64_t row)
{
    const NodeLevel *level = &work->level;
    const int32_t size = level->blocks.height;
    const double scale = work->scale != NULL ? *work->scale : 0;
    const Number diagonal = load(level->type, level->weights, row);
    const double safe = copysign(magnitude(level->type, diagonal), real_part(diagonal));
    for (int32_t c = 0; c < size; c++) {
        double *weight = &level->block_weights[row * size + c];
        double *inverse = &level->weight_inverses[row * size + c];
        if (scale > 0) {
            *weight *= scale;
            *inverse /= scale;
        } else {
            *weight = c == row % size ? safe : 0;
            *inverse = c == row % size ? 1 / safe : 0;
        }
    }
}

/* Entry (r, c) of the weights times one block. */
HOST_DEVICE Number weighted_entry(strata_type type, Weights weights, Blocks blocks, BlockRow row,
                                  int32_t c)
{
    const int64_t unknown = (int64_t)row.node * blocks.height + row.r;
    const int64_t step = (int64_t)row_length(blocks.graph, row.node) * blocks.width;
    const int64_t top = row.start - (weights.blocks != NULL ? row.r * step : 0);
    Number sum = 0;
    for (int32_t s = 0; s < weights_size(weights); s++) {
        sum += times(type, weight_at(type, weights, unknown, s),
                     load(type, blocks.values, top + s * step + c));
    }
    return sum;
}

/* The column weights are blocks, or the identity. */
HOST_DEVICE void weigh_block_row(const NodeWork *work, int64_t item)
{
    const strata_type type = work->level.type;
    const Blocks source = work->left;
    const double *right = work->column_weights.blocks;
    const BlockRow row = block_row_at(source, item);
    const int64_t first_column = (int64_t)source.graph.columns[row.entry] * source.width;
    for (int32_t c = 0; c < source.width; c++) {
        Number sum = right == NULL ? weighted_entry(type, work->row_weights, source, row, c)
                                   : make_number(0, 0);
        for (int32_t t = 0; t < source.width && right != NULL; t++) {
            sum += weighted_entry(type, work->row_weights, source, row, t) *
                   right[(first_column + t) * source.width + c];
        }
        store(work->stored, work->result.values, row.start + c, sum);
    }
}

#endif
