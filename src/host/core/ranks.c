#include "core/ranks.h"

#include "core/operator.h"

#include <string.h>

strata_status ranks_reserve(Ranks *ranks, Arena *arena, int64_t count)
{
    ranks->buffer = arena_host(arena, sizeof *ranks->buffer * (size_t)(count + 1));
    return arena_status(arena);
}

strata_status ranks_sum(Ranks *ranks, double *values, int32_t count)
{
    if (!has_other_ranks(ranks)) {
        return STRATA_OK;
    }
    const size_t bytes = sizeof *values * (size_t)count;
    const strata_status own = ranks->failure;
    ranks->failure = STRATA_OK;
    memmove(ranks->buffer, values, bytes);
    ranks->buffer[count] = own != STRATA_OK;
    TRY(callback_status(ranks->sum(ranks->user, ranks->buffer, count + 1), "sum"));
    TRY(own);
    if (ranks->buffer[count] != 0) {
        return FAIL(STRATA_ERROR_CALLBACK, "the solve failed on another rank, which has the cause");
    }
    memmove(values, ranks->buffer, bytes);
    return STRATA_OK;
}

strata_status ranks_defer_failure(Ranks *ranks, strata_status status)
{
    if (!has_other_ranks(ranks)) {
        return status;
    }
    ranks->failure = status != STRATA_OK ? status : ranks->failure;
    return STRATA_OK;
}
