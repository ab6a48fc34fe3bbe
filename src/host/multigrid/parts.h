/* The three parts of a multigrid method. Each is a small table that one file fills in, and
 * hierarchy.c knows them by these alone. */
#ifndef STRATA_MULTIGRID_PARTS_H
#define STRATA_MULTIGRID_PARTS_H

#include "multigrid/steps.h"

/* What coarsening is told of the problem. */
typedef struct {
    int32_t block_size; /* The consecutive rows of one node of the finest level. */
    Csr graph;          /* Of those nodes, if there are vectors. */
    double strength;    /* The fraction of a row's strongest coupling that counts as strong. */
    bool is_symmetric;  /* Or Hermitian. */
    bool allows_block_weights; /* The smoother can work with them. */
    int32_t vector_count;
    const double *vectors; /* The near-null vectors by rows or, if `is_rigid`, the coordinates. */
    bool is_rigid;
} CoarseningRule;

/* Makes the next level from one whose weights are known. */
typedef struct {
    /* Prepares the finest level. */
    strata_status (*begin)(Arena *arena, const CoarseningRule *rule, GridLevel *finest);
    /* Sets the level's P and R, and starts the coarse level with its A and its noise. It leaves
     * `coarse` alone if none of at most `most_entries` is worth having. */
    strata_status (*coarsen)(Arena *arena, const CoarseningRule *rule, GridLevel *fine,
                             int64_t most_entries, GridLevel *coarse);
    /* All their values again, for new values and weights. Only enqueues. */
    strata_status (*update)(strata_context *context, const GridLevel *fine);
    /* Makes room for the three matrices that the cycle reads on a level that has one below it. It
     * may fuse a smoothing step of this gain into the prolongator, unless the gain is 0. */
    strata_status (*create_copies)(Arena *arena, GridLevel *fine, strata_type stored, double gain);
    /* Fills them, once the level below has its weights. Only enqueues. */
    strata_status (*load_copies)(strata_context *context, const GridLevel *fine);
} Coarsener;

/* Damps the error that the coarse levels cannot represent. */
typedef struct Smoother {
    /* Appends at most `iterations` steps that improve x, which may be zero, and gives the new x. */
    Multiple (*smooth)(const struct Smoother *self, StepList *list, const GridLevel *level,
                       Multiple x);
    int32_t iterations;
    double lowest;   /* The least eigenvalue of W A that it is meant to damp. */
    double gains[2]; /* For Richardson's iteration, its alternating step lengths; else zeros. */

    /* For one that gives each level a `smoothing_inverse`, and otherwise NULL. */
    strata_status (*create)(const struct Smoother *self, Arena *arena, GridLevel *level);
    /* Takes in the level's values. Only enqueues. */
    strata_status (*load)(const GridLevel *level);
    void *state;
} Smoother;

static inline double last_gain(const Smoother *smoother)
{
    return smoother->gains[(smoother->iterations - 1) % 2];
}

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
    CoarseningRule rule;
    bool is_w_cycle;
    double damping;     /* The levels are those of A plus i times this times the identity. */
    strata_type stored; /* The type of the cycle's matrices. */
} MultigridMethod;

#endif
