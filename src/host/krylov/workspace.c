/* A solver's memory. */
#include "core/transfer.h"
#include "krylov/bursts.h"

/* Elements: every work vector starts on a cache line. */
enum { VECTOR_ALIGNMENT = 64 };

strata_status workspace_create(strata_solver *solver)
{
    Arena *arena = &solver->arena;
    Space *space = &solver->space;
    const int64_t sums = solver->options.restart + NORM_SUMS;
    space->stride =
        ((int64_t)space->length + VECTOR_ALIGNMENT - 1) / VECTOR_ALIGNMENT * VECTOR_ALIGNMENT;
    space->correction = arena_values(arena, space->type, space->length);
    space->state = ARENA_ARRAY(arena, Recurrence, 1);
    space->sums = ARENA_ARRAY(arena, double, sums);
    space->partials = ARENA_ARRAY(arena, double, partials_needed(MAX_SUMS_AT_ONCE));
    space->arrivals = ARENA_ARRAY(arena, uint32_t, 1);
    if (solver->matrix != NULL) {
        space->product_partials =
            ARENA_ARRAY(arena, double, product_pieces(solver->matrix->pattern->csr));
    }
    solver->exchange = arena_host(arena, sizeof(double) * (size_t)(sums + 1));
    TRY(arena_status(arena));
    TRY(device_fill(solver->context, space->sums, 0, sizeof(double) * (size_t)sums));
    TRY(device_fill(solver->context, space->arrivals, 0, sizeof *space->arrivals));
    return bursts_create(solver);
}

/* Work enqueued past the stop may read this memory before anything has written it. */
static strata_status allocate_zeros(Workspace *work, size_t bytes, void **memory)
{
    *memory = arena_bytes(&work->arena, bytes);
    TRY(arena_status(&work->arena));
    return device_fill(work->arena.context, *memory, 0, bytes);
}

static strata_status allocate_hessenberg(strata_solver *solver)
{
    const int64_t restart = solver->options.restart;
    const int64_t triangle = (restart + 1) * restart / 2;
    void *memory = NULL;
    TRY(allocate_zeros(&solver->work, value_bytes(STRATA_F64, triangle + 4 * restart + 1),
                       &memory));
    double *all = memory;
    solver->work.gmres = (GmresState){.factor = all,
                                      .cosines = all + triangle,
                                      .sines = all + triangle + restart,
                                      .weights = all + triangle + 2 * restart,
                                      .rotated_rhs = all + triangle + 3 * restart};
    return STRATA_OK;
}

/* If there is no room, the old vectors stay. */
static strata_status allocate_vectors(strata_solver *solver, int64_t count)
{
    Workspace *work = &solver->work;
    void *vectors = NULL;
    TRY(allocate_zeros(work, value_bytes(solver->space.type, count * solver->space.stride),
                       &vectors));
    arena_free(&work->arena, work->vectors);
    work->vectors = vectors;
    work->vector_count = count;
    return STRATA_OK;
}

strata_status workspace_engage(strata_solver *solver, const KrylovMethod *method,
                               strata_precond *precond)
{
    if (method == solver->method && precond == solver->precond) {
        return STRATA_OK;
    }
    if (method->bases > 0 && solver->work.gmres.factor == NULL) {
        TRY(allocate_hessenberg(solver));
    }
    const int64_t count = method->work_vectors + method->bases * solver->options.restart;
    if (count > solver->work.vector_count) {
        TRY(allocate_vectors(solver, count));
    }
    bursts_forget(solver);
    solver->method = method;
    solver->precond = precond;
    return STRATA_OK;
}

/* Its graphs must go, as another preconditioner may come to have its address. */
void workspace_disengage(strata_solver *solver, const strata_precond *precond)
{
    if (precond == solver->precond) {
        bursts_forget(solver);
        solver->method = NULL;
        solver->precond = NULL;
    }
}
