/* One level of a hierarchy: its matrices, and the copies of them that the cycle reads.
 *
 * The cycle works on W A x = W b, where W is the level's weights, a diagonal or diagonal blocks. So
 * its matrices have no unit and fit in f32, no eigenvalue of W A exceeds 1, and no launch depends
 * on A's values. */
#ifndef STRATA_MULTIGRID_LEVEL_H
#define STRATA_MULTIGRID_LEVEL_H

#include "common/contract/multigrid_ops.h"
#include "core/arena.h"
#include "core/operator.h"

/* A matrix as the cycle reads it. */
typedef struct {
    Sparse matrix;
    const SpmvPlan *plan;
    Blocks blocks; /* The same matrix if it is made of them, or else zeros. */
} CycleMatrix;

/* A sparse product, with the plan that computes its values again. */
typedef struct {
    Sparse matrix;
    const void *plan;
} PlannedProduct;

/* A transpose, with where each of its entries is in the original. */
typedef struct {
    Sparse matrix;
    int32_t *sources;
} Transpose;

typedef struct {
    Level view;             /* A, P and the weights, as the kernels take them. */
    const SpmvPlan *a_plan; /* NULL until one is needed. */
    int32_t block_size;     /* Of A's nodes, or 0 if its rows do not come in nodes. */
    Weights block_weights;  /* If it has blocks, they are W in place of the view's weights. */
    Transpose a_transposed; /* These two only if the view is unsymmetric. */
    void *q_values;         /* Of Q, which is P as A^T would make it. */
    Transpose r;            /* P^T, or Q^T. */
    void *coarse_noise;
    PlannedProduct ap;  /* A P */
    PlannedProduct rap; /* R A P, the next level's A. */

    CycleMatrix weighted;    /* W A. The coarsest solver may keep something else here. */
    CycleMatrix prolongator; /* P or, with a fused gain g, W A P - P / g. */
    double fused_gain;
    CycleMatrix restrictor;            /* The next level's W, times R W^-1. */
    const Operator *smoothing_inverse; /* For a smoother that has one, about (W A)^-1. */
    void *coarsener_state;
    void *solver_state; /* The coarsest solver's own. */

    /* The cycle's vectors. During a set-up the first two hold the view's `noise` and `scales`. */
    void *right_side;
    void *iterates[2];
} GridLevel;

static inline Weights level_weights(const GridLevel *level)
{
    return level->block_weights.blocks != NULL ? level->block_weights
                                               : (Weights){.diagonal = level->view.weights};
}

/* Completes a level whose view has its A and its noise. */
strata_status level_create(Arena *arena, GridLevel *level);

/* Marks the view as unsymmetric, and makes room for A^T. */
strata_status level_keep_transpose(Arena *arena, GridLevel *level);

/* The view with A^T and Q in place of A and P. */
Level level_mirrored(const GridLevel *level);

/* The pattern, with room for the values. */
strata_status transpose_create(Arena *arena, Sparse source, Transpose *transpose);

/* Only enqueues. */
strata_status transpose_load(strata_context *context, const void *values, Transpose transpose);

/* One pass over the rows. `coarsening` is NULL for those of the numeric phase. Only enqueues. */
strata_status level_pass(strata_context *context, RowPass pass, const Level *view,
                         const Coarsening *coarsening);

/* Finds W. Only enqueues. */
strata_status level_weigh(strata_context *context, const GridLevel *level);

/* Memory that is idle between numeric phases. */
typedef struct {
    char *start;
    size_t bytes;
} Spare;

static inline Spare spare_values(Sparse matrix)
{
    return (Spare){matrix.values,
                   matrix.values != NULL ? value_bytes(matrix.type, matrix.csr.nnz) : 0};
}

/* Makes room for the cycle's copy of a matrix. The copy takes the source's place if it can, unless
 * the source is the caller's own A. Otherwise it takes a part of `spare`, if there is room. */
strata_status cycle_matrix_create(Arena *arena, Sparse source, strata_type stored, bool is_callers,
                                  Spare *spare, CycleMatrix *copy);

/* copy = diag(row_weights) source diag(column_weights)^-1, where NULL is the identity. Only
 * enqueues. */
strata_status cycle_matrix_load(strata_context *context, const void *row_weights, Sparse source,
                                const void *column_weights, CycleMatrix copy);

/* cycle_matrix_create and cycle_matrix_load for W A. */
strata_status level_create_weighted(Arena *arena, GridLevel *level, strata_type stored);
strata_status level_load_weighted(strata_context *context, const GridLevel *level);

#endif
