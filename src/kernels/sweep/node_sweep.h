/* A sweep by level with a triangle of blocks and a unit diagonal. sweep.h has the method.
 *
 * - A node's position is its place in the schedule, which may be read backwards.
 * - A slice is one warp's work: nodes of one level, at consecutive positions, with a lane for each
 *   of a node's unknowns.
 * - A node's blocks fill slots 0, 1 and so on, from the one whose result comes last.
 * - A slice is stored in jagged diagonals (Saad 2003, section 11.5.5), with no padding: slot after
 *   slot from the highest, and in each the nodes that have it.
 * - Lane c of a node holds column c of its blocks, rotated: its item k is in row (c + k) mod size.
 */
#ifndef STRATA_KERNELS_SWEEP_NODE_SWEEP_H
#define STRATA_KERNELS_SWEEP_NODE_SWEEP_H

#include "kernels/sweep/sweep.h"
#include "kernels/triangular/levels.h"

typedef struct __attribute__((aligned(8))) {
    int32_t first_position;
    int32_t first_block;
} NodeSlice;

typedef struct NodeLayout {
    Schedule schedule;
    int32_t nodes;
    int32_t slice_count;
    NodeSlice *slices; /* One more, for the ends. */
    int32_t *offsets;  /* By position: the blocks of all earlier ones. */
    int32_t *sources;  /* By block: the position whose result it needs, */
    int32_t *places;   /* and which of its node's in the triangle it is. */
} NodeLayout;

/* The scratch arrays of a layout. */
typedef struct {
    int32_t *positions; /* By node. */
    LevelSlices cut;
} NodeScratch;

/* Fills the positions, leaves each node's count of blocks in `offsets`, and raises *longest to it.
 */
LAUNCHER launch_count_node_blocks(cudaStream_t stream, const SweepPlan *plan, NodeScratch scratch,
                                  int32_t *longest);
LAUNCHER launch_lay_out_nodes(cudaStream_t stream, const SweepPlan *plan, NodeScratch scratch);

LAUNCHER launch_pack_node_values(cudaStream_t stream, const SweepPlan *plan);

/* For one column, or for up to SWEEP_WIDTH. */
LAUNCHER launch_node_sweep(cudaStream_t stream, const SweepPlan *plan, SweepVectors vectors);

#endif
