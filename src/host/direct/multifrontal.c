/* The numeric phase and the solve, level by level. */
#include "direct/multifrontal.h"

#include "common/contract/direct_ops.h"
#include "core/transfer.h"

static TaskList tasks_of(const Multifrontal *solver, int64_t level, TaskKind kind)
{
    const int64_t *start = &solver->starts[TASK_KINDS * level + kind];
    return (TaskList){solver->tasks + start[0], (int32_t)(start[1] - start[0])};
}

strata_status multifrontal_factor(const Multifrontal *solver, Sparse a)
{
    strata_context *context = solver->context;
    const DirectOps *ops = context->backend->direct;
    const Factors *factors = &solver->factors;
    TRY(device_fill(context, factors->panels, 0, (size_t)solver->info.factor_bytes));
    TRY(device_fill(context, factors->log, 0,
                    (size_t)((char *)(factors->sizes + solver->rows) - (char *)factors->log)));
    TRY(ops->scatter(context, factors, a));
    for (int64_t level = 0; level < solver->info.levels; level++) {
        TRY(ops->factor_panels(context, factors, tasks_of(solver, level, PANEL_TASKS)));
        TRY(ops->form_updates(context, factors, tasks_of(solver, level, UPDATE_TASKS)));
    }
    return STRATA_OK;
}

strata_status multifrontal_solve(const Multifrontal *solver, strata_op op, Columns columns)
{
    strata_context *context = solver->context;
    const DirectOps *ops = context->backend->direct;
    for (int32_t j = 0; j < columns.count; j++) {
        const FrontSolve solve = {solver->type, op, from_column(solver->type, columns.in, j),
                                  from_column(solver->type, columns.out, j)};
        for (int64_t level = 0; level < solver->info.levels; level++) {
            TRY(ops->forward(context, &solver->factors, tasks_of(solver, level, SOLVE_TASKS), solve,
                             level == 0));
        }
        for (int64_t level = solver->info.levels - 1; level >= 0; level--) {
            TRY(ops->backward(context, &solver->factors, tasks_of(solver, level, SOLVE_TASKS),
                              solve));
        }
    }
    return STRATA_OK;
}
