/* The elimination tree of a graph in some order, and the size of the Cholesky factor that it
 * implies.
 */
#ifndef STRATA_DIRECT_TREE_H
#define STRATA_DIRECT_TREE_H

#include "ordering/adjacency.h"

/* Nodes are numbered by their places in a postorder, which has the given order's fill. */
typedef struct {
    int32_t nodes;
    int32_t *order;   /* The graph's node at each place, */
    int32_t *places;  /* and the reverse. */
    int32_t *parents; /* -1 at a root. */
    int32_t *counts;  /* Of each column of L, with its diagonal. */
    double entries;
    double flops;
    int32_t height;
} EliminationTree;

/* It takes nearly linear time in the graph, whatever the fill. */
strata_status tree_create(Arena *scratch, Csr graph, const int32_t *order, EliminationTree *tree);

#endif
