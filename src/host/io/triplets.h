/* A file's entries on the host, in arrays that grow as entries arrive. */
#ifndef STRATA_IO_TRIPLETS_H
#define STRATA_IO_TRIPLETS_H

#include "common/scalar.h"
#include "io/lines.h"

typedef struct {
    int64_t row; /* From 1. */
    int64_t column;
    Number value;
} Entry;

typedef struct {
    strata_type type;
    int64_t count;
    int64_t capacity;
    int32_t *rows;
    int32_t *columns;
    void *values;
    bool keeps_lines; /* For messages about a symmetric file's pairs. */
    int64_t *lines;
} Triplets;

enum { FIRST_TRIPLETS = 1024 };

strata_status triplets_reserve(Triplets *triplets, const Lines *file, int64_t capacity);

/* These three are inline, so that an entry stays in registers. */

static inline Entry triplets_get(const Triplets *triplets, int64_t k)
{
    return (Entry){triplets->rows[k], triplets->columns[k],
                   load(triplets->type, triplets->values, k)};
}

static inline void triplets_set(Triplets *triplets, int64_t k, Entry entry)
{
    triplets->rows[k] = (int32_t)entry.row;
    triplets->columns[k] = (int32_t)entry.column;
    store(triplets->type, triplets->values, k, entry.value);
}

/* The entry is on the file's current line. */
static inline strata_status triplets_append(Triplets *triplets, const Lines *file, Entry entry)
{
    if (triplets->count == triplets->capacity) {
        TRY(triplets_reserve(triplets, file, 2 * triplets->capacity + FIRST_TRIPLETS));
    }
    if (triplets->keeps_lines) {
        triplets->lines[triplets->count] = file->number;
    }
    triplets_set(triplets, triplets->count++, entry);
    return STRATA_OK;
}

void triplets_forget_lines(Triplets *triplets);
void triplets_free(Triplets *triplets);

#endif
