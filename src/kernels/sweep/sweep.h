/* The plan of a sweep, which is a sparse triangular solve, and the kernels that run it:
 *
 *     x(i) = (alpha b(i) - the sum over j != i of t(i,j) x(j)) / t(i,i)
 *
 * It is level scheduling (Anderson and Saad 1989) without a barrier between the levels: a row polls
 * for the results that it needs (Liu, Li, Hogg, Duff and Vinter 2016).
 * docs/internals/sweeps.md has more.
 *
 * The triangle is repacked in a form like sliced ELLPACK:
 * - A row's position is its place in an order in which each row depends only on earlier ones.
 * - A record is one lane's work: `record_size` entries of one row, padded if need be.
 * - A slice is one warp's work: the records of the rows at consecutive positions.
 * - A step is `step_slices` slices that run together. No row of it depends on another slice of it.
 * - A tile is one block's work: the steps of a range of the matrix's rows. */
#ifndef STRATA_KERNELS_SWEEP_SWEEP_H
#define STRATA_KERNELS_SWEEP_SWEEP_H

#include "common/contract/triangular_ops.h"
#include "kernels/common/launcher.h"

enum {
    MIN_RECORD_SIZE = 2,
    MAX_RECORD_SIZE = 4, /* Entries that a lane holds in registers, and polls at once. */
    MAX_STEP_SLICES = 4, /* With more, a block has too few steps in flight to hide their loads. */
    CHAIN_ROWS = 16,     /* In a slice of a chain: each costs a lane a register. */
    SWEEP_WIDTH = 8,     /* Real columns that share a pass over the matrix. */
    LEVEL_BLOCK_SLICES = 8, /* A sweep by level takes so many with one ticket. */
    TICKET_BYTES = 256,     /* A work array starts with its ticket counter, on a line of its own. */
};

typedef enum {
    SWEEP_BY_LEVEL, /* Any warp takes any slice; results pass through global memory. */
    SWEEP_BY_TILE,  /* A block owns consecutive rows, and passes their results in shared memory. */
    SWEEP_BY_CHAIN, /* One tile, whose slices span levels and pass results within the warp. */
    SWEEP_BY_NODE,  /* By level, for a triangle of blocks: node_sweep.h. */
} SweepKind;

/* All zeros make an empty slice. A row that is too long for a warp's lanes has a slice to itself,
 * with a multiple of WARP records, of which the first WARP hold its nearest entries. */
typedef struct __attribute__((aligned(16))) {
    int32_t first_position;
    uint32_t first_record;
    uint32_t joins; /* The lanes whose row goes on in the next lane. */
    int32_t records;
} Slice;

struct SweepPlan {
    TriangularSystem system;
    SweepKind kind;
    int32_t record_size;
    int32_t tile_rows;
    int32_t tiles;
    int32_t step_slices;
    int32_t steps;
    uint32_t records;
    bool prefetches;          /* Whether tiles ask L2 for their data ahead of time. */
    bool is_loaded_by_factor; /* Whether the factorization writes the coefficients itself. */
    int32_t pack_warps;   /* That share the packing of a slice, for the sake of the longest row. */
    int32_t level_blocks; /* The grid of a sweep by level. */

    int32_t *rows;       /* By position. */
    int32_t *tile_steps; /* tiles + 1: where each tile starts. */
    Slice *slices;
    /* `record_size` a record: the position whose result the entry needs, or -1 for padding. */
    int32_t *sources;
    void *coefficients;     /* Likewise, and divided by the row's diagonal. */
    void *inverse_diagonal; /* By position. NULL if the diagonal is unit. */

    void *work; /* The results by position, for one column and for SWEEP_WIDTH. */
    void *wide_work;

    /* In L U x = b, the sweep with L. Its results are this one's b, and are read where they lie. */
    const SweepPlan *before;
    int32_t *b_positions;             /* By position: the same row's position in that sweep. */
    const SweepPlan *unlinked_before; /* In its place, one whose results must pass through x. */

    struct NodeLayout *nodes;   /* By node, in place of all that describes records and slices. */
    struct BandScan *band_scan; /* If there is one, it is tried first. */
};

HOST_DEVICE int32_t records_for(int32_t entries, int32_t record_size)
{
    const int32_t records = entries > 0 ? (entries - 1) / record_size + 1 : 1;
    return records <= WARP ? records : (int32_t)divide_up(records, WARP) * WARP;
}

/* Complex columns go one at a time, as eight would not fit a tile's registers. */
HOST_DEVICE int32_t sweep_width(strata_type type)
{
    return is_complex(type) ? 1 : SWEEP_WIDTH;
}

HOST_DEVICE size_t work_bytes(strata_type type, int32_t rows, int32_t width)
{
    return TICKET_BYTES + value_bytes(type, (int64_t)rows * width);
}

HOST_DEVICE char *work_for(const SweepPlan *plan, int32_t columns)
{
    return (char *)(columns == 1 ? plan->work : plan->wide_work);
}

/* For up to sweep_width columns. */
LAUNCHER launch_sweep(cudaStream_t stream, const SweepPlan *plan, SweepVectors vectors);

#endif
