/* A file's entries on the host, in arrays that grow as entries arrive. */
#ifndef STRATA_IO_TRIPLETS_H
#define STRATA_IO_TRIPLETS_H

#include "common/number.h"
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

/* The entry is on the file's current line. */
strata_status triplets_append(Triplets *triplets, const Lines *file, Entry entry);
strata_status triplets_reserve(Triplets *triplets, const Lines *file, int64_t capacity);

Entry triplets_get(const Triplets *triplets, int64_t k);
void triplets_set(Triplets *triplets, int64_t k, Entry entry);

void triplets_forget_lines(Triplets *triplets);
void triplets_free(Triplets *triplets);

#endif
