/* Matrices that mix only the unknowns of each node. */
#ifndef STRATA_COMMON_COUPLING_NODES_H
#define STRATA_COMMON_COUPLING_NODES_H

#include "common/views.h"

/* A row of ones for each node, in `length` consecutive columns from its unknown `first`. */
typedef struct {
    int32_t nodes;
    int32_t size; /* A node's unknowns. */
    int32_t first;
    int32_t length;
} NodeShape;

typedef struct {
    NodeShape shape;
    strata_type type;
    int32_t *offsets;
    int32_t *columns;
    void *values;
} NodeRows;

/* The row past the last has only an offset. */
HOST_DEVICE void write_node_row(NodeRows out, int32_t row)
{
    const NodeShape shape = out.shape;
    const int32_t start = row * shape.length;
    out.offsets[row] = start;
    for (int32_t k = 0; k < shape.length && row < shape.nodes; k++) {
        out.columns[start + k] = row * shape.size + shape.first + k;
        store(out.type, out.values, start + k, 1);
    }
}

#endif
