/* The transpose of a cycle. Pre- and post-smoothing are the same, so it is the same cycle with each
 * matrix transposed, P and R exchanged, and the scalings of b and x exchanged. */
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
