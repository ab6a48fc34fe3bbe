#include "krylov/consistency.h"

#include "core/transfer.h"
#include "krylov/operations.h"
#include "krylov/residual.h"
#include "krylov/workspace.h"

/* With D the rows' largest magnitudes, the terms of A^T y have the size of D y. They have cancelled
 * if they leave this many roundings. */
static const double null_roundings = 64;

/* If y keeps less than this part of r, it is on its way to 0, and so r was in A's range. */
static const double least_part = 1e-3;

/* The first run finds y's size, and the second has its target from that. */
enum { RUNS = 2 };

typedef struct {
    Solve solve; /* Its x is y. */
    void *r;
    void *maxima;
} Witness;

static strata_status size_of_terms(const Witness *witness, double *size)
{
    Krylov *krylov = witness->solve.krylov;
    const Cycle cycle = outside_cycle(krylov);
    void *scaled = work_vector(krylov, 1);
    TRY(combine(&cycle, (Combination){.out = scaled,
                                      .terms = {{1, NULL, witness->solve.x}},
                                      .term_scales = witness->maxima}));
    return vector_norm(krylov, scaled, size);
}

static strata_status find_null_vector(Witness *witness, bool *found)
{
    Solve *solve = &witness->solve;
    const double rounding = null_roundings * machine_epsilon(solve->krylov->space.type);
    double first_size = 0;
    TRY(size_of_terms(witness, &first_size));
    double size = first_size;
    for (int run = 0; run < RUNS && !*found && size > least_part * first_size; run++) {
        RunEnd end;
        solve->target = rounding * size / 2;
        TRY(solve_resume(solve));
        TRY(solve_run(solve, (double)solve->limit, &end));
        TRY(size_of_terms(witness, &size));
        *found = size > least_part * first_size && solve->residual <= rounding * size;
    }
    return STRATA_OK;
}

/* b - part y is consistent. Its residual is at right angles to y, so it need not be much below
 * `least`, the residual along y. */
static strata_status solve_least_squares(Solve *failed, const Witness *witness, double part,
                                         double least)
{
    Krylov *krylov = failed->krylov;
    const Cycle cycle = outside_cycle(krylov);
    void *y = witness->solve.x;
    Solve solve = {.krylov = krylov,
                   .b = y,
                   .x = witness->r,
                   .target = least / 10,
                   .limit = witness->solve.limit,
                   .keeps_best = true,
                   .null_space = failed->null_space};
    TRY(combine(&cycle,
                (Combination){.out = y, .terms = {{1, NULL, failed->b}, {-part, NULL, y}}}));
    TRY(device_fill(krylov->context, solve.x, 0, vector_bytes(krylov)));
    TRY(solve_resume(&solve));
    TRY(solve_run(&solve, (double)solve.limit, &(RunEnd){0}));
    double residual = 0;
    TRY(find_true_residual(failed, solve.x, &residual));
    if (!(residual < failed->residual)) {
        return STRATA_OK;
    }
    failed->residual = residual;
    return device_copy(krylov->context, failed->x, solve.x, vector_bytes(krylov));
}

/* No x changes the residual's part along y. */
static strata_status seek(Arena *scratch, Solve *failed, strata_op transposed, int64_t limit,
                          bool *is_inconsistent)
{
    Krylov *krylov = failed->krylov;
    const size_t bytes = vector_bytes(krylov);
    Witness witness = {
        {.krylov = krylov, .x = arena_bytes(scratch, bytes), .limit = limit, .keeps_best = true},
        arena_bytes(scratch, bytes),
        arena_bytes(scratch, bytes)};
    TRY(arena_status(scratch));
    void *y = witness.solve.x;
    double norm = 0;
    TRY(find_true_residual(failed, failed->x, &norm));
    TRY(device_copy(krylov->context, witness.r, work_vector(krylov, 0), bytes));
    TRY(device_copy(krylov->context, y, witness.r, bytes));
    TRY(device_copy(krylov->context, witness.maxima, work_vector(krylov, 1), bytes));
    const strata_op op = krylov->op;
    workspace_select_op(krylov, transposed);
    bool found = false;
    const strata_status status = find_null_vector(&witness, &found);
    workspace_select_op(krylov, op);
    TRY(status);
    double product = 0;
    TRY(vector_norm(krylov, y, &norm));
    TRY(basis_products(krylov, (Basis){1, y}, witness.r, &product));
    *is_inconsistent = found && fabs(product) / norm > failed->target;
    return *is_inconsistent
               ? solve_least_squares(failed, &witness, product / norm / norm, fabs(product) / norm)
               : STRATA_OK;
}

strata_status find_inconsistency(Solve *failed, strata_op transposed, int64_t limit,
                                 bool *is_inconsistent)
{
    Arena scratch = {.context = failed->krylov->context};
    return arena_release(&scratch, seek(&scratch, failed, transposed, limit, is_inconsistent));
}
