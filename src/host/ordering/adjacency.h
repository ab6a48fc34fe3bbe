/* The undirected graph of a matrix, on the host. */
#ifndef STRATA_ORDERING_ADJACENCY_H
#define STRATA_ORDERING_ADJACENCY_H

#include "ordering/host_matrix.h"

/* Entry (i, j) joins the nodes rows[i] and columns[j], where NULL is the identity. An entry with a
 * negative node is left out. */
typedef struct {
    int32_t count;
    const int32_t *rows;
    const int32_t *columns;
    const int32_t *twins; /* If not NULL, node k's edges are given to node twins[k] too. */
} NodeLabels;

/* Each node's neighbours are ascending and unique, and do not include itself. */
strata_status adjacency_create(Arena *scratch, Csr csr, NodeLabels labels, Csr *graph);

#endif
