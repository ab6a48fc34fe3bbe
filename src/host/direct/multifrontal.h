/* The multifrontal method (Duff and Reid 1983), on the pattern of A + A^T with static pivoting. The
 * analysis runs on the host, and all the rest on the device. common/direct/views.h has a front. */
#ifndef STRATA_DIRECT_MULTIFRONTAL_H
#define STRATA_DIRECT_MULTIFRONTAL_H

#include "core/operator.h"
#include "direct/schedule.h"

#include <strata/direct.h>

typedef struct {
    strata_context *context;
    strata_type type;
    int32_t nodes;
    Factors factors;
    FrontTasks tasks;
    void *values; /* Where there may be an inertia, a copy of A's. Otherwise NULL. */
    strata_direct_info info;
} Multifrontal;

/* True also for a complex symmetric matrix, which has no inertia, as an update may make it
 * Hermitian. */
static inline bool may_have_inertia(const Multifrontal *solver)
{
    return solver->factors.form != FACTOR_LU && solver->factors.damping == 0;
}

/* With no arena it only sets `info`. */
strata_status multifrontal_analyze(Arena *arena, const strata_matrix *matrix, FactorForm form,
                                   const PrecondSettings *settings, Multifrontal *solver);

/* These two only enqueue. A solve may be in place. */
strata_status multifrontal_factor(const Multifrontal *solver, Sparse a);
strata_status multifrontal_solve(const Multifrontal *solver, strata_op op, Columns columns);

#endif
