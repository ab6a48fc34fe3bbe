#include "krylov/batches.h"

#include "core/arena.h"
#include "krylov/resident.h"

/* Capturing a graph costs about as much as enqueueing the same launches this many times. */
enum { USES_BEFORE_CAPTURE = 3 };

/* With a diagonal M every kernel returns at once after the stop, so running past it costs only
 * their launches. */
enum { MOST_AHEAD_DIAGONAL = 128 };
_Static_assert(MOST_AHEAD_DIAGONAL + LONGEST_BATCH <= RECENT_RESIDUALS,
               "a monitor would miss some");
/* Any other M is still applied after the stop, so few iterations are enqueued ahead. A wait idles
 * the device for about 20 microseconds, which is negligible once the iterations between waits cover
 * this many rows and entries. */
static const double most_ahead = 16;
static const double work_between_waits = 1 << 25;

/* Convergence tends to speed up, so only this share of the predicted iterations is enqueued. */
static const double trusted_share = 0.75;
/* No more are enqueued than this times the iterations so far. */
static const double trusted_growth = 3;

typedef struct {
    Graph *graph;
    int32_t uses;
} Slot;

/* One slot for each batch in the method's period. */
typedef struct Batches {
    int64_t count;
    Slot slots[];
} Batches;

strata_status batches_create(Krylov *krylov)
{
    const int64_t count = (int64_t)krylov->longest_restart + 1;
    krylov->batches = arena_host(&krylov->arena, sizeof(Batches) + sizeof(Slot) * (size_t)count);
    TRY(arena_status(&krylov->arena));
    krylov->batches->count = count;
    return STRATA_OK;
}

void batches_forget(Krylov *krylov)
{
    krylov->batches_epoch++;
    for (int64_t k = 0; krylov->batches != NULL && k < krylov->batches->count; k++) {
        Slot *slot = &krylov->batches->slots[k];
        if (slot->graph != NULL) {
            context_enter(krylov->context);
            krylov->context->backend->graphs->destroy(slot->graph);
            context_leave(krylov->context, STRATA_OK);
        }
        *slot = (Slot){0};
    }
}

void batches_span(Krylov *krylov, int32_t further_columns)
{
    if (further_columns != krylov->further_columns) {
        batches_forget(krylov);
        krylov->further_columns = further_columns;
    }
}

/* Whether the host takes part in every iteration. */
static bool needs_host(const Krylov *krylov)
{
    return !krylov->a.is_capturable || !krylov->m->is_capturable ||
           (krylov->monitor != NULL && !krylov->monitor_may_lag);
}

static int32_t batch_length(const Krylov *krylov)
{
    return krylov->m->is_diagonal && !needs_host(krylov) ? LONGEST_BATCH : 1;
}

static int32_t period_of(const Krylov *krylov)
{
    return krylov->method->bases > 0 ? krylov->restart : krylov->method->period;
}

/* `argument` is the Cycle at the batch's first iteration. */
static strata_status enqueue_batch(void *argument)
{
    Cycle cycle = *(const Cycle *)argument;
    const Krylov *krylov = cycle.krylov;
    const int32_t room = krylov->method->bases > 0 ? period_of(krylov) : INT32_MAX;
    for (int32_t k = 0; k < batch_length(krylov) && cycle.iteration < room; k++) {
        TRY(krylov->method->iterate(&cycle));
        cycle.iteration++;
    }
    return STRATA_OK;
}

static strata_status run_batch(Krylov *krylov, int64_t first_iteration)
{
    Cycle cycle = {krylov, krylov->space, (int32_t)(first_iteration % period_of(krylov))};
    cycle.space.heeds_stop = true;
    cycle.space.further_columns = krylov->further_columns;
    const GraphOps *graphs = krylov->context->backend->graphs;
    if (graphs == NULL || needs_host(krylov) || krylov->without_graphs) {
        return enqueue_batch(&cycle);
    }
    Slot *slot = &krylov->batches->slots[cycle.iteration / batch_length(krylov)];
    if (slot->uses < USES_BEFORE_CAPTURE) {
        slot->uses++;
        return enqueue_batch(&cycle);
    }
    if (slot->graph == NULL) {
        TRY(graphs->capture(krylov->context, enqueue_batch, &cycle, &slot->graph));
    }
    return graphs->launch(krylov->context, slot->graph);
}

static double iterations_ahead(const Krylov *krylov, const Recurrence *seen)
{
    if (needs_host(krylov)) {
        return 1;
    }
    const double work =
        ((double)krylov->a.rows + krylov->a.entries) * (krylov->further_columns + 1);
    double ahead = krylov->m->is_diagonal && krylov->further_columns == 0
                       ? MOST_AHEAD_DIAGONAL
                       : fmin(most_ahead, work_between_waits / work);
    ahead = fmin(ahead, trusted_growth * seen->iterations);
    if (seen->least_residual < 1) {
        const double in_all = seen->iterations * log(seen->target) / log(seen->least_residual);
        ahead = fmin(ahead, trusted_share * (in_all - seen->iterations));
    }
    return fmax(ahead, 1);
}

strata_status batches_enqueue(Krylov *krylov, const Recurrence *seen, int32_t until)
{
    if (is_resident(krylov)) {
        return resident_enqueue(krylov, seen, until);
    }
    const int64_t end = (int64_t)fmin(seen->iterations + iterations_ahead(krylov, seen), until);
    for (int64_t first = seen->iterations; first < end; first += batch_length(krylov)) {
        TRY(run_batch(krylov, first));
    }
    return STRATA_OK;
}
