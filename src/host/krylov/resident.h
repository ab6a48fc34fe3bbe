/* A small system's iterations in one launch, in place of batches of launches. */
#ifndef STRATA_KRYLOV_RESIDENT_H
#define STRATA_KRYLOV_RESIDENT_H

#include "krylov/krylov.h"

/* Whether the solve runs in that way. It depends only on the method, the kind of M and the sizes,
 * so it is the same throughout a run. */
bool is_resident(const Krylov *krylov);

/* Enqueues iterations from the state that the host last saw: at least one, and none past `until`.
 */
strata_status resident_enqueue(Krylov *krylov, const Recurrence *seen, int32_t until);

#endif
