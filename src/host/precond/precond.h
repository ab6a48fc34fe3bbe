/* A preconditioner of any kind, as the solver uses it. */
#ifndef STRATA_PRECOND_PRECOND_H
#define STRATA_PRECOND_PRECOND_H

#include "precond/kind.h"

const PrecondKind *precond_kind(const PrecondSettings *settings);

/* That of a kind with its default settings. */
PrecondCost usual_precond_cost(strata_precond_kind kind, MatrixProfile matrix);

/* strata_precond_analyze, for checked settings and a square matrix. */
strata_status precond_analyze(const strata_matrix *matrix, const PrecondSettings *settings,
                              const struct ValueStatistics *statistics, strata_precond **precond);

/* The numeric phase that follows an analysis, unless that included one. */
strata_status precond_take_first_values(strata_precond *precond, const strata_matrix *matrix);

/* The numeric phase, unchecked. If it may not wait, it tries once and only enqueues. */
strata_status precond_update(strata_precond *precond, const strata_matrix *matrix, bool may_wait);

/* Changes the shifts or the pivot thresholds, for later numeric phases. */
strata_status precond_reconfigure(strata_precond *precond, const PrecondSettings *settings);

/* strata_precond_check. `settings` gets those that make the same M at the first try. */
strata_status precond_check(strata_precond *precond, strata_pivot_report *report,
                            PrecondSettings *settings);

#endif
