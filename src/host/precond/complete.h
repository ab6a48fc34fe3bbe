/* What the kinds share that are a complete factorization. */
#ifndef STRATA_PRECOND_COMPLETE_H
#define STRATA_PRECOND_COMPLETE_H

#include "direct/multifrontal.h"
#include "precond/kind.h"

/* The state of such a kind is a Multifrontal. */
strata_status complete_analyze(strata_precond *precond, const strata_matrix *matrix);
strata_status complete_update(strata_precond *precond, const strata_matrix *matrix);
strata_status complete_apply(strata_precond *precond, strata_op op, Columns columns);
strata_status complete_check(strata_precond *precond, strata_pivot_report *report);
PrecondCost complete_cost(MatrixProfile matrix, const PrecondSettings *settings);

#define COMPLETE_KIND \
    .state_bytes = sizeof(Multifrontal), .analysis_reads_values = true, .is_complete = true, \
    .analyze = complete_analyze, .update = complete_update, .apply = complete_apply, \
    .check = complete_check, .cost = complete_cost

#endif
