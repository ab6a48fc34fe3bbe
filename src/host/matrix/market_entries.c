/* From a Matrix Market file's lines of data to triplets. */
#include "matrix/market.h"
#include "portable/typed_values.h"

#include <inttypes.h>
#include <stdlib.h>

enum { FIRST_CAPACITY = 1024 };

typedef struct {
    int64_t row; /* From 1. */
    int64_t column;
    double value;
} Entry;

void triplets_free(Triplets *triplets)
{
    free(triplets->rows);
    free(triplets->columns);
    free(triplets->values);
    free(triplets->lines);
}

/* Leaves the array as it was, and sets `failed`, if there is no room. */
static void *resized(void *array, size_t bytes, bool *failed)
{
    void *moved = realloc(array, bytes);
    *failed |= moved == NULL;
    return moved != NULL ? moved : array;
}

static strata_status out_of_memory(const Scanner *scanner, int64_t entries)
{
    return FAIL_IN(&scanner->lines, STRATA_ERROR_OUT_OF_MEMORY,
                   "out of host memory for %" PRId64 " entries", entries);
}

static strata_status reserve(const Scanner *scanner, Triplets *triplets, int64_t capacity,
                             bool with_lines)
{
    const size_t count = (size_t)capacity;
    bool failed = false;
    triplets->rows = resized(triplets->rows, sizeof(int32_t) * count, &failed);
    triplets->columns = resized(triplets->columns, sizeof(int32_t) * count, &failed);
    triplets->values = resized(triplets->values, value_bytes(triplets->type, capacity), &failed);
    if (with_lines) {
        triplets->lines = resized(triplets->lines, sizeof(int64_t) * count, &failed);
    }
    triplets->capacity = capacity;
    return failed ? out_of_memory(scanner, capacity) : STRATA_OK;
}

static void append(Triplets *triplets, Entry entry)
{
    triplets->rows[triplets->count] = (int32_t)entry.row;
    triplets->columns[triplets->count] = (int32_t)entry.column;
    store(triplets->type, triplets->values, triplets->count++, entry.value);
}

static strata_status keep(const Scanner *scanner, const Header *header, Triplets *triplets,
                          Entry entry)
{
    const bool with_lines = header->symmetry != STRATA_FILE_GENERAL;
    if (triplets->count == triplets->capacity) {
        TRY(reserve(scanner, triplets, 2 * triplets->capacity + FIRST_CAPACITY, with_lines));
    }
    if (with_lines) {
        triplets->lines[triplets->count] = scanner->lines.number;
    }
    append(triplets, entry);
    return STRATA_OK;
}

static strata_status scan_index(Scanner *scanner, const char *what, int64_t last, int64_t *index)
{
    TRY(scan_whole(scanner, what, index));
    if (*index < 1 || *index > last) {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                       "the %s %" PRId64 " is outside the range 1 to %" PRId64 "%s", what, *index,
                       last, *index == 0 ? "; Matrix Market counts from 1" : "");
    }
    return STRATA_OK;
}

static strata_status scan_coordinate(Scanner *scanner, const Header *header, Triplets *triplets)
{
    Entry entry = {.column = 1, .value = 1};
    TRY(scan_index(scanner, "row index", header->rows, &entry.row));
    if (!header->is_vector) {
        TRY(scan_index(scanner, "column index", header->cols, &entry.column));
    }
    if (header->field == STRATA_FILE_PATTERN) {
        TRY(scan_line_end(scanner, "no value, as the banner says pattern"));
    } else {
        TRY(scan_value(scanner, triplets->type, &entry.value));
        TRY(scan_line_end(scanner, "one entry, with one real value"));
    }
    if (header->symmetry == STRATA_FILE_SKEW_SYMMETRIC && entry.row == entry.column &&
        entry.value != 0) {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                       "the diagonal of a skew-symmetric matrix must be zero");
    }
    return keep(scanner, header, triplets, entry);
}

/* `place` runs down the columns. Zeros are not stored, except -0, which would lose its sign. */
static strata_status scan_element(Scanner *scanner, const Header *header, Triplets *triplets,
                                  Entry *place)
{
    if (++place->row > header->rows) {
        place->row = market_first_row(header->symmetry, place->column++) + 1;
    }
    TRY(scan_value(scanner, triplets->type, &place->value));
    TRY(scan_line_end(scanner, "one real value, as the banner says array"));
    const bool is_stored = place->value != 0 || signbit(place->value);
    return is_stored ? keep(scanner, header, triplets, *place) : STRATA_OK;
}

