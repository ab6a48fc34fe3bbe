#include "kernels/direct/direct.h"

#include "backend/cuda/cuda.h"

static strata_status scatter(strata_context *context, const Factors *factors, Sparse a)
{
    return CUDA(launch_front_scatter(context->stream, factors, a));
}

static strata_status factor_panels(strata_context *context, const Factors *factors, TaskList tasks)
{
    return CUDA(launch_front_panels(context->stream, factors, tasks));
}

static strata_status form_updates(strata_context *context, const Factors *factors, TaskList tasks)
{
    return CUDA(launch_front_updates(context->stream, factors, tasks));
}

static strata_status forward(strata_context *context, const Factors *factors, TaskList tasks,
                             FrontSolve solve, bool is_first)
{
    return CUDA(launch_front_forward(context->stream, factors, tasks, solve, is_first));
}

static strata_status backward(strata_context *context, const Factors *factors, TaskList tasks,
                              FrontSolve solve)
{
    return CUDA(launch_front_backward(context->stream, factors, tasks, solve));
}

const DirectOps cuda_direct_ops = {scatter, factor_panels, form_updates, forward, backward};
