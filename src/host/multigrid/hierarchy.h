/* Smoothed aggregation: the levels of a matrix, and the cycle over them. With one level, the cycle
 * is a Chebyshev polynomial.
 *
 * The cycle works on W A x = W b, where W is each level's weights. So its matrices have no unit and
 * fit in f32, its eigenvalue bound is 1, and no step's arguments depend on A's values. */
#ifndef STRATA_MULTIGRID_HIERARCHY_H
#define STRATA_MULTIGRID_HIERARCHY_H

#include "core/algebra_ops.h"
#include "core/multigrid_ops.h"
#include "matrix/matrix.h"

#include <strata/multigrid.h>

/* A matrix as the cycle reads it. */
typedef struct {
    Sparse matrix;
    const SpmvPlan *plan;
} Operator;

typedef struct {
    Sparse matrix;
    const void *plan;
} Product;

/* A level, with its products and what the cycle needs there. */
typedef struct {
    Level level;
    Sparse r;           /* P^T, */
    int32_t *r_sources; /* and where each of its entries is in P. */
    void *coarse_noise;
    Product ap;  /* A P */
    Product rap; /* R A P, the next level's A. */

    Operator weighted;    /* W A, or on a dense level its inverse. */
    Operator prolongator; /* P */
    Operator restrictor;  /* The next level's W, times R W^-1. */

    /* Between cycles, the set-up keeps its noise and its scales in the first two. */
    void *right_side;
    void *iterates[2];
} Stage;

typedef struct {
    Arena *arena;
    const MultigridOps *ops;
    strata_type stored_type; /* Of the operators. */
    int32_t count;
    Stage stages[STRATA_MULTIGRID_MAX_LEVELS];
    double *dense_scratch; /* If the last level is inverted. */

    int32_t step_count;
    CycleStep *steps;
} Hierarchy;

/* hierarchy.c. Only the first and the last two allocate. */

/* Starts a hierarchy in the arena, with the matrix as its one level. */
strata_status hierarchy_begin(Arena *arena, const strata_matrix *matrix, strata_type stored_type,
                              PivotLog *log, Hierarchy **hierarchy);

/* One pass over a level's rows. `coarsening` is NULL for those of the numeric phase. */
strata_status hierarchy_pass(const Hierarchy *hierarchy, RowPass pass, const Level *level,
                             const Coarsening *coarsening);

/* Finds the last level's weights. */
strata_status hierarchy_weigh(const Hierarchy *hierarchy);

/* Takes R's values from P, and the noise down a level. */
strata_status stage_restrict(strata_context *context, const Stage *stage);

/* Makes the operators from the levels, whose values may be lost to them. */
strata_status hierarchy_store(const Hierarchy *hierarchy);

/* The whole numeric phase. */
strata_status hierarchy_update(Hierarchy *hierarchy, const void *values);

/* Makes the last level's R A P a level, whose rows are of these components. */
strata_status hierarchy_descend(Hierarchy *hierarchy, int32_t *components);

/* Makes room for the operators, once the levels are known. */
strata_status hierarchy_finish(Hierarchy *hierarchy, bool inverts_last);

/* coarsen.c */

/* Adds levels, with their values, below the weighed first one while that pays. */
strata_status hierarchy_coarsen(Hierarchy *hierarchy, int32_t unknowns_per_node);

/* cycle.c. A plan is a list of steps, for a finished hierarchy. */

strata_status cycle_plan_multigrid(Hierarchy *hierarchy);
strata_status cycle_plan_polynomial(Hierarchy *hierarchy, int32_t degree);

/* x may be b. Only enqueues. */
strata_status cycle_apply(Hierarchy *hierarchy, Strided b, Strided x);

#endif
