/* Solves one problem in PETSc, on any number of ranks, and prints a JSON line. It knows nothing of
 * Strata: the options choose the preconditioner.
 *
 *     strata-petsc -problem poisson|APPLICATION -size N [-facts near_null|coordinates|none]
 *
 * Each rank has consecutive rows. Poisson's grid is N x N x (-length, or N). */
#include "applications/applications.h"
#include "json.h"

#include <petscksp.h>

enum { DIMENSIONS = 3, DIGITS = 4 };

typedef struct {
    char name[64];
    PetscInt size;
    PetscInt block_size;
    Mat a;
    Vec b;
    Vec coordinates; /* Or NULL. */
} Problem;

static PetscErrorCode create_system(Problem *problem, PetscInt rows, PetscInt row_entries)
{
    PetscCall(MatCreate(PETSC_COMM_WORLD, &problem->a));
    PetscCall(MatSetSizes(problem->a, PETSC_DECIDE, PETSC_DECIDE, rows, rows));
    PetscCall(MatSetBlockSize(problem->a, problem->block_size));
    PetscCall(MatSetFromOptions(problem->a));
    PetscCall(MatSeqAIJSetPreallocation(problem->a, row_entries, NULL));
    PetscCall(MatMPIAIJSetPreallocation(problem->a, row_entries, NULL, row_entries, NULL));
    return MatCreateVecs(problem->a, NULL, &problem->b);
}

static PetscErrorCode make_poisson(Problem *problem)
{
    const PetscInt edge = problem->size;
    const PetscInt plane = edge * edge;
    const PetscScalar values[] = {6, -1, -1, -1, -1, -1, -1};
    PetscInt length = edge;
    PetscInt first = 0;
    PetscInt past = 0;
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-length", &length, NULL));
    PetscCall(create_system(problem, plane * length, 7));
    PetscCall(MatGetOwnershipRange(problem->a, &first, &past));
    for (PetscInt row = first; row < past; row++) {
        const PetscInt place[] = {row % edge, row / edge % edge, row / plane};
        const PetscInt extents[] = {edge, edge, length};
        const PetscInt strides[] = {1, edge, plane};
        PetscInt columns[7] = {row};
        for (int d = 0; d < DIMENSIONS; d++) {
            columns[2 * d + 1] = place[d] > 0 ? row - strides[d] : -1;
            columns[2 * d + 2] = place[d] < extents[d] - 1 ? row + strides[d] : -1;
        }
        PetscCall(MatSetValues(problem->a, 1, &row, 7, columns, values, INSERT_VALUES));
    }
    return VecSet(problem->b, 1);
}

static PetscErrorCode copy_rows(Vec vector, const double *values)
{
    PetscInt first = 0;
    PetscInt past = 0;
    PetscScalar *own = NULL;
    PetscCall(VecGetOwnershipRange(vector, &first, &past));
    PetscCall(VecGetArrayWrite(vector, &own));
    for (PetscInt row = first; row < past; row++) {
        own[row - first] = (PetscReal)values[row];
    }
    return VecRestoreArrayWrite(vector, &own);
}

static PetscErrorCode take_application(Problem *problem, const Application *given)
{
    PetscInt longest = 0;
    PetscInt first = 0;
    PetscInt past = 0;
    for (int32_t row = 0; row < given->rows; row++) {
        longest = PetscMax(longest, given->offsets[row + 1] - given->offsets[row]);
    }
    problem->block_size = PetscMax(given->block_size, 1);
    PetscCall(create_system(problem, given->rows, longest));
    PetscCall(MatGetOwnershipRange(problem->a, &first, &past));
    for (PetscInt row = first; row < past; row++) {
        for (int32_t e = given->offsets[row]; e < given->offsets[row + 1]; e++) {
            PetscScalar value = (PetscReal)given->values[e];
#ifdef PETSC_USE_COMPLEX
            value += given->imaginary != NULL ? PETSC_i * (PetscReal)given->imaginary[e] : 0;
#endif
            PetscCall(MatSetValue(problem->a, row, given->columns[e], value, INSERT_VALUES));
        }
    }
    if (given->coordinates != NULL && problem->block_size == DIMENSIONS) {
        PetscCall(VecDuplicate(problem->b, &problem->coordinates));
        PetscCall(copy_rows(problem->coordinates, given->coordinates));
    }
    return copy_rows(problem->b, given->b);
}

