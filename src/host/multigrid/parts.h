/* The three parts of a multigrid method. Each is a small table that one file fills in, and
 * hierarchy.c knows them by these alone. */
#ifndef STRATA_MULTIGRID_PARTS_H
#define STRATA_MULTIGRID_PARTS_H

#include "multigrid/steps.h"

/* Makes the next level from one whose weights are known. */
typedef struct {
    /* Prepares the finest level, whose nodes each have so many consecutive rows. */
    strata_status (*begin)(Arena *arena, GridLevel *finest, int32_t block_size);
    /* Sets the level's P and its Galerkin products, and describes the coarse level. It leaves
     * `coarse` with no rows if none of at most `most_entries` is worth having. */
    strata_status (*coarsen)(Arena *arena, GridLevel *fine, int64_t most_entries, Level *coarse);
    /* P's values again, for new values of A. Only enqueues. */
    strata_status (*interpolate)(strata_context *context, const GridLevel *fine);
} Coarsener;

/* Damps the error that the coarse levels cannot represent. */
typedef struct Smoother {
    /* Appends at most `iterations` steps that improve x, which may be zero, and gives the new x. */
    Multiple (*smooth)(const struct Smoother *self, StepList *list, const GridLevel *level,
                       Multiple x);
    int32_t iterations;
    double lowest; /* The least eigenvalue of W A that it is meant to damp. */
} Smoother;

/* Solves on the last level, exactly or not. */
typedef struct {
    int32_t most_rows;
    strata_status (*create)(Arena *arena, GridLevel *level, strata_type stored);
    /* Takes in the level's values. Only enqueues. */
    strata_status (*load)(strata_context *context, const GridLevel *level);
    /* Appends no more steps than two smoothings would, and gives the solution. */
    Multiple (*solve)(StepList *list, const GridLevel *level, const Smoother *smoother);
} CoarsestSolver;

typedef struct {
    const Coarsener *coarsener; /* NULL for a single level. */
    Smoother finest_smoother;
    Smoother coarse_smoother;
    const CoarsestSolver *coarsest; /* Coarsening ends once a level is small enough for it. */
    const CoarsestSolver *fallback; /* For a last level that is not. */
    int32_t block_size;
    strata_type stored; /* The type of the cycle's matrices. */
} MultigridMethod;

#endif
