/* An item's part in aggregation by nodes. multigrid/nodal.c has the method. */
#ifndef STRATA_COMMON_MULTIGRID_NODE_ITEMS_H
#define STRATA_COMMON_MULTIGRID_NODE_ITEMS_H

#include "common/gram.h"
#include "common/multigrid/aggregation_rows.h"
#include "common/multigrid/node_weights.h"

/* The textbook's weight for smoothing P, over the largest eigenvalue of W A. */
#define NODAL_SMOOTHING_WEIGHT (4.0 / 3)

/* Translations come first, and then the rotation in each plane. */
HOST_DEVICE double rigid_motion(const double *point, int32_t dimensions, int32_t axis,
                                int32_t motion)
{
    const int32_t from = motion % dimensions;
    const int32_t to = (from + 1) % dimensions;
    if (motion < dimensions) {
        return axis == motion;
    }
    if (axis == from) {
        return -point[to];
    }
    return axis == to ? point[from] : 0;
}

/* A constrained unknown has a row that its diagonal dominates, and the coarse levels must leave it
 * at rest. */
HOST_DEVICE void start_vectors(const NodeWork *work, int32_t row)
{
    const NodeLevel *level = &work->level;
    const int32_t size = level->blocks.height;
    const bool is_free = !outweighs_row(load_magnitude(level->type, level->scales, row),
                                        load_magnitude(level->type, level->weights, row));
    for (int32_t c = 0; c < level->count; c++) {
        const int64_t place = (int64_t)row * level->count + c;
        const double value =
            work->is_rigid ? rigid_motion(work->given + (row - row % size), size, row % size, c)
                           : work->given[place];
        level->vectors[place] = is_free ? value : 0;
    }
}

/* The Frobenius norm of the block, once A is scaled to a unit diagonal. */
HOST_DEVICE void find_block_strength(const NodeWork *work, int32_t entry)
{
    const NodeLevel *level = &work->level;
    const Blocks blocks = level->blocks;
    const int32_t size = blocks.height;
    const int32_t node = row_of_entry(blocks.graph, 0, blocks.graph.rows, entry);
    const int32_t other = blocks.graph.columns[entry];
    double squares = 0;
    for (int32_t r = 0; r < size; r++) {
        const int64_t start = block_row(blocks, node, entry, r);
        const double row_scale = load_magnitude(level->type, level->scales, node * size + r);
        for (int32_t c = 0; c < size; c++) {
            const double value = row_scale * load_magnitude(level->type, blocks.values, start + c) *
                                 load_magnitude(level->type, level->scales, other * size + c);
            squares += value * value;
        }
    }
    store(level->type, work->strengths, entry, other == node ? sqrt(squares) : -sqrt(squares));
    if (other == node && is_hub(blocks.graph, node)) {
        *work->found_hub = 1;
    }
}

/* An aggregate's nodes are among those of its row of R. */
HOST_DEVICE void sum_gram_entry(const NodeLevel *level, int64_t item)
{
    const int32_t count = level->count;
    const int32_t size = level->blocks.height;
    const int32_t aggregate = (int32_t)(item / count / count);
    const Csr r = level->r.graph;
    double sum = 0;
    for (int32_t e = r.offsets[aggregate]; e < r.offsets[aggregate + 1]; e++) {
        const int32_t node = r.columns[e];
        for (int32_t s = 0; s < size && level->aggregates[node] == aggregate; s++) {
            const double *row = level->vectors + ((int64_t)node * size + s) * count;
            sum += row[item / count % count] * row[item % count];
        }
    }
    level->coarse_vectors[item] = sum;
}

/* Cholesky QR: the aggregate's part of B is (B Z) U, with Z = U^-1, and U is its coarse B. */
HOST_DEVICE void make_orthonormal(const NodeLevel *level, int64_t aggregate)
{
    const int32_t count = level->count;
    double *u = level->coarse_vectors + aggregate * count * count;
    double *z = level->transforms + aggregate * count * count;
    factor_gram(u, count);
    for (int32_t j = 0; j < count; j++) {
        const double pivot = u[j * count + j];
        for (int32_t i = 0; i < count; i++) {
            double rest = i == j;
            for (int32_t k = 0; k < j; k++) {
                rest -= z[i * count + k] * u[k * count + j];
            }
            z[i * count + j] = pivot > 0 ? rest / pivot : 0;
        }
    }
}

/* The real part of one row of A times one vector of B, summed apart for each aggregate in the
 * node's row of P. A neighbour in none of them counts as one of the node's own, so P keeps B
 * wherever A annihilates it. The sums wait in R's values, in P's order. */
