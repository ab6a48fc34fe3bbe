#include "peer/boomeramg.h"

#ifdef BENCH_WITH_HYPRE

#include "core/vector.h"

#include <HYPRE.h>
#include <HYPRE_parcsr_ls.h>
#include <math.h>

_Static_assert(sizeof(HYPRE_Int) == sizeof(int32_t) && sizeof(HYPRE_BigInt) == sizeof(int32_t) &&
                   sizeof(HYPRE_Real) == sizeof(double) && sizeof(HYPRE_Complex) == sizeof(double),
               "hypre must be built with 32-bit indices and real doubles");

#define TRY_HYPRE(call) TRY(hypre_succeeded((call), #call))

/* hypre's numbers for its methods. All of these run on the GPU without unified memory. */
enum { PMIS = 8, EXTENDED_PLUS_I = 6, MULTIPASS = 4 };
enum { TWO_STAGE_GAUSS_SEIDEL = 11, CHEBYSHEV = 16, L1_JACOBI = 18 };

/* The limit is over twice what a good variant needs on any application. */
enum { ITERATION_LIMIT = 500, GMRES_RESTART = 50 };

/* In hypre's numbering of the parts of a cycle. */
enum { COARSEST_LEVEL = 3 };

/* Row sums below this, beside the entries, are rounding. */
static const double vanishing = 1e-14;

/* Without MPI, the communicator is any number. */
enum { ONE_PROCESS = 0 };

typedef struct {
    const char *name;
    HYPRE_Int smoother;
    HYPRE_Int aggressive_levels;
    double strength;
} Variant;

/* PCG and GMRES have the same calls under two names. */
typedef struct {
    bool (*create)(HYPRE_Solver *solver);
    HYPRE_Int (*destroy)(HYPRE_Solver solver);
    HYPRE_Int (*set_tolerance)(HYPRE_Solver solver, HYPRE_Real tolerance);
    HYPRE_Int (*set_limit)(HYPRE_Solver solver, HYPRE_Int iterations);
    HYPRE_Int (*set_precond)(HYPRE_Solver solver, HYPRE_PtrToParSolverFcn apply,
                             HYPRE_PtrToParSolverFcn set_up, HYPRE_Solver precond);
    HYPRE_PtrToParSolverFcn set_up;
    HYPRE_PtrToParSolverFcn solve;
    HYPRE_Int (*get_iterations)(HYPRE_Solver solver, HYPRE_Int *iterations);
    HYPRE_Int (*get_converged)(HYPRE_Solver solver, HYPRE_Int *converged);
    Variant variants[BOOMERAMG_VARIANTS];
} Krylov;

typedef struct {
    HYPRE_IJVector owner;
    HYPRE_ParVector view;
} Vector;

struct BoomerSystem {
    HYPRE_Int rows;
    HYPRE_Int block_size;
    bool is_singular;
    const Krylov *krylov;
    HYPRE_ParCSRMatrix a;
    Vector b;
    Vector x;
};

typedef struct {
    const Krylov *krylov;
    HYPRE_Solver method;
    HYPRE_Solver multigrid;
} Solver;

/* hypre's status is a global, which every later call would return until it is cleared. */
static bool hypre_succeeded(HYPRE_Int status, const char *call)
{
    if (status == 0) {
        return true;
    }
    char cause[128] = "";
    HYPRE_DescribeError(status, cause);
    HYPRE_ClearAllErrors();
    return FAIL("%sin %s", cause, call);
}

/* hypre does not return CUDA's errors. */
static bool wait_for_hypre(void)
{
    TRY(cudaDeviceSynchronize());
    return SUCCEEDS(cudaGetLastError());
}

static bool start_hypre(void)
{
    if (HYPRE_Initialized()) {
        HYPRE_ClearAllErrors();
        return true;
    }
    TRY_HYPRE(HYPRE_Initialize());
    TRY_HYPRE(HYPRE_DeviceInitialize());
    TRY_HYPRE(HYPRE_SetMemoryLocation(HYPRE_MEMORY_DEVICE));
    TRY_HYPRE(HYPRE_SetExecutionPolicy(HYPRE_EXEC_DEVICE));
    /* As in its manual: its own matrix product, and random numbers from the GPU. */
    TRY_HYPRE(HYPRE_SetSpGemmUseVendor(0));
    TRY_HYPRE(HYPRE_SetUseGpuRand(1));
    return true;
}

void boomeramg_close(void)
{
    if (HYPRE_Initialized()) {
        HYPRE_Finalize();
    }
}

const char *boomeramg_absence(const Device *device)
{
    return device->type == STRATA_F64 ? NULL : "hypre is built for f64";
}

