/* ILU(0) inside the caller's own conjugate gradients, with their vectors, stream and cuBLAS. */
#include "check.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <math.h>

enum { EDGE = 32, ROWS = EDGE * EDGE * EDGE, MOST_ITERATIONS = 200 };

static void check_cuda(unsigned status)
{
    if (status != 0) {
        fprintf(stderr, "CUDA or cuBLAS failed with status %u\n", status);
        exit(1);
    }
}

static double dot(cublasHandle_t blas, const double *x, const double *y)
{
    double result = 0;
    check_cuda(cublasDdot(blas, ROWS, x, 1, y, 1, &result));
    return result;
}

/* y = alpha x + beta y */
static void combine(cublasHandle_t blas, double alpha, const double *x, double beta, double *y)
{
    check_cuda(cublasDscal(blas, ROWS, &beta, y, 1));
    check_cuda(cublasDaxpy(blas, ROWS, &alpha, x, 1, y, 1));
}

/* Solves from zeroed vectors, and returns the true relative residual. */
static double solve(cublasHandle_t blas, strata_matrix *a, strata_precond *m, double *vectors)
{
    double *x = vectors;
    double *r = x + ROWS;
    double *z = r + ROWS;
    double *p = z + ROWS;
    check(strata_gallery_rhs(a, NULL, STRATA_DEVICE, r));
    const double b_squared = dot(blas, r, r);
    double rho = 1;
    int iteration = 0;
    for (; iteration < MOST_ITERATIONS && dot(blas, r, r) > 1e-18 * b_squared; iteration++) {
        /* Strata's two calls only enqueue, in order with cuBLAS's. */
        check(strata_precond_apply(m, STRATA_PLAIN, r, z));
        const double previous_rho = rho;
        rho = dot(blas, r, z);
        combine(blas, 1, z, rho / previous_rho, p);
        check(strata_matrix_apply(a, STRATA_PLAIN, 1, p, 0, z));
        const double alpha = rho / dot(blas, p, z);
        combine(blas, alpha, p, 1, x);
        combine(blas, -alpha, z, 1, r);
    }
    check(strata_gallery_rhs(a, NULL, STRATA_DEVICE, r));
    check(strata_matrix_apply(a, STRATA_PLAIN, -1, x, 1, r));
    const double residual = sqrt(dot(blas, r, r) / b_squared);
    printf("%d iterations, relative residual %.1e\n", iteration, residual);
    return residual;
}

int main(void)
{
    cudaStream_t stream = NULL;
    if (cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess) {
        fprintf(stderr, "this example needs a GPU\n");
        return 77; /* Test runners read it as "skipped". */
    }
    cublasHandle_t blas = NULL;
    void *vectors = NULL;
    const size_t bytes = sizeof(double) * 4 * ROWS;
    check_cuda(cublasCreate(&blas));
    check_cuda(cublasSetStream(blas, stream));
    check_cuda(cudaMalloc(&vectors, bytes));
    check_cuda(cudaMemsetAsync(vectors, 0, bytes, stream));

    const strata_context_options options = {
        .size = sizeof options, .backend = STRATA_BACKEND_GPU, .stream = stream};
    strata_context *context = NULL;
    strata_matrix *a = NULL;
    strata_precond *m = NULL;
    check(strata_context_create(&options, &context));
    /* Your own device arrays would come in through strata_matrix_borrow. */
    check(strata_gallery_create(context, "grid3d-7", EDGE, STRATA_F64, &a));
    check(strata_precond_create(a, STRATA_PRECOND_ILU, NULL, &m));
    const double residual = solve(blas, a, m, vectors);

    strata_precond_destroy(m);
    strata_matrix_destroy(a);
    strata_context_destroy(context);
    check_cuda(cudaFree(vectors));
    check_cuda(cublasDestroy(blas));
    check_cuda(cudaStreamDestroy(stream));
    return residual < 1e-8 ? 0 : 1;
}
