/* The operations. Each is defined beside its steps, and listed in `operations`. */
#ifndef BENCH_OPS_OPERATIONS_H
#define BENCH_OPS_OPERATIONS_H

#include "core/operation.h"

#define SUITE_PROBLEMS \
    "grid2d-small", "grid2d", "grid3d-7", "grid3d-27", "elastic3d", "mesh", "mesh-shuffled", \
        "powerlaw", "band"
#define HARD_PROBLEMS "poisson3d", "contrast3d", "aniso2d"

/* Both end with NULL. */
extern const Operation *const operations[];
extern const char *const suite[];

/* Those of the complete factorizations, up to a NULL name. */
extern const Source direct_problems[];

extern const Operation spmv_operation;
extern const Operation spmm8_operation;
extern const Operation spmm32_operation;
extern const Operation analysis_operation;
extern const Operation sweep_operation;
extern const Operation sweep8_operation;
extern const Operation ilu0_setup_operation;
extern const Operation ilu0_refactor_operation;
extern const Operation ilu0_apply_operation;
extern const Operation spgemm_operation;
extern const Operation spgemm_reuse_operation;
extern const Operation add_operation;
extern const Operation transpose_operation;
extern const Operation cg_jacobi_operation;
extern const Operation cg_ic0_operation;
extern const Operation bicgstab_ilu0_operation;
extern const Operation gmres_ilu0_operation;
extern const Operation auto_operation;
extern const Operation cg_amg_operation;
extern const Operation cg_again_operation;
extern const Operation bicgstab_again_operation;
extern const Operation application_operation;
extern const Operation application_bare_operation;
extern const Operation solve8_operation;
extern const Operation direct_setup_operation;
extern const Operation direct_refactor_operation;
extern const Operation direct_solve_operation;
extern const Operation cholesky_refactor_operation;
extern const Operation cholesky_solve_operation;
extern const Operation block_spmv_operation;
extern const Operation block_ilu0_setup_operation;
extern const Operation block_ilu0_refactor_operation;
extern const Operation block_ilu0_apply_operation;

#endif
