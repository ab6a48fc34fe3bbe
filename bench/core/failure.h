/* One way to pass up a failure of Strata, CUDA, cuSPARSE, cuBLAS or the benchmark itself. */
#ifndef BENCH_CORE_FAILURE_H
#define BENCH_CORE_FAILURE_H

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusparse.h>
#include <stdbool.h>
#include <strata/strata.h>

enum { EXIT_WRONG = 1, EXIT_CANNOT_RUN = 2 };

/* Whether a call worked, by its status or its bool. If not, the cause is in latest_failure(). */
#define SUCCEEDS(call) \
    _Generic((call), \
        strata_status: strata_succeeded, \
        cudaError_t: cuda_succeeded, \
        cusparseStatus_t: sparse_succeeded, \
        cublasStatus_t: blas_succeeded, \
        bool: step_succeeded)((call), #call)

/* Returns false if a call fails. Only for functions whose resources are in a Scope. */
#define TRY(call) \
    do { \
        if (!SUCCEEDS(call)) { \
            return false; \
        } \
    } while (0)

/* Records a printf-style cause, and evaluates to false. */
#define FAIL(...) (failure_record(__VA_ARGS__), false)

typedef struct {
    char cause[400];
    strata_status status; /* STRATA_OK unless it was Strata that failed. */
} Failure;

const Failure *latest_failure(void);
__attribute__((format(printf, 1, 2))) void failure_record(const char *format, ...);

bool strata_succeeded(strata_status status, const char *call);
bool cuda_succeeded(cudaError_t status, const char *call);
bool sparse_succeeded(cusparseStatus_t status, const char *call);
bool blas_succeeded(cublasStatus_t status, const char *call);

static inline bool step_succeeded(bool succeeded, const char *call)
{
    (void)call;
    return succeeded;
}

#endif