static bool create_pcg(HYPRE_Solver *solver)
{
    TRY_HYPRE(HYPRE_ParCSRPCGCreate(ONE_PROCESS, solver));
    TRY_HYPRE(HYPRE_PCGSetTwoNorm(*solver, 1));
    return true;
}

/* It is preconditioned on the right, so it too stops by |b - A x| / |b|. */
static bool create_gmres(HYPRE_Solver *solver)
{
    TRY_HYPRE(HYPRE_ParCSRGMRESCreate(ONE_PROCESS, solver));
    TRY_HYPRE(HYPRE_GMRESSetKDim(*solver, GMRES_RESTART));
    return true;
}

static const Krylov pcg = {
    .create = create_pcg,
    .destroy = HYPRE_ParCSRPCGDestroy,
    .set_tolerance = HYPRE_PCGSetTol,
    .set_limit = HYPRE_PCGSetMaxIter,
    .set_precond = HYPRE_ParCSRPCGSetPrecond,
    .set_up = HYPRE_ParCSRPCGSetup,
    .solve = HYPRE_ParCSRPCGSolve,
    .get_iterations = HYPRE_PCGGetNumIterations,
    .get_converged = HYPRE_PCGGetConverged,
    .variants = {{"PCG, l1-Jacobi, strength 0.25", L1_JACOBI, 0, 0.25},
                 {"PCG, l1-Jacobi, strength 0.25, aggressive", L1_JACOBI, 1, 0.25},
                 {"PCG, l1-Jacobi, strength 0.6", L1_JACOBI, 0, 0.6},
                 {"PCG, Chebyshev, strength 0.6, aggressive", CHEBYSHEV, 1, 0.6},
                 {"PCG, Chebyshev, strength 0.25, aggressive", CHEBYSHEV, 1, 0.25}},
};

static const Krylov gmres = {
    .create = create_gmres,
    .destroy = HYPRE_ParCSRGMRESDestroy,
    .set_tolerance = HYPRE_GMRESSetTol,
    .set_limit = HYPRE_GMRESSetMaxIter,
    .set_precond = HYPRE_ParCSRGMRESSetPrecond,
    .set_up = HYPRE_ParCSRGMRESSetup,
    .solve = HYPRE_ParCSRGMRESSolve,
    .get_iterations = HYPRE_GMRESGetNumIterations,
    .get_converged = HYPRE_GMRESGetConverged,
    .variants = {{"GMRES, l1-Jacobi, strength 0.25", L1_JACOBI, 0, 0.25},
                 {"GMRES, l1-Jacobi, strength 0.25, aggressive", L1_JACOBI, 1, 0.25},
                 {"GMRES, l1-Jacobi, strength 0.6", L1_JACOBI, 0, 0.6},
                 {"GMRES, Gauss-Seidel, strength 0.25", TWO_STAGE_GAUSS_SEIDEL, 0, 0.25},
                 {"GMRES, Gauss-Seidel, strength 0.25, aggressive", TWO_STAGE_GAUSS_SEIDEL, 1,
                  0.25}},
};

static void release_ij_matrix(void *matrix)
{
    HYPRE_IJMatrixDestroy(matrix);
    cudaDeviceSynchronize();
}

static void release_ij_vector(void *vector)
{
    HYPRE_IJVectorDestroy(vector);
    cudaDeviceSynchronize();
}

/* hypre takes a list of rows and their lengths, in device memory, in place of offsets. */
static bool set_rows(Scope *scratch, const strata_csr *csr, HYPRE_IJMatrix matrix)
{
    const Device *device = scratch->device;
    const HYPRE_Int rows = (HYPRE_Int)csr->rows;
    const size_t bytes = (size_t)rows * sizeof(int32_t);
    int32_t *lengths = scope_host(scratch, bytes + sizeof(int32_t));
    int32_t *numbers = scope_host(scratch, bytes);
    TRY(device_transfer(device, lengths, csr->row_offsets, bytes + sizeof(int32_t)));
    for (int32_t row = 0; row < rows; row++) {
        lengths[row] = lengths[row + 1] - lengths[row];
        numbers[row] = row;
    }
    void *device_lengths = NULL;
    void *device_numbers = NULL;
    TRY(upload_indices(scratch, lengths, rows, &device_lengths));
    TRY(upload_indices(scratch, numbers, rows, &device_numbers));
    TRY_HYPRE(HYPRE_IJMatrixSetValues(matrix, rows, device_lengths, device_numbers,
                                      csr->col_indices, csr->values));
    return wait_for_hypre();
}

