/* The operations of common/contract/block_ops.h. Products by blocks are in spmv/, and sweeps by
 * blocks in sweep/. */
#ifndef STRATA_KERNELS_BLOCKS_BLOCKS_H
#define STRATA_KERNELS_BLOCKS_BLOCKS_H

#include "common/contract/block_ops.h"
#include "kernels/common/marks.h"
#include "kernels/triangular/levels.h"

/* block_patterns.cu. The first marks one entry in each of A's blocks. Once the marks are ranked,
 * the second makes the graph of them. */
LAUNCHER launch_mark_blocks(cudaStream_t stream, Csr a, int32_t size, Marks marks);
LAUNCHER launch_list_blocks(cudaStream_t stream, Csr a, int32_t size, Marks marks, int32_t *offsets,
                            int32_t *columns);
/* Adds to statistics that start as zeros. */
LAUNCHER launch_measure_blocks(cudaStream_t stream, Csr a, Blocks blocks,
                               BlockStatistics *statistics);
LAUNCHER launch_expand_blocks(cudaStream_t stream, Blocks blocks, int32_t *offsets,
                              int32_t *columns);
LAUNCHER launch_copy_blocks(cudaStream_t stream, const BlockCopy *copy);

/* block_factor.cu. A node works in a room that holds its blocks, and two more for the inversion. */
enum { TABLEAU_BLOCKS = 2 };

struct BlockFactorPlan {
    int32_t team_bits;   /* The log of the lanes that share a node. */
    LevelSlices slices;  /* Each has at most a warp's nodes. */
    int32_t room_blocks; /* Of each team's room in shared memory. */
    void *spill;         /* A room for every node, if any is too large for those; or NULL. */
    int32_t warps;       /* In each of the grid's blocks, */
    int32_t grid;        /* of which there are so many. */
    int32_t *tickets;
};

LAUNCHER launch_block_factor(cudaStream_t stream, const BlockFactorPlan *plan,
                             const Elimination *elimination, const NodeElimination *nodes);

/* block_scaling.cu */
LAUNCHER launch_block_scaling(cudaStream_t stream, const BlockScaling *scaling);

#endif
