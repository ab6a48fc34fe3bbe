/* A back end's part of the multifrontal method. backend.h has the common rules. All only enqueue.
 *
 * Each list of tasks is one level of the tree. A front's tasks are adjacent, and the first of them
 * has a row and a column of 0. */
#ifndef STRATA_COMMON_CONTRACT_DIRECT_OPS_H
#define STRATA_COMMON_CONTRACT_DIRECT_OPS_H

#include "common/contract/backend.h"
#include "common/direct/views.h"

typedef struct DirectOps {
    /* scatter_entry for every entry, into zeroed panels. */
    strata_status (*scatter)(strata_context *context, const Factors *factors, Sparse a);
    strata_status (*factor_panels)(strata_context *context, const Factors *factors, TaskList tasks);
    strata_status (*form_updates)(strata_context *context, const Factors *factors, TaskList tasks);

    /* With v = b + the children's carries: z = D (the upper top)^T v1, and carry = v2 - L21 z. The
     * first level of a solve may follow a factorization, and no other does. */
    strata_status (*forward)(strata_context *context, const Factors *factors, TaskList tasks,
                             FrontSolve solve, bool is_first);
    /* x1 = (the lower top) (z - D U12 x2) */
    strata_status (*backward)(strata_context *context, const Factors *factors, TaskList tasks,
                              FrontSolve solve);
} DirectOps;

#endif
