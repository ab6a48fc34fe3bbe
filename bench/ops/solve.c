/* Whole solves from a zero guess: with their set-up, or again with what is set up. */
#include "ops/solve.h"

#include "core/compare.h"
#include "ops/handles.h"
#include "ops/operations.h"
#include "ops/solve_peer.h"

/* Another SpMV rounds Strata's residual differently. */
static const double strata_slack = 2;

typedef struct {
    strata_solve_report report;
    strata_solver *solver;
} KeptSolver;

double solve_tolerance(const Run *run)
{
    return is_double(run->device) ? 1e-8 : 1e-5;
}

bool true_residual(const Run *run, double *residual)
{
    const Problem *problem = run->problem;
    Scope scope = {.device = run->device};
    PeerProduct a = {0};
    void *ax = NULL;
    const bool done =
        vector_zeros(&scope, problem->a.csr.rows, &ax) &&
        peer_product_create(&scope, &problem->a.csr, CUSPARSE_SPMV_CSR_ALG1, run->output, ax, &a) &&
        peer_product_apply(&a, 1, run->output, 0, ax) &&
        vector_difference(space_of(run), 1, ax, problem->b, residual);
    scope_unwind(&scope, 0);
    return done;
}

static bool make_solver(Run *run, strata_matrix *matrix, strata_precond *precond,
                        strata_method method, int64_t max_iterations, strata_solver **solver)
{
    const strata_solver_options options = {.size = sizeof options,
                                           .method = method,
                                           .rtol = solve_tolerance(run),
                                           .max_iterations = max_iterations};
    TRY(strata_solver_create(matrix, precond, method == STRATA_METHOD_AUTO ? NULL : &options,
                             solver));
    scope_own(&run->scope, *solver, release_solver);
    return true;
}

static bool run_solver(Run *run, strata_solver *solver)
{
    strata_solve_report *report = run->state;
    report->size = sizeof *report;
    TRY(strata_solver_solve(solver, STRATA_DEVICE, run->problem->b, run->output, report));
    run->iterations = report->iterations;
    run->once |= !report->converged;
    return true;
}

bool solve_with(Run *run, strata_matrix *matrix, strata_precond *precond, strata_method method,
                int64_t max_iterations)
{
    strata_solver *solver = NULL;
    TRY(make_solver(run, matrix, precond, method, max_iterations, &solver));
    return run_solver(run, solver);
}

static bool keep_solver(Run *run)
{
    const Method *method = method_of(run);
    strata_matrix *matrix = run->problem->a.matrix;
    strata_precond *precond = NULL;
    TRY(make_precond(&run->scope, matrix, method->precond, NULL, &precond));
    return make_solver(run, matrix, precond, method->method, iteration_limit(method->precond),
                       &((KeptSolver *)run->state)->solver);
}

static bool solve_again(Run *run)
{
    return run_solver(run, ((KeptSolver *)run->state)->solver);
}

static bool solve(Run *run)
{
    const Method *method = method_of(run);
    strata_precond *precond = NULL;
    if (method->method != STRATA_METHOD_AUTO) {
        TRY(make_precond(&run->scope, run->fresh.matrix, method->precond, NULL, &precond));
    }
    return solve_with(run, run->fresh.matrix, precond, method->method,
                      iteration_limit(method->precond));
}

bool check_claim(const Run *strata, Row *row)
{
    const strata_solve_report *report = strata->state;
    TRY(true_residual(strata, &row->error));
    if (report->converged && !(row->error <= strata_slack * solve_tolerance(strata))) {
        row_judge(row, WRONG, "the true residual misses the tolerance");
    }
    return true;
}

bool check_residual(const Run *strata, const Run *peer, Row *row)
{
    const strata_solve_report *report = strata->state;
    const char *reason = strata_reason_name(report->reason);
    if (!report->converged && peer == NULL) {
        row_judge(row, LEFT_OUT, "not converged (%s)", reason);
    } else if (!report->converged) {
        row_judge(row, WRONG, "only the peer converged (Strata: %s)", reason);
    }
    return check_claim(strata, row);
}

static const Side strata_side = {
    .state_bytes = sizeof(strata_solve_report), .renew = renew_a, .timed = solve};
static const Side again_side = {
    .state_bytes = sizeof(KeptSolver), .prepare = keep_solver, .timed = solve_again};

