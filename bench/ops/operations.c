#include "ops/operations.h"

const Operation *const operations[] = {
    &spmv_operation,
    &spmm8_operation,
    &spmm32_operation,
    &analysis_operation,
    &sweep_operation,
    &sweep8_operation,
    &ilu0_setup_operation,
    &ilu0_refactor_operation,
    &ilu0_apply_operation,
    &spgemm_operation,
    &spgemm_reuse_operation,
    &add_operation,
    &transpose_operation,
    &cg_jacobi_operation,
    &cg_ic0_operation,
    &bicgstab_ilu0_operation,
    &gmres_ilu0_operation,
    &auto_operation,
    &cg_amg_operation,
    &application_operation,
    &application_bare_operation,
    &direct_setup_operation,
    &direct_refactor_operation,
    &direct_solve_operation,
    &cholesky_refactor_operation,
    &cholesky_solve_operation,
    NULL,
};

const char *const suite[] = {SUITE_PROBLEMS, NULL};
