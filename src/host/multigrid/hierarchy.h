/* The levels of a matrix, from their set-up to the cycle over them. */
#ifndef STRATA_MULTIGRID_HIERARCHY_H
#define STRATA_MULTIGRID_HIERARCHY_H

#include "matrix/matrix.h"
#include "multigrid/balance.h"
#include "multigrid/transposed.h"

#include <strata/multigrid.h>

typedef struct {
    Arena *arena;
    MultigridMethod method;
    int32_t count;
    GridLevel levels[STRATA_MULTIGRID_MAX_LEVELS];
    void *damped_values; /* Of the damped A, or NULL. */
    Balance balance;
    GridCycle cycle;
    TransposedCycle transposed; /* With no levels until it is prepared. */
    bool update_was_captured;
} Hierarchy;

/* Starts with the matrix as the one level. Bad diagonal entries go to `log`. */
strata_status hierarchy_begin(Hierarchy *hierarchy, Arena *arena, const strata_matrix *matrix,
                              MultigridMethod method, PivotLog *log);

/* Readies a first level whose weights are known for scalar aggregation: balance.h. */
strata_status hierarchy_balance(Hierarchy *hierarchy);

/* Adds levels, with their values, below a first one whose weights are known. */
strata_status hierarchy_coarsen(Hierarchy *hierarchy);

/* Makes room for the cycle's matrices, and writes out its steps, once the levels are known. */
strata_status hierarchy_finish(Hierarchy *hierarchy);

/* Prepares the transposed cycle, after hierarchy_finish. It gets its values at the next load. */
strata_status hierarchy_prepare_transposed(Hierarchy *hierarchy);

/* As cycle_widen. For the transposed op, the values must have been loaded. */
strata_status hierarchy_widen(Hierarchy *hierarchy, strata_op op, int32_t columns);

/* The rest only enqueue, but for a first transposed apply that was not prepared. */

/* Fills the cycle's matrices from the levels. It may overwrite the levels' own values. */
strata_status hierarchy_load(const Hierarchy *hierarchy);

/* The whole numeric phase. */
strata_status hierarchy_update(Hierarchy *hierarchy, const void *values);

/* One cycle for each column, which may be in place. */
strata_status hierarchy_apply(Hierarchy *hierarchy, strata_op op, Columns columns);

#endif
