/* A cycle is written out once as a list of steps, each a sparse product fused with its vector work.
 *
 * An iterate is a multiple of a vector, so the first one, a multiple of the right side, is free. */
#ifndef STRATA_MULTIGRID_STEPS_H
#define STRATA_MULTIGRID_STEPS_H

#include "multigrid/level.h"

typedef struct {
    strata_type type; /* The vectors'. */
    int32_t count;
    CycleStep *steps;
} StepList;

static inline Multiple whole(const void *vector)
{
    return (Multiple){1, vector};
}

/* Appends result = factor matrix x. */
CycleStep *append_product(StepList *list, void *result, double factor, CycleMatrix matrix,
                          Multiple x);

/* Appends factor (W b - W A x), into the level's iterate that is not x. */
CycleStep *append_residual(StepList *list, const GridLevel *level, double factor, Multiple x);

/* Adds to a step's result. */
void add_multiple(CycleStep *step, double factor, Multiple multiple);

#endif
