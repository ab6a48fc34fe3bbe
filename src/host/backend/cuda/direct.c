#include "kernels/direct/direct.h"

#include "backend/cuda/cuda.h"

static strata_status factor(strata_context *context, const Factors *factors, FrontTasks tasks,
                            Sparse a)
{
    TRY(CUDA(launch_front_scatter(context->stream, factors, a)));
    for (int64_t level = 0; level < tasks.level_count; level++) {
        TRY(CUDA(launch_front_panels(context->stream, factors,
                                     level_tasks(tasks, level, PANEL_TASKS), level == 0)));
        TRY(CUDA(launch_front_updates(context->stream, factors,
                                      level_tasks(tasks, level, UPDATE_TASKS))));
    }
    return STRATA_OK;
}

static strata_status solve(strata_context *context, const Factors *factors, TaskList tasks,
                           FrontSolve operands)
{
    return CUDA(launch_front_solve(context->stream, factors, tasks, operands));
}

const DirectOps cuda_direct_ops = {factor, solve};
