/* A PETSc program that knows nothing of Strata. For each options prefix in -runs it takes one
 * solver through the changes that a real code makes, and prints how each solve went. */
#include <petscksp.h>

enum { EDGE = 20, ROWS = EDGE * EDGE, MOST_RUNS = 64 };

typedef struct {
    const char *prefix;
    PetscReal wind; /* Zero keeps the matrix symmetric. */
    Mat a;
    KSP ksp;
    Vec b;
    Vec x;
} Run;

/* With -empty_rank, rank 1 has no rows, or those that -its_rows gives it. */
static PetscErrorCode count_local_rows(PetscInt *rows)
{
    int rank = 0;
    int ranks = 0;
    PetscBool one_is_empty = PETSC_FALSE;
    PetscInt few = 0;
    PetscCallMPI(MPI_Comm_rank(PETSC_COMM_WORLD, &rank));
    PetscCallMPI(MPI_Comm_size(PETSC_COMM_WORLD, &ranks));
    PetscCall(PetscOptionsHasName(NULL, NULL, "-empty_rank", &one_is_empty));
    const int sharers = one_is_empty ? ranks - 1 : ranks;
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-its_rows", &few, NULL));
    const PetscInt rest = ROWS - few;
    *rows = one_is_empty && rank == 1 ? few : rest / sharers + (rank == 0 ? rest % sharers : 0);
    return 0;
}

static PetscErrorCode assemble(Mat a)
{
    PetscCall(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
    return MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY);
}

/* Convection and diffusion on a grid, with diffusion `across` times as strong across its lines. */
static PetscErrorCode make_matrix(const Run *run, PetscReal across, Mat *a)
{
    PetscInt rows = 0;
    PetscInt first = 0;
    PetscCall(count_local_rows(&rows));
    PetscCall(MatCreate(PETSC_COMM_WORLD, a));
    PetscCall(MatSetSizes(*a, rows, rows, ROWS, ROWS));
    PetscCall(MatSetOptionsPrefix(*a, run->prefix));
    PetscCall(MatSetFromOptions(*a));
    PetscCall(MatSetUp(*a));
    PetscCall(MatGetOwnershipRange(*a, &first, NULL));
    for (PetscInt row = first; row < first + rows; row++) {
        const PetscInt columns[] = {row - EDGE, row % EDGE > 0 ? row - 1 : -1, row,
                                    row % EDGE < EDGE - 1 ? row + 1 : -1,
                                    row + EDGE < ROWS ? row + EDGE : -1};
        const PetscScalar values[] = {-across, -1 - run->wind, 2 + 2 * across, -1 + run->wind,
                                      -across};
        PetscCall(MatSetValues(*a, 1, &row, 5, columns, values, INSERT_VALUES));
    }
    PetscCall(assemble(*a));
    return MatSetOption(*a, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE);
}

/* Sets A(0, column) and its mirror, which only the first rank owns. */
static PetscErrorCode set_pair(Mat a, PetscInt column, PetscScalar value)
{
    int rank = 0;
    PetscCallMPI(MPI_Comm_rank(PETSC_COMM_WORLD, &rank));
    if (rank == 0) {
        PetscCall(MatSetValue(a, 0, column, value, INSERT_VALUES));
        PetscCall(MatSetValue(a, column, 0, value, INSERT_VALUES));
    }
    return assemble(a);
}

static PetscErrorCode solve(Run *run, const char *step, PetscErrorCode (*solver)(KSP, Vec, Vec))
{
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PetscInt iterations = 0;
    PetscReal norm = 0;
    PetscCall(solver(run->ksp, run->b, run->x));
    PetscCall(KSPGetConvergedReason(run->ksp, &reason));
    PetscCall(KSPGetIterationNumber(run->ksp, &iterations));
    PetscCall(VecNorm(run->x, NORM_2, &norm));
    return PetscPrintf(PETSC_COMM_WORLD, "solved %s %s %s %d %.12e\n", run->prefix, step,
                       KSPConvergedReasons[reason], (int)iterations, (double)norm);
}

static PetscErrorCode apply_alone(KSP ksp, Vec b, Vec x)
{
    PC pc = NULL;
    PetscCall(KSPGetPC(ksp, &pc));
    return PCApply(pc, b, x);
}