static const char *const hard_problems[] = {HARD_PROBLEMS, NULL};
static const char *const symmetric_problems[] = {SUITE_PROBLEMS, HARD_PROBLEMS, NULL};
static const char *const general_problems[] = {"convdiff3d", "mesh", "grid2d-small", NULL};

const Operation cg_jacobi_operation = {
    .name = "cg-jacobi",
    .problems = suite,
    .needs = NEEDS_SYMMETRIC_POSITIVE,
    .width = 1,
    .settings = &(const Method){STRATA_METHOD_CG, STRATA_PRECOND_JACOBI, peer_cg},
    .strata = &strata_side,
    .peer = &krylov_peer_side,
    .check = check_residual,
};

const Operation cg_ic0_operation = {
    .name = "cg-ic0",
    .problems = suite,
    .needs = NEEDS_SYMMETRIC_POSITIVE,
    .width = 1,
    .settings = &(const Method){STRATA_METHOD_CG, STRATA_PRECOND_IC, peer_cg},
    .strata = &strata_side,
    .peer = &krylov_peer_side,
    .check = check_residual,
};

const Operation bicgstab_ilu0_operation = {
    .name = "bicgstab-ilu0",
    .problems = general_problems,
    .needs = NEEDS_DIAGONAL,
    .width = 1,
    .settings = &(const Method){STRATA_METHOD_BICGSTAB, STRATA_PRECOND_ILU, peer_bicgstab},
    .strata = &strata_side,
    .peer = &krylov_peer_side,
    .check = check_residual,
};

const Operation gmres_ilu0_operation = {
    .name = "gmres-ilu0",
    .problems = general_problems,
    .needs = NEEDS_DIAGONAL,
    .width = 1,
    .settings = &(const Method){STRATA_METHOD_GMRES, STRATA_PRECOND_ILU, peer_gmres},
    .strata = &strata_side,
    .peer = &krylov_peer_side,
    .check = check_residual,
};

const Operation auto_operation = {
    .name = "auto",
    .problems = symmetric_problems,
    .needs = NEEDS_SQUARE,
    .width = 1,
    .settings = &(const Method){.method = STRATA_METHOD_AUTO, .peer_method = peer_cg},
    .strata = &strata_side,
    .peer = &best_krylov_peer_side,
    .check = check_residual,
};

const Operation cg_amg_operation = {
    .name = "cg-amg",
    .problems = hard_problems,
    .needs = NEEDS_SYMMETRIC_POSITIVE,
    .width = 1,
    .settings = &(const Method){STRATA_METHOD_CG, STRATA_PRECOND_AMG, peer_cg},
    .strata = &strata_side,
    .peer = &best_krylov_peer_side,
    .check = check_residual,
};

#define SIZED(problem, edge) {.name = (problem), .sized_name = problem ":" #edge, .size = (edge)}

const Operation cg_again_operation = {
    .name = "cg-again",
    .problems = (const char *const[]){NULL},
    .sized_problems = (const Source[]){SIZED("grid2d", 32),
                                       SIZED("grid2d", 64),
                                       SIZED("grid2d", 128),
                                       SIZED("grid2d", 256),
                                       SIZED("grid2d", 512),
                                       {0}},
    .needs = NEEDS_SYMMETRIC_POSITIVE,
    .without_lower = true,
    .names_size = true,
    .shows_iteration_time = true,
    .width = 1,
    .settings = &(const Method){STRATA_METHOD_CG, STRATA_PRECOND_JACOBI, peer_cg},
    .strata = &again_side,
    .peer = &krylov_peer_again_side,
    .check = check_residual,
};

const Operation bicgstab_again_operation = {
    .name = "bicgstab-again",
    .problems = (const char *const[]){NULL},
    .sized_problems =
        (const Source[]){SIZED("grid2d", 32), SIZED("grid2d", 128), SIZED("grid2d", 256), {0}},
    .needs = NEEDS_DIAGONAL,
    .without_lower = true,
    .names_size = true,
    .shows_iteration_time = true,
    .width = 1,
    .settings = &(const Method){STRATA_METHOD_BICGSTAB, STRATA_PRECOND_JACOBI, peer_bicgstab},
    .strata = &again_side,
    .peer = &krylov_peer_again_side,
    .check = check_residual,
};
