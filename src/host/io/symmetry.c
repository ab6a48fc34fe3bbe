#include "io/symmetry.h"

#include "common/scalar.h"
#include "io/header.h"

#include <inttypes.h>
#include <stdlib.h>

/* An entry and its mirror image have the same `pair`. */
typedef struct {
    int64_t pair;
    int64_t entry;
} PairedEntry;

/* What the file lists for one pair, by strata_triangle. */
typedef struct {
    int64_t first_entry[2]; /* Or -1. */
    Number sum[2];
} Pair;

static int compare_paired(const void *first, const void *second)
{
    const PairedEntry *a = first;
    const PairedEntry *b = second;
    return a->pair != b->pair ? (a->pair > b->pair) - (a->pair < b->pair)
                              : (a->entry > b->entry) - (a->entry < b->entry);
}

static void sort_by_pair(const Triplets *triplets, PairedEntry *sorted)
{
    for (int64_t k = 0; k < triplets->count; k++) {
        const int64_t i = triplets->rows[k];
        const int64_t j = triplets->columns[k];
        sorted[k] = (PairedEntry){i > j ? i << 32 | j : j << 32 | i, k};
    }
    qsort(sorted, (size_t)triplets->count, sizeof *sorted, compare_paired);
}

/* Sums the pair that starts at *next, as assembly would, and moves on to the one after it. */
static Pair sum_pair(const Triplets *triplets, const PairedEntry *sorted, int64_t *next)
{
    Pair pair = {.first_entry = {-1, -1}};
    const int64_t key = sorted[*next].pair;
    for (; *next < triplets->count && sorted[*next].pair == key; ++*next) {
        const Entry entry = triplets_get(triplets, sorted[*next].entry);
        const strata_triangle side = entry.row < entry.column ? STRATA_UPPER : STRATA_LOWER;
        pair.sum[side] = rounded(triplets->type, pair.sum[side] + entry.value);
        if (pair.first_entry[side] < 0) {
            pair.first_entry[side] = sorted[*next].entry;
        }
    }
    return pair;
}

static strata_status refuse_pair(Lines *file, strata_file_symmetry symmetry,
                                 const Triplets *triplets, Pair pair)
{
    const bool upper_is_later = pair.first_entry[STRATA_UPPER] > pair.first_entry[STRATA_LOWER];
    const int64_t later = pair.first_entry[upper_is_later];
    file->number = triplets->lines[later];
    return FAIL_IN(file, STRATA_ERROR_FORMAT,
                   "entry (%d, %d) mirrors the one on line %" PRId64
                   ", but their values %s; list only one of each pair, or make the banner "
                   "say general",
                   triplets->rows[later], triplets->columns[later],
                   triplets->lines[pair.first_entry[!upper_is_later]],
                   symmetry == STRATA_FILE_HERMITIAN ? "disagree: they must be conjugates"
                                                     : "disagree");
}

/* Marks, by a row of 0, the upper entries of each pair that is in both triangles. */
static strata_status mark_mirror_images(Lines *file, strata_file_symmetry symmetry,
                                        Triplets *triplets, const PairedEntry *sorted)
{
    for (int64_t next = 0; next < triplets->count;) {
        const int64_t first = next;
        const Pair pair = sum_pair(triplets, sorted, &next);
        if (pair.first_entry[STRATA_LOWER] < 0 || pair.first_entry[STRATA_UPPER] < 0) {
            continue;
        }
        const Number wanted = market_mirror(symmetry, pair.sum[STRATA_LOWER]);
        if (!market_values_agree(pair.sum[STRATA_UPPER], wanted)) {
            return refuse_pair(file, symmetry, triplets, pair);
        }
        for (int64_t k = first; k < next; k++) {
            int32_t *row = &triplets->rows[sorted[k].entry];
            *row = *row < triplets->columns[sorted[k].entry] ? 0 : *row;
        }
    }
    return STRATA_OK;
}

static strata_status drop_mirror_images(Lines *file, strata_file_symmetry symmetry,
                                        Triplets *triplets)
{
    PairedEntry *sorted = malloc(sizeof *sorted * (size_t)triplets->count);
    if (sorted == NULL) {
        return FAIL_IN(file, STRATA_ERROR_OUT_OF_MEMORY,
                       "out of host memory for %" PRId64 " entries", triplets->count);
    }
    sort_by_pair(triplets, sorted);
    const strata_status status = mark_mirror_images(file, symmetry, triplets, sorted);
    free(sorted);
    int64_t kept = 0;
    for (int64_t k = 0; k < triplets->count; k++) {
        if (triplets->rows[k] != 0) {
            triplets_set(triplets, kept++, triplets_get(triplets, k));
        }
    }
    triplets->count = kept;
    return status;
}

static int64_t count_in(const Triplets *triplets, strata_triangle side)
{
    int64_t count = 0;
    for (int64_t k = 0; k < triplets->count; k++) {
        count += side == STRATA_LOWER ? triplets->rows[k] > triplets->columns[k]
                                      : triplets->rows[k] < triplets->columns[k];
    }
    return count;
}

strata_status expand_symmetry(Lines *file, strata_file_symmetry symmetry, Triplets *triplets)
{
    const int64_t below = count_in(triplets, STRATA_LOWER);
    int64_t above = count_in(triplets, STRATA_UPPER);
    if (below > 0 && above > 0) {
        TRY(drop_mirror_images(file, symmetry, triplets));
        above = count_in(triplets, STRATA_UPPER);
    }
    triplets_forget_lines(triplets);
    const int64_t listed = triplets->count;
    const int64_t total = listed + below + above;
    if (total > INT32_MAX) {
        return FAIL_IN(file, STRATA_ERROR_OVERFLOW,
                       "both triangles hold %" PRId64 " entries, past the limit of %d", total,
                       INT32_MAX);
    }
    TRY(triplets_reserve(triplets, file, total));
    for (int64_t k = 0; k < listed; k++) {
        const Entry entry = triplets_get(triplets, k);
        if (entry.row != entry.column) {
            triplets_set(triplets, triplets->count++,
                         (Entry){entry.column, entry.row, market_mirror(symmetry, entry.value)});
        }
    }
    return STRATA_OK;
}
