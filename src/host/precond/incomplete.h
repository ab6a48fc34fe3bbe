/* What the incomplete factorizations share: every hook but the choice of what to keep. */
#ifndef STRATA_PRECOND_INCOMPLETE_H
#define STRATA_PRECOND_INCOMPLETE_H

#include "precond/pivots.h"
#include "precond/reordering.h"

typedef struct {
    Pivots pivots;
    Reordering reordering;
    Factorization factors;
} Incomplete;

/* The settings fill in the rest of the rule. */
strata_status incomplete_analyze(strata_precond *precond, const strata_matrix *matrix,
                                 FactorRule rule);

strata_status incomplete_update(strata_precond *precond, const strata_matrix *matrix);
strata_status incomplete_apply(strata_precond *precond, strata_op op, Columns columns);
void incomplete_release(strata_precond *precond);
PrecondCost incomplete_cost(MatrixProfile matrix, const PrecondSettings *settings);

/* The fields of such a kind's PrecondKind. */
#define INCOMPLETE_KIND \
    .state_bytes = sizeof(Incomplete), .update = incomplete_update, .apply = incomplete_apply, \
    .update_with_retries = pivots_grow_shift, .check = pivots_check, \
    .reconfigure = pivots_reconfigure, .release = incomplete_release, .cost = incomplete_cost

#endif
