/* A back end's part of multigrid. backend.h has the common rules.
 *
 * What happens to a row is the same on both back ends, and is in common/multigrid/rows.h. A back
 * end decides only which threads take which rows. */
#ifndef STRATA_COMMON_CONTRACT_MULTIGRID_OPS_H
#define STRATA_COMMON_CONTRACT_MULTIGRID_OPS_H

#include "common/contract/value_ops.h"
#include "common/multigrid/lanczos.h"
#include "common/multigrid/node_views.h"
#include "common/multigrid/views.h"

/* All but `scan` only enqueue. */
typedef struct MultigridOps {
    /* pass_row for every row. */
    strata_status (*pass)(strata_context *context, RowPass pass, const RowWork *work);
    /* pass_item for every item. */
    strata_status (*pass_nodes)(strata_context *context, NodePass pass, const NodeWork *work);
    /* Turns `rows` counts into rows + 1 offsets. */
    strata_status (*scan)(strata_context *context, int32_t *counts, int32_t rows, int32_t *total);
    /* As find_weight_scale. */
    strata_status (*find_weight_scale)(strata_context *context, LanczosLog *log);
    strata_status (*rescale)(strata_context *context, Rescaling rescaling);
    /* The dense inverse of W A, by Gauss-Jordan elimination with pivot_above_noise. `scratch`
     * has DENSE_ROWS Numbers for each row. */
    strata_status (*invert)(strata_context *context, const Level *level, void *scratch,
                            void *inverse);
    strata_status (*weigh_right_side)(strata_context *context, RightSide side);
    /* One after another. */
    strata_status (*take_steps)(strata_context *context, const CycleStep *steps, int32_t count);
} MultigridOps;

#endif
