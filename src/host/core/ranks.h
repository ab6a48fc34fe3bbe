/* Sums over the ranks that solve one system together, by the caller's callback. A failure on one
 * rank travels with the next sum, since leaving at once would hang the others. */
#ifndef STRATA_CORE_RANKS_H
#define STRATA_CORE_RANKS_H

#include "core/arena.h"

#include <strata/solver.h>

/* All zeros is a single rank. */
typedef struct {
    strata_sum_fn sum;
    void *user;
    double *buffer;        /* Host memory for a sum's values, and for the count of failures. */
    strata_status failure; /* This rank's, until the next sum. */
} Ranks;

static inline bool has_other_ranks(const Ranks *ranks)
{
    return ranks->sum != NULL;
}

/* Makes room for sums of up to `count` values. */
strata_status ranks_reserve(Ranks *ranks, Arena *arena, int64_t count);

/* Replaces host values, which may be the buffer's, by their sums. It fails on all ranks if any had
 * a failure to pass on. */
strata_status ranks_sum(Ranks *ranks, double *values, int32_t count);

/* On a single rank, returns `status`. On several, keeps a failure for the next sum. */
strata_status ranks_defer_failure(Ranks *ranks, strata_status status);

#endif