static bool assemble_matrix(Scope *scope, const strata_csr *csr, HYPRE_ParCSRMatrix *a)
{
    const HYPRE_BigInt last = (HYPRE_BigInt)csr->rows - 1;
    HYPRE_IJMatrix matrix = NULL;
    TRY_HYPRE(HYPRE_IJMatrixCreate(ONE_PROCESS, 0, last, 0, last, &matrix));
    scope_own(scope, matrix, release_ij_matrix);
    TRY_HYPRE(HYPRE_IJMatrixSetObjectType(matrix, HYPRE_PARCSR));
    TRY_HYPRE(HYPRE_IJMatrixInitialize_v2(matrix, HYPRE_MEMORY_DEVICE));
    Scope scratch = {.device = scope->device};
    const bool is_set = set_rows(&scratch, csr, matrix);
    scope_unwind(&scratch, 0);
    TRY(is_set);
    void *object = NULL;
    TRY_HYPRE(HYPRE_IJMatrixAssemble(matrix));
    TRY_HYPRE(HYPRE_IJMatrixGetObject(matrix, &object));
    *a = object;
    return true;
}

/* NULL values give zeros. */
static bool assemble_vector(Scope *scope, HYPRE_Int rows, const void *values, Vector *vector)
{
    TRY_HYPRE(HYPRE_IJVectorCreate(ONE_PROCESS, 0, rows - 1, &vector->owner));
    scope_own(scope, vector->owner, release_ij_vector);
    TRY_HYPRE(HYPRE_IJVectorSetObjectType(vector->owner, HYPRE_PARCSR));
    TRY_HYPRE(HYPRE_IJVectorInitialize_v2(vector->owner, HYPRE_MEMORY_DEVICE));
    if (values != NULL) {
        TRY_HYPRE(HYPRE_IJVectorSetValues(vector->owner, rows, NULL, values));
    }
    void *object = NULL;
    TRY_HYPRE(HYPRE_IJVectorAssemble(vector->owner));
    TRY_HYPRE(HYPRE_IJVectorGetObject(vector->owner, &object));
    vector->view = object;
    return true;
}

/* Whether A 1 = 0, as with Neumann conditions all round. It overwrites x. */
static bool find_constant_null(Scope *scope, const Problem *problem, BoomerSystem *system)
{
    Vector sums = {0};
    HYPRE_Real squared_norm = 0;
    TRY(assemble_vector(scope, system->rows, NULL, &sums));
    TRY_HYPRE(HYPRE_ParVectorSetConstantValues(system->x.view, 1));
    TRY_HYPRE(HYPRE_ParCSRMatrixMatvec(1, system->a, system->x.view, 0, sums.view));
    TRY_HYPRE(HYPRE_ParVectorInnerProd(sums.view, sums.view, &squared_norm));
    system->is_singular = sqrt(squared_norm) <= vanishing * problem->properties.frobenius_norm;
    return true;
}

bool boomeramg_assemble(Scope *scope, const Problem *problem, BoomerSystem **system)
{
    /* hypre takes each row's first entry for the diagonal, unchecked. */
    const char *lack = problem_lacks(problem, NEEDS_DIAGONAL);
    if (lack != NULL) {
        return FAIL("%s", lack);
    }
    BoomerSystem *made = scope_host(scope, sizeof *made);
    made->rows = (HYPRE_Int)problem->a.csr.rows;
    made->block_size = problem->facts.block_size > 0 ? problem->facts.block_size : 1;
    made->krylov = problem_lacks(problem, NEEDS_SYMMETRIC_POSITIVE) == NULL ? &pcg : &gmres;
    *system = made;
    TRY(cudaStreamSynchronize(scope->device->stream));
    TRY(start_hypre());
    TRY(assemble_matrix(scope, &problem->a.csr, &made->a));
    TRY(assemble_vector(scope, made->rows, problem->b, &made->b));
    TRY(assemble_vector(scope, made->rows, NULL, &made->x));
    TRY(find_constant_null(scope, problem, made));
    return wait_for_hypre();
}

