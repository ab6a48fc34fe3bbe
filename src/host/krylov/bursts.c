#include "krylov/bursts.h"

/* Recording costs about as much as enqueueing the same launches this many times. */
enum { USES_BEFORE_RECORDING = 3 };

/* With a diagonal M every kernel heeds the stop, so running past it costs only their launches. */
static const double most_ahead_diagonal = 128;
/* Any other M is applied regardless. A look costs the device about 20 microseconds, which is little
 * beside iterations over this many rows and entries. */
static const double most_ahead = 16;
static const double work_between_looks = 1 << 25;

/* Convergence tends to speed up, so only this much of a forecast is enqueued, */
static const double trusted_share = 0.75;
/* and at most this many times the iterations that it rests on. */
static const double trusted_growth = 3;

typedef struct {
    Recording *recording;
    int32_t uses;
} Slot;

/* One slot for each burst in the method's period. */
typedef struct Bursts {
    int64_t count;
    Slot slots[];
} Bursts;

strata_status bursts_create(strata_solver *solver)
{
    const int64_t count = solver->options.restart + 1;
    solver->bursts = arena_host(&solver->arena, sizeof(Bursts) + sizeof(Slot) * (size_t)count);
    TRY(arena_status(&solver->arena));
    solver->bursts->count = count;
    return STRATA_OK;
}

void bursts_forget(strata_solver *solver)
{
    for (int64_t k = 0; solver->bursts != NULL && k < solver->bursts->count; k++) {
        Slot *slot = &solver->bursts->slots[k];
        if (slot->recording != NULL) {
            context_enter(solver->context);
            solver->context->backend->graphs->discard(slot->recording);
            context_leave(solver->context, STRATA_OK);
        }
        *slot = (Slot){0};
    }
}

static bool has_callbacks(const strata_solver *solver)
{
    return solver->matrix == NULL || solver->options.monitor != NULL ||
           solver->options.precondition != NULL;
}

static int32_t burst_length(const strata_solver *solver)
{
    return precond_is_diagonal(solver) && !has_callbacks(solver) ? LONGEST_BURST : 1;
}

static int32_t period_of(const strata_solver *solver)
{
    return solver->method->bases > 0 ? (int32_t)solver->options.restart : solver->method->period;
}

/* `argument` is the Cycle at the burst's first iteration. */
static strata_status enqueue_burst(void *argument)
{
    Cycle cycle = *(const Cycle *)argument;
    const strata_solver *solver = cycle.solver;
    const int32_t room = solver->method->bases > 0 ? period_of(solver) : INT32_MAX;
    for (int32_t k = 0; k < burst_length(solver) && cycle.iteration < room; k++) {
        TRY(solver->method->iterate(&cycle));
        cycle.iteration++;
    }
    return STRATA_OK;
}

static strata_status run_burst(strata_solver *solver, int64_t first_iteration)
{
    Cycle cycle = {solver, solver->space, (int32_t)(first_iteration % period_of(solver))};
    cycle.space.heeds_stop = true;
    const GraphOps *graphs = solver->context->backend->graphs;
    if (graphs == NULL || has_callbacks(solver) || solver->options.without_graphs) {
        return enqueue_burst(&cycle);
    }
    Slot *slot = &solver->bursts->slots[cycle.iteration / burst_length(solver)];
    if (slot->uses < USES_BEFORE_RECORDING) {
        slot->uses++;
        return enqueue_burst(&cycle);
    }
    if (slot->recording == NULL) {
        TRY(graphs->record(solver->context, enqueue_burst, &cycle, &slot->recording));
    }
    return graphs->replay(solver->context, slot->recording);
}

static double iterations_ahead(const strata_solver *solver, const Recurrence *seen)
{
    if (has_callbacks(solver)) {
        return 1;
    }
    const Csr csr = solver->matrix->pattern->csr;
    double ahead = precond_is_diagonal(solver)
                       ? most_ahead_diagonal
                       : fmin(most_ahead, work_between_looks / ((double)csr.rows + csr.nnz));
    ahead = fmin(ahead, trusted_growth * seen->iterations);
    if (seen->least_residual < 1) {
        const double in_all = seen->iterations * log(seen->target) / log(seen->least_residual);
        ahead = fmin(ahead, trusted_share * (in_all - seen->iterations));
    }
    return fmax(ahead, 1);
}

strata_status bursts_enqueue(strata_solver *solver, const Recurrence *seen, int32_t until)
{
    const int64_t end = (int64_t)fmin(seen->iterations + iterations_ahead(solver, seen), until);
    for (int64_t first = seen->iterations; first < end; first += burst_length(solver)) {
        TRY(run_burst(solver, first));
    }
    return STRATA_OK;
}