static strata_status scan_listed(Scanner *scanner, const Header *header, Triplets *triplets)
{
    Entry place = {.row = market_first_row(header->symmetry, 0), .column = 1};
    for (int64_t k = 0; k < header->entries; k++) {
        TRY(scan_line(scanner));
        if (scanner->rest == NULL) {
            return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                           "too few entries: the file ends after %" PRId64 " of the %" PRId64
                           " that its size line promises",
                           k, header->entries);
        }
        TRY(header->format == STRATA_FILE_ARRAY ? scan_element(scanner, header, triplets, &place)
                                                : scan_coordinate(scanner, header, triplets));
    }
    TRY(scan_line(scanner));
    if (scanner->rest != NULL) {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                       "too many entries: the size line promises %" PRId64 ", but the file goes on",
                       header->entries);
    }
    return STRATA_OK;
}

/* An entry and its mirror image have the same `pair`. */
typedef struct {
    int64_t pair;
    int64_t entry;
} PairedEntry;

static int compare_paired(const void *first, const void *second)
{
    const PairedEntry *a = first;
    const PairedEntry *b = second;
    return a->pair != b->pair ? (a->pair > b->pair) - (a->pair < b->pair)
                              : (a->entry > b->entry) - (a->entry < b->entry);
}

/* A file may use both triangles, but one that lists an entry and its mirror image could mean their
 * sum or either of them. Names the first such line. */
static strata_status refuse_mirror_images(Scanner *scanner, const Triplets *triplets)
{
    PairedEntry *sorted = malloc(sizeof *sorted * (size_t)triplets->count);
    if (sorted == NULL) {
        return out_of_memory(scanner, triplets->count);
    }
    for (int64_t k = 0; k < triplets->count; k++) {
        const int64_t i = triplets->rows[k];
        const int64_t j = triplets->columns[k];
        sorted[k] = (PairedEntry){i > j ? i << 32 | j : j << 32 | i, k};
    }
    qsort(sorted, (size_t)triplets->count, sizeof *sorted, compare_paired);
    int64_t image = triplets->count;
    int64_t original = 0;
    for (int64_t k = 1; k < triplets->count; k++) {
        if (sorted[k].pair == sorted[k - 1].pair && sorted[k].entry < image &&
            triplets->rows[sorted[k].entry] != triplets->rows[sorted[k - 1].entry]) {
            image = sorted[k].entry;
            original = sorted[k - 1].entry;
        }
    }
    free(sorted);
    if (image == triplets->count) {
        return STRATA_OK;
    }
    scanner->lines.number = triplets->lines[image];
    return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                   "entry (%d, %d) mirrors the one on line %" PRId64
                   "; list only one of each pair, or make the banner say general",
                   triplets->rows[image], triplets->columns[image], triplets->lines[original]);
}

static strata_status mirror(Scanner *scanner, strata_file_symmetry symmetry, Triplets *triplets)
{
    const int64_t listed = triplets->count;
    int64_t below = 0;
    int64_t above = 0;
    for (int64_t k = 0; k < listed; k++) {
        below += triplets->rows[k] > triplets->columns[k];
        above += triplets->rows[k] < triplets->columns[k];
    }
    if (below > 0 && above > 0) {
        TRY(refuse_mirror_images(scanner, triplets));
    }
    free(triplets->lines);
    triplets->lines = NULL;
    const int64_t total = listed + below + above;
    if (total > INT32_MAX) {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_OVERFLOW,
                       "both triangles hold %" PRId64 " entries, past the limit of %d", total,
                       INT32_MAX);
    }
    if (total > triplets->capacity) {
        TRY(reserve(scanner, triplets, total, false));
    }
    for (int64_t k = 0; k < listed && triplets->count < total; k++) {
        if (triplets->rows[k] != triplets->columns[k]) {
            const double value = load(triplets->type, triplets->values, k);
            append(triplets, (Entry){triplets->columns[k], triplets->rows[k],
                                     symmetry == STRATA_FILE_SYMMETRIC ? value : 0 - value});
        }
    }
    return STRATA_OK;
}

strata_status scan_entries(Scanner *scanner, const Header *header, Triplets *triplets)
{
    TRY(scan_listed(scanner, header, triplets));
    return header->symmetry == STRATA_FILE_GENERAL ? STRATA_OK
                                                   : mirror(scanner, header->symmetry, triplets);
}
