/* One cycle of a method: from the true residual to the next x. */
#ifndef STRATA_KRYLOV_CYCLE_H
#define STRATA_KRYLOV_CYCLE_H

#include "krylov/forecast.h"
#include "krylov/residual.h"

/* The cycles that one method makes with one M. */
typedef struct {
    Solve *solve;
    double switch_threshold;
    int64_t first_iteration;
    double least_residual;
    Forecast forecast;

    Recurrence first;     /* The present cycle's state at its start, */
    Recurrence state;     /* as the host last saw it, */
    strata_reason reason; /* and why the cycle ended. */

    bool too_slow;
    bool retrying;     /* The recursive residual has met the target before. */
    bool has_scale;    /* choose_identity_scale has run. */
    bool is_repeating; /* The cycle is being run again, up to its best iterate. */
    bool is_over;      /* It takes no part in further cycles. */
} Run;

/* Runs a cycle of each run that is not over, and leaves its next x in the space's `correction`.
 * Several runs must be on consecutive columns of a group (group.h), and iterate in step. A cycle
 * that the monitor or a forecast cuts short ends as if at its limit. One that fails gives its best
 * iterate. */
strata_status run_cycles(Run *runs, int32_t count);

strata_status tell_monitor(Solve *solve, int64_t iteration, double residual);

/* Makes the forecast if one is due. `residual` is that after the solve's latest iteration. */
void update_forecast(Run *run, double residual);

#endif
