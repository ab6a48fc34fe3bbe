#include "krylov/consistency.h"

#include "core/transfer.h"
#include "krylov/operations.h"
#include "krylov/residual.h"
#include "krylov/workspace.h"

/* With D the rows' largest magnitudes, the terms of A^H y are of size |D y|. A^H y counts as zero
 * once it is below |D y| times this many epsilons of A's type, or of an assembly in f64. */
static const double stored_roundings = 4;
static const double assembly_roundings = 64;

/* A y that shrinks below this fraction of r is converging to 0, so r was in A's range. The fraction
 * is small in every type: a failed x has a huge null component whose rounding errors dominate r,
 * and a preconditioner makes the projection oblique, so that it may nearly cancel by chance. */
static const double least_part = 1e-7;

/* The target depends on |D y|, which is known only after a first solve. So a second may follow. */
enum { RUNS = 2 };

typedef struct {
    Solve *failed;
    strata_op transposed;
    Solve reduced; /* For b less its parts along the null vectors so far. */
    void *maxima;  /* D */
    int32_t count;
    void *null_vectors[MAX_BASIS]; /* Of A^H, orthonormal. */
    double least_residual;         /* The norm of those parts: the least-squares residual. */
} Diagnosis;

static strata_status size_of_terms(const Diagnosis *diagnosis, const void *y, double *size)
{
    Krylov *krylov = diagnosis->failed->krylov;
    const Cycle cycle = outside_cycle(krylov);
    void *scaled = work_vector(krylov, 1);
    TRY(combine(
        &cycle,
        (Combination){.out = scaled, .terms = {{1, NULL, y}}, .term_scales = diagnosis->maxima}));
    return vector_norm(krylov, scaled, size);
}

static strata_status make_null(const Diagnosis *diagnosis, void *y, bool *found)
{
    Krylov *krylov = diagnosis->failed->krylov;
    Solve solve = {.krylov = krylov, .x = y, .limit = diagnosis->reduced.limit, .keeps_best = true};
    const double rounding = fmax(stored_roundings * machine_epsilon(krylov->space.type),
                                 assembly_roundings * DBL_EPSILON);
    double first_size = 0;
    TRY(size_of_terms(diagnosis, y, &first_size));
    double size = first_size;
    for (int run = 0; run < RUNS && !*found && size > least_part * first_size; run++) {
        solve.target = rounding * size / 2;
        TRY(solve_resume(&solve));
        TRY(solve_run(&solve, (double)solve.limit, &(RunEnd){0}));
        for (int32_t j = 0; j < diagnosis->count; j++) {
            TRY(project_out(krylov, (Basis){1, diagnosis->null_vectors[j]}, y));
        }
        TRY(solve_resume(&solve));
        TRY(size_of_terms(diagnosis, y, &size));
        *found = size > least_part * first_size && solve.residual <= rounding * size;
    }
    return STRATA_OK;
}

/* A^H y = 0 is A^T conj(y) = 0. A Hermitian A is its own adjoint, and needs neither. */
static strata_status conjugate_for_transpose(const Diagnosis *diagnosis, void *y)
{
    const Krylov *krylov = diagnosis->failed->krylov;
    if (diagnosis->transposed == krylov->op) {
        return STRATA_OK;
    }
    for (int32_t j = 0; j < diagnosis->count; j++) {
        TRY(conjugate_vector(krylov, diagnosis->null_vectors[j]));
    }
    return conjugate_vector(krylov, y);
}

/* Looks for one more null vector of A^H, starting from the reduced system's residual. */
static strata_status add_null_vector(Arena *scratch, Diagnosis *diagnosis, bool *found)
{
    Solve *reduced = &diagnosis->reduced;
    Krylov *krylov = reduced->krylov;
    const strata_op op = krylov->op;
    void *y = arena_bytes(scratch, vector_bytes(krylov));
    TRY(arena_status(scratch));
    TRY(solve_resume(reduced));
    TRY(device_copy(krylov->context, y, work_vector(krylov, 0), vector_bytes(krylov)));
    TRY(device_copy(krylov->context, diagnosis->maxima, work_vector(krylov, 1),
                    vector_bytes(krylov)));
    TRY(conjugate_for_transpose(diagnosis, y));
    workspace_select_op(krylov, diagnosis->transposed);
    const strata_status status = make_null(diagnosis, y, found);
    workspace_select_op(krylov, op);
    TRY(status);
    TRY(conjugate_for_transpose(diagnosis, y));
    if (!*found) {
        return STRATA_OK;
    }
    const Cycle cycle = outside_cycle(krylov);
    double norm = 0;
    Number part = 0;
    TRY(vector_norm(krylov, y, &norm));
    TRY(combine(&cycle, (Combination){.out = y, .terms = {{1 / norm, NULL, y}}}));
    TRY(basis_products(krylov, (Basis){1, y}, reduced->b, &part));
    diagnosis->null_vectors[diagnosis->count++] = y;
    diagnosis->least_residual =
        hypot(diagnosis->least_residual, magnitude(krylov->space.type, part));
    return project_out(krylov, (Basis){1, y}, (void *)reduced->b);
}

/* Solves the reduced system from x = 0, as the failed x may have a huge null component. Its
 * residual is orthogonal to the least-squares residual, so a tenth of that is small enough. */
static strata_status solve_reduced(Diagnosis *diagnosis)
{
    Solve *failed = diagnosis->failed;
    Solve *reduced = &diagnosis->reduced;
    Krylov *krylov = failed->krylov;
    reduced->target = diagnosis->least_residual / 10;
    reduced->iterations = 0;
    TRY(device_fill(krylov->context, reduced->x, 0, vector_bytes(krylov)));
    TRY(solve_resume(reduced));
    TRY(solve_run(reduced, (double)reduced->limit, &(RunEnd){0}));
    double residual = 0;
    TRY(find_true_residual(failed, reduced->x, &residual));
    if (!(residual < failed->residual)) {
        return STRATA_OK;
    }
    failed->residual = residual;
    return device_copy(krylov->context, failed->x, reduced->x, vector_bytes(krylov));
}

static strata_status diagnose(Arena *scratch, Diagnosis *diagnosis, bool *is_inconsistent)
{
    const Solve *failed = diagnosis->failed;
    Solve *reduced = &diagnosis->reduced;
    const size_t bytes = vector_bytes(failed->krylov);
    void *b = arena_bytes(scratch, bytes);
    reduced->b = b;
    reduced->x = arena_bytes(scratch, bytes);
    diagnosis->maxima = arena_bytes(scratch, bytes);
    TRY(arena_status(scratch));
    TRY(device_copy(scratch->context, b, failed->b, bytes));
    TRY(device_copy(scratch->context, reduced->x, failed->x, bytes));
    do {
        bool found = false;
        TRY(add_null_vector(scratch, diagnosis, &found));
        *is_inconsistent = diagnosis->least_residual > failed->target;
        if (!found) {
            break;
        }
        TRY(solve_reduced(diagnosis));
    } while (reduced->residual > reduced->target && diagnosis->count < MAX_BASIS);
    return STRATA_OK;
}

strata_status find_inconsistency(Solve *failed, strata_op transposed, int64_t limit,
                                 bool *is_inconsistent)
{
    Arena scratch = {.context = failed->krylov->context};
    Diagnosis diagnosis = {.failed = failed,
                           .transposed = transposed,
                           .reduced = {.krylov = failed->krylov,
                                       .limit = limit,
                                       .keeps_best = true,
                                       .null_space = failed->null_space}};
    return arena_release(&scratch, diagnose(&scratch, &diagnosis, is_inconsistent));
}
