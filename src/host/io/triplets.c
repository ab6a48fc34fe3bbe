#include "io/triplets.h"

#include "common/scalar.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 1024 };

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

Entry triplets_get(const Triplets *triplets, int64_t k)
{
    return (Entry){triplets->rows[k], triplets->columns[k],
                   load(triplets->type, triplets->values, k)};
}

void triplets_set(Triplets *triplets, int64_t k, Entry entry)
{
    triplets->rows[k] = (int32_t)entry.row;
    triplets->columns[k] = (int32_t)entry.column;
    store(triplets->type, triplets->values, k, entry.value);
}

strata_status triplets_append(Triplets *triplets, const Lines *file, Entry entry)
{
    if (triplets->count == triplets->capacity) {
        TRY(triplets_reserve(triplets, file, 2 * triplets->capacity + FIRST_CAPACITY));
    }
    if (triplets->keeps_lines) {
        triplets->lines[triplets->count] = file->number;
    }
    triplets_set(triplets, triplets->count++, entry);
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
