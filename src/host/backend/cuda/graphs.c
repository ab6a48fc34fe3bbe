/* CUDA graphs. */
#include "backend/cuda/cuda.h"

static strata_status capture_into(strata_context *context, strata_status (*enqueue)(void *),
                                  void *argument, cudaGraph_t *graph)
{
    TRY(CUDA(cudaStreamBeginCapture(context->stream, cudaStreamCaptureModeThreadLocal)));
    const strata_status status = enqueue(argument);
    const cudaError_t ended = cudaStreamEndCapture(context->stream, graph);
    return status != STRATA_OK ? status : cuda_status(ended, "cudaStreamEndCapture");
}

/* The capture has a stream of its own, since the caller's may be the NULL stream, which cannot be
 * captured, or one that another context shares. */
static strata_status capture(strata_context *context, strata_status (*enqueue)(void *),
                             void *argument, Graph **executable)
{
    cudaStream_t own = NULL;
    TRY(CUDA(cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking)));
    void *callers = context->stream;
    context->stream = own;
    cudaGraph_t graph = NULL;
    strata_status status = capture_into(context, enqueue, argument, &graph);
    context->stream = callers;

    cudaGraphExec_t ready = NULL;
    if (status == STRATA_OK) {
        status = CUDA(cudaGraphInstantiate(&ready, graph, 0));
    }
    *executable = (Graph *)ready;
    if (graph != NULL) {
        cudaGraphDestroy(graph);
    }
    cudaStreamDestroy(own);
    return status;
}

static strata_status launch(strata_context *context, Graph *executable)
{
    return CUDA(cudaGraphLaunch((cudaGraphExec_t)executable, context->stream));
}

static void destroy(Graph *executable)
{
    cudaGraphExecDestroy((cudaGraphExec_t)executable);
}

const GraphOps cuda_graph_ops = {.capture = capture, .launch = launch, .destroy = destroy};
