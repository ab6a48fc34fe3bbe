/* An arena owns allocations that end together: those of one object, or one call's scratch.
 *
 * A failed allocation gives NULL and is remembered, so take several and check once:
 *
 *     int32_t *rows = ARENA_ARRAY(arena, int32_t, n);
 *     void *values = arena_values(arena, type, n);
 *     TRY(arena_status(arena));
 */
#ifndef STRATA_CORE_ARENA_H
#define STRATA_CORE_ARENA_H

#include "common/contract/backend.h"

/* Uninitialised device memory. Zero bytes still give a pointer. */
void *arena_bytes(Arena *arena, size_t bytes);

#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_bytes(arena, sizeof(Type) * (size_t)(count)))

void *arena_values(Arena *arena, strata_type type, int64_t count);

/* Zeroed host memory. */
void *arena_host(Arena *arena, size_t bytes);

#define HOST_ARRAY_IN(arena, Type, count) \
    ((Type *)arena_host(arena, sizeof(Type) * (size_t)(count)))

/* The first failure since the previous call. */
strata_status arena_status(Arena *arena);

/* Frees one device allocation early. False if it is not the arena's. */
bool arena_free(Arena *arena, const void *pointer);

/* Frees everything, in stream order, and passes `status` through. The arena can be used again. */
strata_status arena_release(Arena *arena, strata_status status);

/* For steps that add to a live object: if `status` is OK, moves all of `from` into `to`; if not,
 * frees it. Passes `status` through. */
strata_status arena_keep(Arena *to, Arena *from, strata_status status);

#endif