/* Each rank generates a whole application, and keeps its rows. */
static PetscErrorCode make_problem(Problem *problem)
{
    PetscCall(
        PetscOptionsGetString(NULL, NULL, "-problem", problem->name, sizeof problem->name, NULL));
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-size", &problem->size, NULL));
    if (strcmp(problem->name, "poisson") == 0) {
        PetscCall(make_poisson(problem));
    } else {
        Application application;
        PetscCheck(application_create(problem->name, problem->size, 0, &application) &&
                       (application.imaginary == NULL || PetscDefined(USE_COMPLEX)),
                   PETSC_COMM_SELF, PETSC_ERR_ARG_WRONG, "cannot make %s at that size",
                   problem->name);
        PetscCall(take_application(problem, &application));
        application_free(&application);
    }
    PetscCall(MatAssemblyBegin(problem->a, MAT_FINAL_ASSEMBLY));
    return MatAssemblyEnd(problem->a, MAT_FINAL_ASSEMBLY);
}

static PetscErrorCode give_coordinates(Vec coordinates, PC pc)
{
    const PetscScalar *values = NULL;
    PetscReal *reals = NULL;
    PetscInt length = 0;
    PetscCall(VecGetLocalSize(coordinates, &length));
    PetscCall(PetscMalloc1(length, &reals));
    PetscCall(VecGetArrayRead(coordinates, &values));
    for (PetscInt k = 0; k < length; k++) {
        reals[k] = PetscRealPart(values[k]);
    }
    PetscCall(VecRestoreArrayRead(coordinates, &values));
    PetscCall(PCSetCoordinates(pc, DIMENSIONS, length / DIMENSIONS, reals));
    return PetscFree(reals);
}

static PetscErrorCode state_facts(const Problem *problem, PC pc)
{
    static const char *const ways[] = {"near_null", "coordinates", "none"};
    PetscInt way = 0;
    MatNullSpace space = NULL;
    PetscCall(PetscOptionsGetEList(NULL, NULL, "-facts", ways, 3, &way, NULL));
    if (strcmp(problem->name, "bubble") == 0) {
        PetscCall(MatNullSpaceCreate(PETSC_COMM_WORLD, PETSC_TRUE, 0, NULL, &space));
        PetscCall(MatSetNullSpace(problem->a, space));
    } else if (problem->coordinates != NULL && way == 0) {
        PetscCall(MatNullSpaceCreateRigidBody(problem->coordinates, &space));
        PetscCall(MatSetNearNullSpace(problem->a, space));
    } else if (problem->coordinates != NULL && way == 1) {
        PetscCall(give_coordinates(problem->coordinates, pc));
    }
    return MatNullSpaceDestroy(&space);
}

/* What the busiest rank sends in one application of the preconditioner, by PETSc's own counters. */
static PetscErrorCode measure_traffic(PC pc, Vec b, Vec x, JsonObject *object)
{
    const PetscLogDouble before[] = {petsc_isend_ct, petsc_isend_len, petsc_allreduce_ct};
    PetscCall(PCApply(pc, b, x));
    PetscLogDouble sent[] = {petsc_isend_ct - before[0], petsc_isend_len - before[1],
                             petsc_allreduce_ct - before[2]};
    PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, sent, 3, MPI_DOUBLE, MPI_MAX, PETSC_COMM_WORLD));
    json_count(object, "messages", (int64_t)sent[0]);
    json_count(object, "bytes", (int64_t)sent[1]);
    json_count(object, "reductions", (int64_t)sent[2]);
    return 0;
}

