/* x = L^-1 b for A's lower triangle, and the analysis before it. */
#include "core/compare.h"
#include "core/vector.h"
#include "ops/handles.h"
#include "ops/operations.h"
#include "peer/sparse.h"

static void release_sweep(void *sweep)
{
    strata_sweep_destroy(sweep);
}

static bool analyze(Run *run)
{
    strata_sweep **sweep = run->state;
    const strata_sweep_options options = {.size = sizeof options,
                                          .block_width = run->operation->width};
    TRY(strata_sweep_create(run->fresh.matrix, STRATA_LOWER, &options, sweep));
    scope_own(&run->scope, *sweep, release_sweep);
    return true;
}

static bool renew_and_analyze(Run *run)
{
    return renew_lower(run) && analyze(run);
}

static bool solve(Run *run)
{
    strata_sweep **sweep = run->state;
    return SUCCEEDS(strata_sweep_apply(*sweep, STRATA_PLAIN, 1, run->input, run->output));
}

static bool solve_block(Run *run)
{
    strata_sweep **sweep = run->state;
    const int width = run->operation->width;
    return SUCCEEDS(strata_sweep_apply_block(*sweep, STRATA_PLAIN, STRATA_ROW_MAJOR, width, 1,
                                             run->input, width, run->output, width));
}

static bool peer_analyze(Run *run)
{
    return peer_sweep_create(&run->scope, &run->problem->lower.csr, plain_lower, run->input,
                             run->output, run->state);
}

static bool peer_solve(Run *run)
{
    return peer_sweep_apply(run->state, run->input, run->output);
}

typedef struct {
    cusparseSpMatDescr_t matrix;
    cusparseDnMatDescr_t b;
    cusparseDnMatDescr_t x;
    cusparseSpSMDescr_t analysis;
} PeerBlockSweep;

static void release_block_analysis(void *analysis)
{
    cusparseSpSM_destroyDescr(analysis);
}

static bool peer_analyze_block(Run *run)
{
    const Device *device = run->device;
    const strata_csr *lower = &run->problem->lower.csr;
    const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
    const Scalar one = scalar(device, 1);
    PeerBlockSweep *sweep = run->state;
    size_t bytes = 0;
    void *buffer = NULL;
    TRY(peer_triangle(&run->scope, lower, plain_lower, &sweep->matrix));
    TRY(peer_block(&run->scope, lower->rows, run->operation->width, run->input, &sweep->b));
    TRY(peer_block(&run->scope, lower->rows, run->operation->width, run->output, &sweep->x));
    TRY(cusparseSpSM_createDescr(&sweep->analysis));
    scope_own(&run->scope, sweep->analysis, release_block_analysis);
    TRY(cusparseSpSM_bufferSize(device->sparse, plain, plain, &one, sweep->matrix, sweep->b,
                                sweep->x, device->data_type, CUSPARSE_SPSM_ALG_DEFAULT,
                                sweep->analysis, &bytes));
    TRY(scope_allocate(&run->scope, bytes, &buffer));
    return SUCCEEDS(cusparseSpSM_analysis(device->sparse, plain, plain, &one, sweep->matrix,
                                          sweep->b, sweep->x, device->data_type,
                                          CUSPARSE_SPSM_ALG_DEFAULT, sweep->analysis, buffer));
}

static bool peer_solve_block(Run *run)
{
    const Device *device = run->device;
    const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
    const Scalar one = scalar(device, 1);
    const PeerBlockSweep *sweep = run->state;
    return SUCCEEDS(cusparseSpSM_solve(device->sparse, plain, plain, &one, sweep->matrix, sweep->b,
                                       sweep->x, device->data_type, CUSPARSE_SPSM_ALG_DEFAULT,
                                       sweep->analysis));
}

const Operation analysis_operation = {
    .name = "analysis",
    .problems = suite,
    .needs = NEEDS_DIAGONAL,
    .width = 1,
    .strata = &(const Side){.state_bytes = sizeof(strata_sweep *),
                            .renew = renew_lower,
                            .timed = analyze,
                            .finish = solve},
    .peer = &(
        const Side){.state_bytes = sizeof(PeerSweep), .timed = peer_analyze, .finish = peer_solve},
    .check = check_inverse_outputs,
};

const Operation sweep_operation = {
    .name = "sweep",
    .problems = suite,
    .needs = NEEDS_DIAGONAL,
    .width = 1,
    .strata = &(const Side){.state_bytes = sizeof(strata_sweep *),
                            .prepare = renew_and_analyze,
                            .timed = solve},
    .peer = &(
        const Side){.state_bytes = sizeof(PeerSweep), .prepare = peer_analyze, .timed = peer_solve},
    .check = check_inverse_outputs,
};

const Operation sweep8_operation = {
    .name = "sweep8",
    .problems = suite,
    .needs = NEEDS_DIAGONAL,
    .width = 8,
    .strata = &(const Side){.state_bytes = sizeof(strata_sweep *),
                            .prepare = renew_and_analyze,
                            .timed = solve_block},
    .peer = &(const Side){.state_bytes = sizeof(PeerBlockSweep),
                          .prepare = peer_analyze_block,
                          .timed = peer_solve_block},
    .check = check_inverse_outputs,
};
