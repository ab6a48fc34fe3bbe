/* Keeping the device busy: iterations are enqueued several at a time, and replayed as graphs.
 *
 * The device stops by itself, and what is enqueued past that point changes nothing. So all of this
 * decides how long a solve takes, but never its result. */
#ifndef STRATA_KRYLOV_BURSTS_H
#define STRATA_KRYLOV_BURSTS_H

#include "krylov/solver.h"

/* The iterations in one graph divide this. */
enum { LONGEST_BURST = 8 };

strata_status bursts_create(strata_solver *solver);

/* Discards the graphs. */
void bursts_forget(strata_solver *solver);

/* Enqueues iterations from the state that the host last saw: as many as are unlikely to be wasted,
 * and none past `until` if that is a multiple of LONGEST_BURST. */
strata_status bursts_enqueue(strata_solver *solver, const Recurrence *seen, int32_t until);

#endif
