#include "io/triplets.h"

#include <inttypes.h>
#include <stdlib.h>

/* Leaves the array as it was, and sets `failed`, if there is no room. */
static void *resized(void *array, size_t bytes, bool *failed)
{
    void *moved = realloc(array, bytes);
    *failed |= moved == NULL;
    return moved != NULL ? moved : array;
}

strata_status triplets_reserve(Triplets *triplets, const Lines *file, int64_t capacity)
{
    if (capacity <= triplets->capacity) {
        return STRATA_OK;
    }
    const size_t count = (size_t)capacity;
    bool failed = false;
    triplets->rows = resized(triplets->rows, sizeof(int32_t) * count, &failed);
    triplets->columns = resized(triplets->columns, sizeof(int32_t) * count, &failed);
    triplets->values = resized(triplets->values, value_bytes(triplets->type, capacity), &failed);
    if (triplets->keeps_lines) {
        triplets->lines = resized(triplets->lines, sizeof(int64_t) * count, &failed);
    }
    if (failed) {
        return FAIL_IN(file, STRATA_ERROR_OUT_OF_MEMORY,
                       "out of host memory for %" PRId64 " entries", capacity);
    }
    triplets->capacity = capacity;
    return STRATA_OK;
}

void triplets_forget_lines(Triplets *triplets)
{
    free(triplets->lines);
    triplets->lines = NULL;
    triplets->keeps_lines = false;
}

void triplets_free(Triplets *triplets)
{
    free(triplets->rows);
    free(triplets->columns);
    free(triplets->values);
    free(triplets->lines);
}
