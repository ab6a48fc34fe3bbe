#include "direct/multifrontal.h"

#include "common/contract/direct_ops.h"
#include "core/transfer.h"

strata_status multifrontal_factor(const Multifrontal *solver, Sparse a)
{
    strata_context *context = solver->context;
    const Factors *factors = &solver->factors;
    TRY(device_fill(context, factors->panels, 0, (size_t)solver->info.factor_bytes));
    TRY(device_fill(context, factors->log, 0,
                    (size_t)((char *)(factors->sizes + solver->nodes) - (char *)factors->log)));
    if (solver->values != NULL) {
        TRY(device_copy(context, solver->values, a.values, value_bytes(a.type, a.csr.nnz)));
    }
    return context->backend->direct->factor(context, factors, solver->tasks, a);
}

strata_status multifrontal_solve(const Multifrontal *solver, strata_op op, Columns columns)
{
    strata_context *context = solver->context;
    for (int32_t j = 0; j < columns.count; j++) {
        const FrontSolve solve = {solver->type, op, from_column(solver->type, columns.in, j),
                                  from_column(solver->type, columns.out, j)};
        TRY(context->backend->direct->solve(context, &solver->factors, solve_tasks(solver->tasks),
                                            solve));
    }
    return STRATA_OK;
}
