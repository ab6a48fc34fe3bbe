/* Plain descriptions of the work of aggregation by nodes, where every matrix is made of dense
 * blocks. Arrays of values have A's type, but near-null vectors are doubles in either. */
#ifndef STRATA_COMMON_MULTIGRID_NODE_VIEWS_H
#define STRATA_COMMON_MULTIGRID_NODE_VIEWS_H

#include "common/multigrid/views.h"

#include <strata/facts.h>

typedef struct {
    strata_type type;
    Sparse a;
    const void *weights; /* As in Level. */
    const void *scales;
    const void *noise;

    Blocks blocks;           /* A again. */
    double *block_weights;   /* W, as in Weights, */
    double *weight_inverses; /* and its inverse. */
    int32_t count;           /* Of the near-null vectors, and so of a coarse node's unknowns. */
    double *vectors;         /* B, row by row. */

    const int32_t *aggregates; /* By node. */
    double *transforms; /* For each aggregate, the Z that makes its part of B Z orthonormal. */
    double *coarse_vectors;
    Blocks p;
    Blocks r;
    int32_t *r_sources; /* Where each block of R is in P. */
    Blocks ap;
    Blocks rap;
    void *coarse_noise;
} NodeLevel;

/* Each pass has its items, which are independent of each other. */
typedef enum {
    NODES_PAD,             /* A row of a block of A: its values, with zeros where A has none. */
    NODES_VECTORS,         /* A row of A: its row of B. */
    NODES_STRENGTH,        /* A block of A: minus its norm, into `strengths`. */
    NODES_INVERT,          /* A node: W as the inverse of its diagonal block. */
    NODES_SCALE,           /* A row of A: its row of W, times `scale`. */
    NODES_GRAM,            /* An entry of an aggregate's B^T B. */
    NODES_ORTHONORMAL,     /* An aggregate: its Z, and its rows of the coarse B. */
    NODES_MULTIPLY_VECTOR, /* A row of A and a vector of B. */
    NODES_INTERPOLATE,     /* A row of a block of P. */
    NODES_RESTRICT,        /* A row of a block of R. */
    NODES_MULTIPLY,        /* A tile of a row of a block of `result`. */
    NODES_FINISH,          /* A coarse row: its noise, and its diagonal if it is unused. */
    NODES_WEIGH,           /* A row of a block of `result` = row_weights left column_weights. */
    NODE_PASSES,
} NodePass;

/* The columns of a product that one item sums, in registers. */
enum { NODE_TILE = 6 };

typedef struct {
    NodeLevel level;

    Blocks left; /* result = left right */
    Blocks right;
    Blocks result;
    strata_type stored; /* Of `result`, in NODES_WEIGH. */
    Weights row_weights;
    Weights column_weights;
    const double *scale; /* If this is NULL or 0, W becomes the level's diagonal `weights`. */

    void *strengths;
    int32_t *found_hub;  /* Set by NODES_STRENGTH if a node has more than HUB_ENTRIES blocks. */
    const double *given; /* The user's vectors or, if `is_rigid`, coordinates. */
    bool is_rigid;
} NodeWork;

HOST_DEVICE int32_t tile_count(Blocks blocks)
{
    return (blocks.width + NODE_TILE - 1) / NODE_TILE;
}

HOST_DEVICE int64_t node_items(NodePass pass, const NodeWork *work)
{
    const NodeLevel *level = &work->level;
    const int64_t aggregates = level->p.graph.cols;
    switch (pass) {
    case NODES_INVERT:
        return level->a.csr.rows / level->blocks.height;
    case NODES_PAD:
        return block_rows(level->blocks);
    case NODES_VECTORS:
    case NODES_SCALE:
        return level->a.csr.rows;
    case NODES_STRENGTH:
        return level->blocks.graph.nnz;
    case NODES_GRAM:
        return aggregates * level->count * level->count;
    case NODES_ORTHONORMAL:
        return aggregates;
    case NODES_MULTIPLY_VECTOR:
        return (int64_t)level->a.csr.rows * level->count;
    case NODES_INTERPOLATE:
        return block_rows(level->p);
    case NODES_RESTRICT:
        return block_rows(level->r);
    case NODES_MULTIPLY:
        return block_rows(work->result) * tile_count(work->result);
    case NODES_FINISH:
        return aggregates * level->count;
    default:
        return block_rows(work->result);
    }
}

#endif
