/* The levels of a matrix, and the V-cycle over them. On each level but the last:
 *
 *     x = smooth(0);  x += P (the next level's solution for R (b - A x));  x = smooth(x)
 *
 * With one level, the cycle is the smoother alone. */
#ifndef STRATA_MULTIGRID_HIERARCHY_H
#define STRATA_MULTIGRID_HIERARCHY_H

#include "matrix/matrix.h"
#include "multigrid/parts.h"

#include <strata/multigrid.h>

typedef struct {
    Arena *arena;
    MultigridMethod method;
    int32_t count;
    GridLevel levels[STRATA_MULTIGRID_MAX_LEVELS];
    const CoarsestSolver *coarsest;
    StepList cycle;
} Hierarchy;

/* Starts with the matrix as the one level. Bad diagonal entries go to `log`. */
strata_status hierarchy_begin(Hierarchy *hierarchy, Arena *arena, const strata_matrix *matrix,
                              MultigridMethod method, PivotLog *log);

/* Adds levels, with their values, below a first one whose weights are known. */
strata_status hierarchy_coarsen(Hierarchy *hierarchy);

/* Makes room for the cycle's matrices, and writes out its steps, once the levels are known. */
strata_status hierarchy_finish(Hierarchy *hierarchy);

/* The rest only enqueue. */

/* Fills the cycle's matrices from the levels, whose values may be lost to them. */
strata_status hierarchy_load(const Hierarchy *hierarchy);

/* The whole numeric phase. */
strata_status hierarchy_update(Hierarchy *hierarchy, const void *values);

/* One cycle for each column, which may be in place. */
strata_status hierarchy_apply(Hierarchy *hierarchy, Columns columns);

#endif