HOST_DEVICE void multiply_vector(const NodeLevel *level, int64_t item)
{
    const Blocks a = level->blocks;
    const Csr p = level->p.graph;
    const int32_t c = (int32_t)(item % level->count);
    const int32_t node = (int32_t)(item / level->count) / a.height;
    const int32_t r = (int32_t)(item / level->count) % a.height;
    int32_t columns[PROLONGATOR_WIDTH];
    double sums[PROLONGATOR_WIDTH];
    for (int k = 0; k < PROLONGATOR_WIDTH; k++) {
        columns[k] = k < row_length(p, node) ? p.columns[p.offsets[node] + k] : INT32_MAX;
        sums[k] = 0;
    }
    double others = 0;
    int64_t place = block_row(a, node, a.graph.offsets[node], r);
    for (int32_t e = a.graph.offsets[node]; e < a.graph.offsets[node + 1]; e++) {
        const int32_t theirs = level->aggregates[a.graph.columns[e]];
        const double *vector =
            level->vectors + (int64_t)a.graph.columns[e] * a.width * level->count;
        double product = 0;
        for (int32_t s = 0; s < a.width; s++) {
            product += load_real(level->type, a.values, place++) * vector[s * level->count + c];
        }
        bool is_other = theirs != NO_AGGREGATE;
        for (int k = 0; k < PROLONGATOR_WIDTH; k++) {
            sums[k] += theirs == columns[k] ? product : 0;
            is_other &= theirs != columns[k];
        }
        others += is_other ? product : 0;
    }
    for (int k = 0; k < PROLONGATOR_WIDTH; k++) {
        if (k < row_length(p, node)) {
            store(level->type, level->r.values,
                  block_row(level->p, node, p.offsets[node] + k, r) + c,
                  sums[k] + (columns[k] == level->aggregates[node] ? others : 0));
        }
    }
}

/* P = (I - weight W A) T, where T is B Z within each aggregate. */
HOST_DEVICE void interpolate_block_row(const NodeLevel *level, int64_t item)
{
    const int32_t count = level->count;
    const BlockRow row = block_row_at(level->p, item);
    const int32_t aggregate = level->p.graph.columns[row.entry];
    const double *own = level->vectors + ((int64_t)row.node * level->p.height + row.r) * count;
    const Weights weights = {NULL, level->block_weights, level->p.height};
    const Blocks products = {level->p.graph, level->p.height, count, level->r.values};
    double smoothed[STRATA_MAX_NULL_VECTORS];
    for (int32_t c = 0; c < count; c++) {
        smoothed[c] = (aggregate == level->aggregates[row.node] ? own[c] : 0) -
                      NODAL_SMOOTHING_WEIGHT *
                          real_part(weighted_entry(level->type, weights, products, row, c));
    }
    const double *z = level->transforms + (int64_t)aggregate * count * count;
    for (int32_t j = 0; j < count; j++) {
        double value = 0;
        for (int32_t c = 0; c <= j; c++) {
            value += smoothed[c] * z[c * count + j];
        }
        store(level->type, level->p.values, row.start + j, value);
    }
}

/* A dropped vector leaves a coarse unknown with no entries. It gets a diagonal of 1. */
HOST_DEVICE void finish_coarse_row(const NodeLevel *level, int32_t row)
{
    const Blocks r = level->r;
    const int32_t node = row / r.height;
    const int32_t c = row % r.height;
    double noise = 0;
    for (int32_t e = r.graph.offsets[node]; e < r.graph.offsets[node + 1]; e++) {
        for (int32_t s = 0; s < r.width; s++) {
            const double value = load_real(level->type, r.values, block_row(r, node, e, c) + s);
            noise += value * value *
                     load_real(level->type, level->noise, r.graph.columns[e] * r.width + s);
        }
    }
    store(level->type, level->coarse_noise, row, noise);
    if (level->transforms[(int64_t)row * level->count + c] == 0) {
        const int32_t diagonal = find_entry(level->rap.graph, node, node);
        store(level->type, level->rap.values, block_row(level->rap, node, diagonal, c) + c, 1);
    }
}

HOST_DEVICE void pass_item(NodePass pass, const NodeWork *work, int64_t item)
{
    const NodeLevel *level = &work->level;
    switch (pass) {
    case NODES_PAD:
        pad_block_row(level, item);
        break;
    case NODES_VECTORS:
        start_vectors(work, (int32_t)item);
        break;
    case NODES_STRENGTH:
        find_block_strength(work, (int32_t)item);
        break;
    case NODES_INVERT:
        invert_diagonal_block(level, (int32_t)item);
        break;
    case NODES_SCALE:
        scale_weights_row(work, item);
        break;
    case NODES_WEIGH:
        weigh_block_row(work, item);
        break;
    case NODES_GRAM:
        sum_gram_entry(level, item);
        break;
    case NODES_ORTHONORMAL:
        make_orthonormal(level, item);
        break;
    case NODES_MULTIPLY_VECTOR:
        multiply_vector(level, item);
        break;
    case NODES_INTERPOLATE:
        interpolate_block_row(level, item);
        break;
    case NODES_RESTRICT:
        restrict_block_row(level, item);
        break;
    case NODES_MULTIPLY:
        multiply_block_row(work, item);
        break;
    default:
        finish_coarse_row(level, (int32_t)item);
    }
}

#endif