static PetscErrorCode create_solver(const Problem *problem, KSP *ksp)
{
    PC pc = NULL;
    PetscCall(KSPCreate(PETSC_COMM_WORLD, ksp));
    PetscCall(KSPSetOperators(*ksp, problem->a, problem->a));
    PetscCall(KSPSetType(*ksp, KSPCG));
    PetscCall(KSPSetNormType(*ksp, KSP_NORM_UNPRECONDITIONED));
    PetscCall(KSPSetTolerances(*ksp, (PetscReal)1e-8, PETSC_DEFAULT, PETSC_DEFAULT, 1000));
    PetscCall(KSPSetFromOptions(*ksp));
    PetscCall(KSPGetPC(*ksp, &pc));
    return state_facts(problem, pc);
}

/* |b - A x| / |b|, whatever the solver's recurrence says. */
static PetscErrorCode measure_error(const Problem *problem, Vec x, JsonObject *object)
{
    Vec residual = NULL;
    PetscReal residual_norm = 0;
    PetscReal b_norm = 0;
    PetscCall(VecDuplicate(x, &residual));
    PetscCall(MatResidual(problem->a, problem->b, x, residual));
    PetscCall(VecNorm(residual, NORM_2, &residual_norm));
    PetscCall(VecNorm(problem->b, NORM_2, &b_norm));
    json_number(object, "error", residual_norm / b_norm, DIGITS);
    return VecDestroy(&residual);
}

/* Set-up and solve. */
static PetscErrorCode measure(const Problem *problem, JsonObject *object)
{
    KSP ksp = NULL;
    PC pc = NULL;
    Vec x = NULL;
    PetscInt iterations = 0;
    KSPConvergedReason reason = KSP_CONVERGED_ITERATING;
    PetscLogDouble start = 0;
    PetscLogDouble end = 0;
    PetscCall(create_solver(problem, &ksp));
    PetscCall(VecDuplicate(problem->b, &x));
    PetscCall(PetscBarrier(NULL));
    PetscCall(PetscTime(&start));
    PetscCall(KSPSolve(ksp, problem->b, x));
    PetscCall(PetscTime(&end));
    PetscCall(KSPGetIterationNumber(ksp, &iterations));
    PetscCall(KSPGetConvergedReason(ksp, &reason));
    json_flag(object, "converged", reason > 0);
    json_count(object, "iterations", iterations);
    json_number(object, "ms", 1000 * (end - start), DIGITS);
    PetscCall(measure_error(problem, x, object));
    PetscCall(KSPGetPC(ksp, &pc));
    PetscCall(measure_traffic(pc, problem->b, x, object));
    PetscCall(VecDestroy(&x));
    return KSPDestroy(&ksp);
}

/* With -runs, the later ones show the times with warm code and memory. */
static PetscErrorCode run(const Problem *problem)
{
    int ranks = 0;
    PetscInt rows = 0;
    char *line = NULL;
    size_t length = 0;
    JsonObject object = {.stream = open_memstream(&line, &length)};
    PetscCheck(object.stream != NULL, PETSC_COMM_SELF, PETSC_ERR_MEM, "out of memory");
    PetscCallMPI(MPI_Comm_size(PETSC_COMM_WORLD, &ranks));
    PetscCall(MatGetSize(problem->a, &rows, NULL));
    json_text(&object, "matrix", problem->name);
    json_count(&object, "rows", rows);
    json_count(&object, "ranks", ranks);
    PetscCall(measure(problem, &object));
    json_end(&object);
    fclose(object.stream);
    PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%s", line));
    free(line);
    return 0;
}

int main(int argc, char **argv)
{
    Problem problem = {.name = "poisson", .size = 48, .block_size = 1};
    PetscInt runs = 1;
    PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
    PetscCall(PetscOptionsGetInt(NULL, NULL, "-runs", &runs, NULL));
    PetscCall(make_problem(&problem));
    for (PetscInt k = 0; k < runs; k++) {
        PetscCall(run(&problem));
    }
    PetscCall(VecDestroy(&problem.coordinates));
    PetscCall(VecDestroy(&problem.b));
    PetscCall(MatDestroy(&problem.a));
    return PetscFinalize();
}