/* The preconditioner on b and 2 b at once. It prints their norm over what one apply predicts. */
static PetscErrorCode apply_to_block(Run *run)
{
    Mat sides = NULL;
    Mat solutions = NULL;
    PetscInt rows = 0;
    PetscReal norm = 0;
    PetscCall(VecGetLocalSize(run->b, &rows));
    PetscCall(MatCreateDense(PETSC_COMM_WORLD, rows, PETSC_DECIDE, ROWS, 2, NULL, &sides));
    PetscCall(MatDuplicate(sides, MAT_DO_NOT_COPY_VALUES, &solutions));
    for (PetscInt j = 0; j < 2; j++) {
        Vec side = NULL;
        PetscCall(MatDenseGetColumnVecWrite(sides, j, &side));
        PetscCall(VecCopy(run->b, side));
        PetscCall(VecScale(side, (PetscReal)(j + 1)));
        PetscCall(MatDenseRestoreColumnVecWrite(sides, j, &side));
    }
    PC pc = NULL;
    PetscReal single = 0;
    PetscCall(KSPGetPC(run->ksp, &pc));
    PetscCall(PCMatApply(pc, sides, solutions));
    PetscCall(MatNorm(solutions, NORM_FROBENIUS, &norm));
    PetscCall(PCApply(pc, run->b, run->x));
    PetscCall(VecNorm(run->x, NORM_2, &single));
    PetscCall(MatDestroy(&sides));
    PetscCall(MatDestroy(&solutions));
    return PetscPrintf(PETSC_COMM_WORLD, "solved %s block RATIO 0 %.12e\n", run->prefix,
                       (double)(norm / single / PetscSqrtReal(5)));
}

/* The set-up is expected to fail, and each rank tells how it did. */
static PetscErrorCode survive(Run *run)
{
    PetscCall(PetscPushErrorHandler(PetscReturnErrorHandler, NULL));
    const PetscErrorCode code = KSPSetUp(run->ksp);
    PetscCall(PetscPopErrorHandler());
    PetscCall(PetscSynchronizedPrintf(PETSC_COMM_WORLD, "survived %d\n", (int)code));
    return PetscSynchronizedFlush(PETSC_COMM_WORLD, PETSC_STDOUT);
}

/* These two remember a block's failure for good, whatever the block's preconditioner is. */
static PetscErrorCode clear_outer_failure(KSP ksp)
{
    PC pc = NULL;
    PetscBool has_blocks = PETSC_FALSE;
    PetscCall(KSPGetPC(ksp, &pc));
    PetscCall(PetscObjectTypeCompareAny((PetscObject)pc, &has_blocks, PCBJACOBI, PCASM, ""));
    return has_blocks ? PCSetFailedReason(pc, PC_NOERROR) : 0;
}

/* Solves with a zero as the first pivot, and then with `diagonal` there. */
static PetscErrorCode break_and_mend(Run *run, PetscScalar diagonal, const char *steps[2])
{
    PetscCall(set_pair(run->a, 0, 0));
    PetscCall(solve(run, steps[0], KSPSolve));
    PetscCall(set_pair(run->a, 0, diagonal));
    PetscCall(clear_outer_failure(run->ksp));
    PetscCall(KSPSetOperators(run->ksp, run->a, run->a));
    return solve(run, steps[1], KSPSolve);
}

