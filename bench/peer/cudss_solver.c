#include "peer/cudss_solver.h"

#ifdef BENCH_WITH_CUDSS

#include <cudss.h>

#define TRY_CUDSS(call) TRY(cudss_succeeded((call), #call))

struct CudssSolver {
    cudaStream_t stream;
    cudssConfig_t config;
    cudssData_t data;
    cudssMatrix_t a;
    cudssMatrix_t b;
    cudssMatrix_t x;
};

/* One for all solvers, so that what it loads in the rehearsal stays loaded. */
static cudssHandle_t handle;

static bool cudss_succeeded(cudssStatus_t status, const char *call)
{
    if (status == CUDSS_STATUS_SUCCESS) {
        return true;
    }
    /* Otherwise the next kernel launch would take this error for its own. */
    cudaGetLastError();
    return FAIL("cuDSS status %d in %s", (int)status, call);
}

static bool start_cudss(const Device *device)
{
    if (handle != NULL) {
        return true;
    }
    TRY_CUDSS(cudssCreate(&handle));
    TRY_CUDSS(cudssSetStream(handle, device->stream));
    return true;
}

void cudss_close(void)
{
    if (handle != NULL) {
        cudssDestroy(handle);
        handle = NULL;
    }
}

const char *cudss_absence(const Device *device)
{
    return is_complex(device) ? "cuDSS is set up here for real values" : NULL;
}

static void release_solver(void *object)
{
    const CudssSolver *solver = object;
    if (solver->data != NULL) {
        cudssDataDestroy(handle, solver->data);
    }
    if (solver->config != NULL) {
        cudssConfigDestroy(solver->config);
    }
    cudssMatrix_t matrices[] = {solver->a, solver->b, solver->x};
    for (int k = 0; k < 3 && matrices[k] != NULL; k++) {
        cudssMatrixDestroy(matrices[k]);
    }
}

static bool configure(CudssMode mode, cudssConfig_t *config)
{
    cudssAlgType_t amd = CUDSS_ALG_3;
    int on = 1;
    TRY_CUDSS(cudssConfigCreate(config));
    if (mode == MODE_AMD) {
        TRY_CUDSS(cudssConfigSet(*config, CUDSS_CONFIG_REORDERING_ALG, &amd, sizeof amd));
    }
    if (mode == MODE_DETERMINISTIC) {
        TRY_CUDSS(cudssConfigSet(*config, CUDSS_CONFIG_DETERMINISTIC_MODE, &on, sizeof on));
    }
    return true;
}

static bool describe(const CudssSystem *system, cudaDataType type, CudssSolver *solver)
{
    const strata_csr *a = &system->a;
    const int64_t n = a->rows;
    const bool is_spd = system->is_positive_definite;
    TRY_CUDSS(cudssMatrixCreateCsr(&solver->a, n, n, a->nnz, (void *)a->row_offsets, NULL,
                                   (void *)a->col_indices, (void *)a->values, CUDA_R_32I, type,
                                   is_spd ? CUDSS_MTYPE_SPD : CUDSS_MTYPE_GENERAL,
                                   is_spd ? CUDSS_MVIEW_LOWER : CUDSS_MVIEW_FULL, CUDSS_BASE_ZERO));
    TRY_CUDSS(cudssMatrixCreateDn(&solver->b, n, 1, n, system->b, type, CUDSS_LAYOUT_COL_MAJOR));
    TRY_CUDSS(cudssMatrixCreateDn(&solver->x, n, 1, n, system->x, type, CUDSS_LAYOUT_COL_MAJOR));
    return true;
}

bool cudss_create(Scope *scope, const CudssSystem *system, CudssMode mode, CudssSolver **solver)
{
    TRY(start_cudss(scope->device));
    CudssSolver *made = scope_host(scope, sizeof *made);
    made->stream = scope->device->stream;
    scope_own(scope, made, release_solver);
    *solver = made;
    TRY(configure(mode, &made->config));
    TRY_CUDSS(cudssDataCreate(handle, &made->data));
    return describe(system, scope->device->data_type, made);
}

static cudssStatus_t execute(const CudssSolver *solver, cudssPhase_t phase)
{
    return cudssExecute(handle, (int)phase, solver->config, solver->data, solver->a, solver->x,
                        solver->b);
}

bool cudss_factor(const CudssSolver *solver)
{
    TRY_CUDSS(execute(solver, CUDSS_PHASE_ANALYSIS));
    TRY_CUDSS(execute(solver, CUDSS_PHASE_FACTORIZATION));
    return true;
}

bool cudss_refactor(const CudssSolver *solver)
{
    TRY_CUDSS(execute(solver, CUDSS_PHASE_REFACTORIZATION));
    return true;
}

bool cudss_solve(const CudssSolver *solver)
{
    TRY_CUDSS(execute(solver, CUDSS_PHASE_SOLVE));
    return true;
}

bool cudss_check(const CudssSolver *solver)
{
    int info = 0;
    size_t written = 0;
    TRY(cudaStreamSynchronize(solver->stream));
    TRY_CUDSS(cudssDataGet(handle, solver->data, CUDSS_DATA_INFO, &info, sizeof info, &written));
    return info == 0 || FAIL("cuDSS's factorization ended with info %d", info);
}

#else

static const char absence[] = "this build has no cuDSS (Meson's -Dcudss=PREFIX)";

const char *cudss_absence(const Device *device)
{
    (void)device;
    return absence;
}

bool cudss_create(Scope *scope, const CudssSystem *system, CudssMode mode, CudssSolver **solver)
{
    (void)scope, (void)system, (void)mode, (void)solver;
    return FAIL("%s", absence);
}

bool cudss_factor(const CudssSolver *solver)
{
    (void)solver;
    return FAIL("%s", absence);
}

bool cudss_refactor(const CudssSolver *solver)
{
    (void)solver;
    return FAIL("%s", absence);
}

bool cudss_solve(const CudssSolver *solver)
{
    (void)solver;
    return FAIL("%s", absence);
}

bool cudss_check(const CudssSolver *solver)
{
    (void)solver;
    return FAIL("%s", absence);
}

void cudss_close(void)
{
}

#endif
