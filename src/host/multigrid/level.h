/* One level of a hierarchy: its matrices, and the copies of them that the cycle reads.
 *
 * The cycle works on W A x = W b, where W is the level's diagonal of weights. So its matrices have
 * no unit and fit in f32, no eigenvalue of W A exceeds 1, and no launch depends on A's values. */
#ifndef STRATA_MULTIGRID_LEVEL_H
#define STRATA_MULTIGRID_LEVEL_H

#include "common/contract/multigrid_ops.h"
#include "core/arena.h"
#include "core/context.h"

/* A matrix as the cycle reads it. */
typedef struct {
    Sparse matrix;
    const SpmvPlan *plan;
} CycleMatrix;

/* A sparse product, with the plan that computes its values again. */
typedef struct {
    Sparse matrix;
    const void *plan;
} PlannedProduct;

typedef struct {
    Level view;         /* A, P and the weights, as the kernels take them. */
    Sparse r;           /* P^T, */
    int32_t *r_sources; /* and where each of its entries is in P. */
    void *coarse_noise;
    PlannedProduct ap;  /* A P */
    PlannedProduct rap; /* R A P, the next level's A. */

    CycleMatrix weighted;    /* W A. The coarsest solver may keep something else here. */
    CycleMatrix prolongator; /* P */
    CycleMatrix restrictor;  /* The next level's W, times R W^-1. */
    void *solver_state;      /* The coarsest solver's own. */

    /* Between cycles, the set-up keeps its noise and its scales in the first two. */
    void *right_side;
    void *iterates[2];
} GridLevel;

/* Starts a level from A and its noise. */
strata_status level_create(Arena *arena, Level view, GridLevel *level);

/* One pass over the rows. `coarsening` is NULL for those of the numeric phase. Only enqueues. */
strata_status level_pass(strata_context *context, RowPass pass, const Level *view,
                         const Coarsening *coarsening);

/* Finds W. Only enqueues. */
strata_status level_weigh(strata_context *context, const GridLevel *level);

/* Makes room for the cycle's copy of a matrix. The copy takes the source's place if it can, unless
 * the source is the caller's own A. */
strata_status cycle_matrix_create(Arena *arena, Sparse source, strata_type stored, bool is_callers,
                                  CycleMatrix *copy);

/* copy = diag(row_weights) source diag(column_weights)^-1, where NULL is the identity. Only
 * enqueues. */
strata_status cycle_matrix_load(strata_context *context, const void *row_weights, Sparse source,
                                const void *column_weights, CycleMatrix copy);

/* The two of them for W A. */
strata_status level_create_weighted(Arena *arena, GridLevel *level, strata_type stored);
strata_status level_load_weighted(strata_context *context, const GridLevel *level);

#endif
