/* Matrices of blocks, on the host. */
#ifndef STRATA_TESTS_NODE_BLOCKS_H
#define STRATA_TESTS_NODE_BLOCKS_H

#include "support/physics.h"

/* A random graph with a full diagonal and about eight links a node, so that its levels are few and
 * wide. The node in its middle has `hub_links` more. */
HostCsr random_graph(int32_t nodes, int32_t hub_links, bool is_symmetric);

/* A full block for each entry of a graph. The values are unsymmetric and exact in f32, and the
 * diagonal dominates, also when the lower triangle is mirrored. */
HostCsr blocks_on(HostCsr graph, int32_t size);

/* Each node's rows moved up by one, so that its pivots are off the diagonal. */
HostCsr with_rows_rotated(HostCsr csr, int32_t size);

/* Without about one in `period` of the entries off the diagonal. With `as_zeros` they stay stored.
 */
HostCsr with_holes(HostCsr csr, int32_t period, bool as_zeros);

strata_matrix *matrix_of_blocks(HostCsr csr, int32_t size);

#endif
