/* The transpose of a cycle. It smooths alike on the way down and up, so that is the same cycle with
 * each matrix transposed, P and R in each other's places, and the two outer scalings likewise. */
#ifndef STRATA_MULTIGRID_TRANSPOSED_H
#define STRATA_MULTIGRID_TRANSPOSED_H

#include "multigrid/cycle.h"

typedef struct TransposedCycle {
    GridCycle cycle;
    int32_t copy_count;
    struct TransposedCopy *copies;
} TransposedCycle;

strata_status transposed_cycle_create(Arena *arena, const GridCycle *plain,
                                      TransposedCycle *transposed);

/* Takes in the plain cycle's values. Only enqueues. */
strata_status transposed_cycle_load(strata_context *context, const TransposedCycle *transposed);

#endif