static PetscErrorCode change_and_solve(Run *run)
{
    PetscBool starts_badly = PETSC_FALSE;
    PetscCall(PetscOptionsHasName(NULL, run->prefix, "-bad_start", &starts_badly));
    PetscCall(starts_badly ? break_and_mend(run, 4, (const char *[]){"start", "first"})
                           : solve(run, "first", KSPSolve));
    /* PETSc has no transposed solve with a symmetric application. */
    PetscBool is_plain = PETSC_FALSE;
    PetscCall(PetscOptionsHasName(NULL, run->prefix, "-no_transpose", &is_plain));
    PetscCall(solve(run, "transposed", is_plain ? KSPSolve : KSPSolveTranspose));
    PetscCall(apply_to_block(run));
    PetscBool is_nudged = PETSC_FALSE;
    PetscCall(PetscOptionsHasName(NULL, run->prefix, "-nudge", &is_nudged));
    if (is_nudged) {
        PetscCall(solve(run, "applied", apply_alone));
        PetscCall(MatScale(run->a, 3));
        PetscCall(MatShift(run->a, 0.01));
        PetscCall(solve(run, "nudged", KSPSolve));
        PetscCall(solve(run, "reapplied", apply_alone));
        PetscCall(MatScale(run->a, 1.0 / 3));
    }

    /* For a device matrix this changes the device's values alone. Without the scaling, PETSc would
     * not notice that a parallel matrix has changed. */
    Mat term = NULL;
    PetscCall(make_matrix(run, 9, &term));
    PetscCall(MatAXPY(run->a, 1, term, SAME_NONZERO_PATTERN));
    PetscCall(MatScale(run->a, 0.5));
    PetscCall(MatDestroy(&term));
    PetscCall(solve(run, "values", KSPSolve));

    PetscCall(KSPSetReusePreconditioner(run->ksp, PETSC_TRUE));
    PetscCall(MatShift(run->a, 1));
    PetscCall(set_pair(run->a, 2, -1));
    PetscCall(solve(run, "lagged", KSPSolve));
    PetscCall(KSPSetReusePreconditioner(run->ksp, PETSC_FALSE));
    PetscCall(solve(run, "pattern", KSPSolve));

    PetscCall(MatDestroy(&run->a));
    PetscCall(make_matrix(run, 0.25, &run->a));
    /* asm sets this only on its first matrix. Without it, PETSc 3.23 updates a subdomain's values
     * on the host but not on the device. */
    PetscCall(MatSetOption(run->a, MAT_SUBMAT_SINGLEIS, PETSC_TRUE));
    PetscCall(KSPSetOperators(run->ksp, run->a, run->a));
    PetscCall(solve(run, "replaced", KSPSolve));
    return break_and_mend(run, 30, (const char *[]){"pivot", "mended"});
}

/* With -later NAME,VALUE, sets that option on the solver that has been running. */
static PetscErrorCode change_option(Run *run)
{
    char *words[2];
    char line[256];
    PetscInt count = 2;
    PetscCall(PetscOptionsGetStringArray(NULL, run->prefix, "-later", words, &count, NULL));
    if (count < 2) {
        return 0;
    }
    PetscCall(PetscSNPrintf(line, sizeof line, "-%s%s %s", run->prefix, words[0], words[1]));
    PetscCall(PetscFree(words[0]));
    PetscCall(PetscFree(words[1]));
    PetscCall(PetscOptionsInsertString(NULL, line));
    PetscCall(KSPSetFromOptions(run->ksp));
    return solve(run, "later", KSPSolve);
}

static PetscErrorCode perform(const char *prefix)
{
    Run run = {.prefix = prefix};
    PetscCall(PetscOptionsGetReal(NULL, prefix, "-wind", &run.wind, NULL));
    PetscCall(make_matrix(&run, 1, &run.a));
    PetscCall(MatCreateVecs(run.a, &run.x, &run.b));
    PetscCall(VecSet(run.b, 1));
    PetscCall(VecSetValue(run.b, 3, 50, INSERT_VALUES));
    PetscCall(VecAssemblyBegin(run.b));
    PetscCall(VecAssemblyEnd(run.b));
    PetscCall(KSPCreate(PETSC_COMM_WORLD, &run.ksp));
    PetscCall(KSPSetOptionsPrefix(run.ksp, prefix));
    PetscCall(KSPSetOperators(run.ksp, run.a, run.a));
    PetscCall(KSPSetFromOptions(run.ksp));
    PetscBool must_fail = PETSC_FALSE;
    PetscCall(PetscOptionsHasName(NULL, prefix, "-survive", &must_fail));
    PetscCall(must_fail ? survive(&run) : change_and_solve(&run));
    PetscCall(change_option(&run));
    PetscCall(KSPDestroy(&run.ksp));
    PetscCall(VecDestroy(&run.x));
    PetscCall(VecDestroy(&run.b));
    return MatDestroy(&run.a);
}

int main(int argc, char **argv)
{
    char *prefixes[MOST_RUNS];
    PetscInt count = MOST_RUNS;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(PetscOptionsGetStringArray(NULL, NULL, "-runs", prefixes, &count, NULL));
    for (PetscInt k = 0; k < count; k++) {
        PetscCall(perform(prefixes[k]));
        PetscCall(PetscFree(prefixes[k]));
    }
    return PetscFinalize();
}