static bool create_multigrid(const BoomerSystem *system, const Variant *variant,
                             HYPRE_Solver *multigrid)
{
    TRY_HYPRE(HYPRE_BoomerAMGCreate(multigrid));
    HYPRE_Solver amg = *multigrid;
    /* A preconditioner is one V-cycle, with no residual of its own. */
    TRY_HYPRE(HYPRE_BoomerAMGSetMaxIter(amg, 1));
    TRY_HYPRE(HYPRE_BoomerAMGSetTol(amg, 0));
    TRY_HYPRE(HYPRE_BoomerAMGSetNumFunctions(amg, system->block_size));
    TRY_HYPRE(HYPRE_BoomerAMGSetCoarsenType(amg, PMIS));
    TRY_HYPRE(HYPRE_BoomerAMGSetInterpType(amg, EXTENDED_PLUS_I));
    TRY_HYPRE(HYPRE_BoomerAMGSetAggInterpType(amg, MULTIPASS));
    TRY_HYPRE(HYPRE_BoomerAMGSetKeepTranspose(amg, 1));
    TRY_HYPRE(HYPRE_BoomerAMGSetRelaxType(amg, variant->smoother));
    TRY_HYPRE(HYPRE_BoomerAMGSetAggNumLevels(amg, variant->aggressive_levels));
    TRY_HYPRE(HYPRE_BoomerAMGSetStrongThreshold(amg, variant->strength));
    if (system->is_singular) {
        /* Elimination there would divide by a pivot that is all rounding, and PCG break down. */
        TRY_HYPRE(HYPRE_BoomerAMGSetCycleRelaxType(amg, L1_JACOBI, COARSEST_LEVEL));
        TRY_HYPRE(HYPRE_BoomerAMGSetMinCoarseSize(amg, 2));
    }
    return true;
}

/* It waits, so that the freeing falls outside the next timed run. */
static void release_solver(void *object)
{
    const Solver *solver = object;
    if (solver->method != NULL) {
        solver->krylov->destroy(solver->method);
    }
    if (solver->multigrid != NULL) {
        HYPRE_BoomerAMGDestroy(solver->multigrid);
    }
    cudaDeviceSynchronize();
}

static bool set_up(const BoomerSystem *system, const Variant *variant, double tolerance,
                   Solver *solver)
{
    const Krylov *krylov = system->krylov;
    TRY(create_multigrid(system, variant, &solver->multigrid));
    TRY(krylov->create(&solver->method));
    TRY_HYPRE(krylov->set_tolerance(solver->method, tolerance));
    TRY_HYPRE(krylov->set_limit(solver->method, ITERATION_LIMIT));
    TRY_HYPRE(krylov->set_precond(solver->method, HYPRE_BoomerAMGSolve, HYPRE_BoomerAMGSetup,
                                  solver->multigrid));
    TRY_HYPRE(krylov->set_up(solver->method, system->a, system->b.view, system->x.view));
    return true;
}

static bool solve(const BoomerSystem *system, HYPRE_Solver method, int64_t *iterations)
{
    const Krylov *krylov = system->krylov;
    HYPRE_Int count = 0;
    HYPRE_Int converged = 0;
    TRY_HYPRE(HYPRE_ParVectorSetConstantValues(system->x.view, 0));
    /* Its status mixes warnings with failures, so the verdict on convergence decides. */
    krylov->solve(method, system->a, system->b.view, system->x.view);
    HYPRE_ClearAllErrors();
    TRY(wait_for_hypre());
    TRY_HYPRE(krylov->get_iterations(method, &count));
    TRY_HYPRE(krylov->get_converged(method, &converged));
    *iterations = count;
    return converged || FAIL("hypre had not converged after %d iterations", count);
}

bool boomeramg_solve(Scope *scope, const BoomerSystem *system, int variant, double tolerance,
                     BoomerReport *report)
{
    const Variant *settings = &system->krylov->variants[variant];
    Solver *solver = scope_host(scope, sizeof *solver);
    solver->krylov = system->krylov;
    scope_own(scope, solver, release_solver);
    report->settings = settings->name;
    TRY(set_up(system, settings, tolerance, solver));
    return solve(system, solver->method, &report->iterations);
}

bool boomeramg_solution(const BoomerSystem *system, void *x)
{
    TRY_HYPRE(HYPRE_IJVectorGetValues(system->x.owner, system->rows, NULL, x));
    return wait_for_hypre();
}

#else

static const char absence[] = "this build has no hypre (Meson's -Dhypre=PREFIX)";

const char *boomeramg_absence(const Device *device)
{
    (void)device;
    return absence;
}

bool boomeramg_assemble(Scope *scope, const Problem *problem, BoomerSystem **system)
{
    (void)scope, (void)problem, (void)system;
    return FAIL("%s", absence);
}

bool boomeramg_solve(Scope *scope, const BoomerSystem *system, int variant, double tolerance,
                     BoomerReport *report)
{
    (void)scope, (void)system, (void)variant, (void)tolerance, (void)report;
    return FAIL("%s", absence);
}

bool boomeramg_solution(const BoomerSystem *system, void *x)
{
    (void)system, (void)x;
    return FAIL("%s", absence);
}

void boomeramg_close(void)
{
}

#endif
