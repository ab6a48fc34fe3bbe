/* The cycle over a list of levels. On each but the last:
 *
 *     x = smooth(x);  x += P (the next level's solution for R (b - A x));  x = smooth(x)
 *
 * A V-cycle visits the next level once for that, and a W-cycle twice. With one level, the cycle is
 * the smoother alone. */
#ifndef STRATA_MULTIGRID_CYCLE_H
#define STRATA_MULTIGRID_CYCLE_H

#include "multigrid/parts.h"

/* The owner sets the first group of fields. */
typedef struct GridCycle {
    const MultigridMethod *method;
    const CoarsestSolver *coarsest;
    GridLevel *levels;
    int32_t count;
    strata_op op;
    Weights entry_scales; /* They multiply b on the way in, */
    Weights exit_scales;  /* and x on the way out. */

    StepList list;
    const void *result;     /* NULL if the last step writes the caller's x. */
    int32_t room;           /* The elements that its vectors have for each row. */
    struct GridCycle *wide; /* The same cycle with room for several columns, or NULL. */
} GridCycle;

static inline const Smoother *smoother_of(const MultigridMethod *method, int32_t level)
{
    return level == 0 ? &method->finest_smoother : &method->coarse_smoother;
}

/* Writes out its steps, and gives the levels the iterates that they lack. */
strata_status cycle_create(Arena *arena, GridCycle *cycle);

/* Lets so many columns, at most MOST_COLUMNS, share each step from now on. */
strata_status cycle_widen(Arena *arena, GridCycle *cycle, int32_t columns);

/* One cycle for each column, which may be in place. Only enqueues. */
strata_status cycle_apply(strata_context *context, GridCycle *cycle, Columns columns);

#endif
