/* Newton's method for the Bratu problem, -Laplace(u) = 6 exp(u) on the unit square. The Jacobian's
 * pattern is analysed once; each step replays one CUDA graph, which refactors and solves. */
#include "check.h"

#include <cuda_runtime_api.h>
#include <math.h>

enum { EDGE = 48, ROWS = EDGE * EDGE, MOST_STEPS = 10 };

typedef struct {
    int32_t columns[5 * ROWS];
    double jacobian[5 * ROWS];
    double residual[ROWS];
    double step[ROWS];
    int32_t offsets[ROWS + 1];
} System;

static System host;
static double u[ROWS];

static void check_cuda(cudaError_t status)
{
    if (status != cudaSuccess) {
        fprintf(stderr, "CUDA failed: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

static void copy(void *target, const void *source, size_t bytes, cudaStream_t stream)
{
    check_cuda(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream));
    check_cuda(cudaStreamSynchronize(stream));
}

/* Fills the Jacobian and the residual at u, and returns the residual's norm. A real code would do
 * this in a kernel, and capture that too. */
static double linearize(void)
{
    double squares = 0;
    int32_t next = 0;
    for (int32_t row = 0; row < ROWS; row++) {
        const double source = 6 * exp(u[row]) / ((EDGE + 1) * (EDGE + 1));
        /* A borrowed matrix needs its columns in order. */
        const int32_t stencil[] = {row - EDGE, row % EDGE > 0 ? row - 1 : -1, row,
                                   row % EDGE < EDGE - 1 ? row + 1 : -1, row + EDGE};
        host.residual[row] = -source;
        for (int k = 0; k < 5; k++) {
            const int32_t column = stencil[k];
            if (column >= 0 && column < ROWS) {
                host.columns[next] = column;
                host.jacobian[next++] = column == row ? 4 - source : -1;
                host.residual[row] += (column == row ? 4 : -1) * u[column];
            }
        }
        host.offsets[row + 1] = next;
        squares += host.residual[row] * host.residual[row];
    }
    return sqrt(squares);
}

/* step = J^-1 residual, for whatever the device's arrays hold when the graph is launched. */
static cudaGraphExec_t capture_step(cudaStream_t stream, strata_matrix *a, strata_precond *lu,
                                    System *device)
{
    cudaGraph_t graph = NULL;
    cudaGraphExec_t executable = NULL;
    check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    check(strata_matrix_values_changed(a));
    check(strata_precond_enqueue_update(lu, a));
    check(strata_precond_apply(lu, STRATA_PLAIN, device->residual, device->step));
    check_cuda(cudaStreamEndCapture(stream, &graph));
    check_cuda(cudaGraphInstantiate(&executable, graph, 0));
    check_cuda(cudaGraphDestroy(graph));
    return executable;
}

/* Returns 1 if it converges. With stale factors, it would need more than MOST_STEPS. */
static int iterate(cudaStream_t stream, strata_matrix *a, strata_precond *lu, System *device)
{
    cudaGraphExec_t graph = capture_step(stream, a, lu, device);
    double norm = linearize();
    const double goal = 1e-10 * norm;
    for (int k = 1; k <= MOST_STEPS && norm > goal; k++) {
        copy(device->jacobian, host.jacobian, sizeof host.jacobian, stream);
        copy(device->residual, host.residual, sizeof host.residual, stream);
        check_cuda(cudaGraphLaunch(graph, stream));
        check(strata_precond_check(lu, NULL)); /* A graph cannot report a bad pivot. */
        copy(host.step, device->step, sizeof host.step, stream);
        for (int row = 0; row < ROWS; row++) {
            u[row] -= host.step[row];
        }
        norm = linearize();
        printf("step %d: |F| = %.1e\n", k, norm);
    }
    check_cuda(cudaGraphExecDestroy(graph));
    return norm <= goal;
}

int main(void)
{
    cudaStream_t stream = NULL;
    if (cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess) {
        fprintf(stderr, "this example needs a GPU\n");
        return 77; /* Test runners read it as "skipped". */
    }
    void *memory = NULL;
    check_cuda(cudaMalloc(&memory, sizeof host));
    System *device = memory;
    linearize(); /* The analysis reads the values too. */
    copy(device, &host, sizeof host, stream);

    const strata_context_options options = {
        .size = sizeof options, .backend = STRATA_BACKEND_GPU, .stream = stream};
    const strata_csr csr = {.size = sizeof csr,
                            .rows = ROWS,
                            .cols = ROWS,
                            .nnz = host.offsets[ROWS],
                            .row_offsets = device->offsets,
                            .col_indices = device->columns,
                            .values = device->jacobian,
                            .memory = STRATA_DEVICE};
    strata_context *context = NULL;
    strata_matrix *a = NULL;
    strata_precond *lu = NULL;
    check(strata_context_create(&options, &context));
    check(strata_matrix_borrow(context, &csr, &a));
    check(strata_precond_create_from_settings(a, "precond=lu", &lu));
    const int converged = iterate(stream, a, lu, device);

    strata_precond_destroy(lu);
    strata_matrix_destroy(a);
    strata_context_destroy(context);
    check_cuda(cudaFree(memory));
    check_cuda(cudaStreamDestroy(stream));
    return converged ? 0 : 1;
}
