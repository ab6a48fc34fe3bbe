/* Keeping the device busy: iterations are enqueued in batches, and replayed as CUDA graphs, before
 * the host waits to read the state.
 *
 * The device stops by itself, and what is enqueued past that point changes nothing. So all of this
 * decides how long a solve takes, but never its result. */
#ifndef STRATA_KRYLOV_BATCHES_H
#define STRATA_KRYLOV_BATCHES_H

#include "krylov/krylov.h"

/* The iterations in one batch divide this. */
enum { LONGEST_BATCH = 8 };

strata_status batches_create(Krylov *krylov);

/* Destroys the graphs, once the launches that they hold are out of date. */
void batches_forget(Krylov *krylov);

/* Sets how many further columns of a group the batches run on. */
void batches_span(Krylov *krylov, int32_t further_columns);

/* Enqueues iterations from the state that the host last saw: as many as are unlikely to be wasted,
 * and none past `until` if that is a multiple of LONGEST_BATCH. */
strata_status batches_enqueue(Krylov *krylov, const Recurrence *seen, int32_t until);

#endif
