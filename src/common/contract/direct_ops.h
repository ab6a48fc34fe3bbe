/* A back end's part of the multifrontal method. backend.h has the common rules. Both only enqueue.
 */
#ifndef STRATA_COMMON_CONTRACT_DIRECT_OPS_H
#define STRATA_COMMON_CONTRACT_DIRECT_OPS_H

#include "common/contract/backend.h"
#include "common/direct/views.h"

typedef struct DirectOps {
    /* The panels, the log and the sizes start as zeros. */
    strata_status (*factor)(strata_context *context, const Factors *factors, FrontTasks tasks,
                            Sparse a);

    /* Up the tree, with v = b + the children's carries:
     *     z = D (the upper top)^T v1,  carry = v2 - L21 z
     * Then down it:
     *     x1 = (the lower top) (z - D U12 x2) */
    strata_status (*solve)(strata_context *context, const Factors *factors, TaskList tasks,
                           FrontSolve solve);
} DirectOps;

#endif
