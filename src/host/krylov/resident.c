#include "krylov/resident.h"

#include "core/transfer.h"

/* The iterations in one launch: a few milliseconds, far from any display's watchdog. */
enum { LONGEST_LAUNCH = 1024 };
/* The same under a monitor that may lag. */
enum { LONGEST_MONITORED_LAUNCH = 128 };
_Static_assert(LONGEST_MONITORED_LAUNCH + 1 <= RECENT_RESIDUALS, "a monitor would miss some");

static const ResidentOps *resident_ops(const Krylov *krylov)
{
    return krylov->context->backend->vector->resident;
}

static int32_t count_parts(const Krylov *krylov)
{
    const Operator *a = &krylov->a;
    return resident_ops(krylov)->count_parts(
        krylov->context, a->type,
        resident_bytes(krylov->method->resident, a->type, a->rows, a->entries));
}

bool is_resident(const Krylov *krylov)
{
    /* A launch may end early on a busy GPU, which would put a group's columns out of step. */
    const bool is_in_group = krylov->space.column_bytes > 0;
    return resident_ops(krylov) != NULL && krylov->method->resident != NOT_RESIDENT &&
           krylov->a.view != NULL && krylov->m->is_diagonal && !is_in_group &&
           count_parts(krylov) > 0;
}

static strata_status launch(Krylov *krylov, int32_t iterations)
{
    Space space = krylov->space;
    space.is_bilinear = krylov->method->is_bilinear;
    Resident resident = {.method = krylov->method->resident,
                         .identity_scale = krylov->identity_scale,
                         .iterations = iterations};
    krylov->method->list_vectors(krylov, resident.vectors);
    TRY(krylov->a.view(&krylov->a, krylov->op, &resident.a));
    return resident_ops(krylov)->iterate(krylov->context, &space, &resident);
}

static int32_t longest_launch(const Krylov *krylov)
{
    if (krylov->monitor == NULL) {
        return LONGEST_LAUNCH;
    }
    return krylov->monitor_may_lag ? LONGEST_MONITORED_LAUNCH : 1;
}

strata_status resident_enqueue(Krylov *krylov, const Recurrence *seen, int32_t until)
{
    const int32_t end = (int32_t)fmin((double)seen->iterations + longest_launch(krylov), until);
    if (krylov->monitor == NULL || end == seen->iterations + 1 || count_parts(krylov) == 1) {
        return launch(krylov, end - seen->iterations);
    }
    /* On a busy GPU a launch may end early. That must not change where a monitor stops the
     * solve. */
    for (Recurrence state = *seen; state.iterations < end && !state.stopped;) {
        TRY(launch(krylov, end - state.iterations));
        TRY(host_copy(krylov->context, &state, krylov->space.state, sizeof state));
    }
    return STRATA_OK;
}
