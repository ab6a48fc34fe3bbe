/* Two counting sorts, by column and then by row, leave each row ascending. */
#include "ordering/permuted.h"

#include "core/arguments.h"

/* Entries by rows or by columns. With no `others` it only counts them, in `cursors`. */
typedef struct {
    int32_t *cursors;
    int32_t *others; /* The index by which they are not grouped. */
    int32_t *sources;
    int64_t total;
} Buckets;

static void add_entry(Buckets *buckets, int32_t bucket, int32_t other, int32_t source)
{
    if (++buckets->total > INT32_MAX) {
        return;
    }
    const int32_t place = buckets->cursors[bucket]++;
    if (buckets->others != NULL) {
        buckets->others[place] = other;
        buckets->sources[place] = source;
    }
}

static void group_by_column(Sourced given, Places places, Buckets *buckets)
{
    const Csr csr = given.csr;
    for (int32_t i = 0; i < csr.rows; i++) {
        for (int32_t e = csr.offsets[i]; e < csr.offsets[i + 1]; e++) {
            const int32_t j = csr.columns[e];
            const int32_t source = source_of(given.sources, e);
            if (!places.mirrors_lower || j <= i) {
                add_entry(buckets, source_of(places.columns, j), source_of(places.rows, i), source);
            }
            if (places.mirrors_lower && j < i) {
                add_entry(buckets, source_of(places.columns, i), source_of(places.rows, j), source);
            }
        }
    }
}

/* NULL places move nothing, and the result's rows are then ascending. */
static strata_status move_and_transpose(Arena *scratch, Sourced given, Places places,
                                        Sourced *transposed)
{
    const int32_t n = given.csr.rows;
    int32_t *offsets = HOST_ARRAY_IN(scratch, int32_t, (size_t)n + 2);
    TRY(arena_status(scratch));
    Buckets counted = {.cursors = offsets + 2};
    group_by_column(given, places, &counted);
    TRY(check_count(counted.total, "the number of entries in both triangles"));
    accumulate_offsets(offsets + 1, n);
    Buckets listed = {offsets + 1, HOST_ARRAY_IN(scratch, int32_t, counted.total),
                      HOST_ARRAY_IN(scratch, int32_t, counted.total), 0};
    TRY(arena_status(scratch));
    group_by_column(given, places, &listed);
    *transposed = (Sourced){{n, n, offsets[n], offsets, listed.others}, listed.sources};
    return STRATA_OK;
}

strata_status permuted_pattern(Arena *scratch, Csr csr, Places places, Sourced *permuted)
{
    Sourced transposed;
    TRY(move_and_transpose(scratch, (Sourced){csr, NULL}, places, &transposed));
    return move_and_transpose(scratch, transposed, (Places){0}, permuted);
}
