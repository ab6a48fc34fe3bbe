#include "io/entries.h"

#include <inttypes.h>
#include <math.h>

/* Gives the index counting from 1. */
static strata_status scan_index(Scanner *scanner, const Header *header, const char *what,
                                int64_t count, int64_t *index)
{
    const int64_t first = header->amgx.counts_from_0 ? 0 : 1;
    const int64_t last = count - 1 + first;
    TRY(scan_whole(scanner, what, index));
    if (*index < first || *index > last) {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                       "the %s %" PRId64 " is outside the range %" PRId64 " to %" PRId64 "%s", what,
                       *index, first, last, *index < first ? "; Matrix Market counts from 1" : "");
    }
    *index += 1 - first;
    return STRATA_OK;
}

static strata_status scan_coordinate(Scanner *scanner, const Header *header, Triplets *triplets)
{
    Entry entry = {.column = 1, .value = 1};
    TRY(scan_index(scanner, header, "row index", header->rows, &entry.row));
    if (!header->is_vector) {
        TRY(scan_index(scanner, header, "column index", header->cols, &entry.column));
    }
    if (header->field == STRATA_FILE_PATTERN) {
        TRY(scan_line_end(scanner, "no value, as the banner says pattern"));
    } else {
        TRY(scan_value(scanner, triplets->type, header->is_complex, &entry.value));
        TRY(scan_line_end(scanner,
                          header->is_complex
                              ? "one entry, with a real and an imaginary part"
                              : "one entry, with one real value, unless the banner says complex"));
    }
    if (header->symmetry == STRATA_FILE_SKEW_SYMMETRIC && entry.row == entry.column &&
        entry.value != 0) {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                       "the diagonal of a skew-symmetric matrix must be zero");
    }
    return triplets_append(triplets, &scanner->lines, entry);
}

/* `place` runs down the columns. Zeros are not stored, except -0, which would lose its sign. */
static strata_status scan_element(Scanner *scanner, const Header *header, Triplets *triplets,
                                  Entry *place)
{
    if (++place->row > header->rows) {
        place->row = market_first_row(header->symmetry, place->column++) + 1;
    }
    TRY(scan_value(scanner, triplets->type, header->is_complex, &place->value));
    TRY(scan_line_end(scanner, header->is_complex
                                   ? "a real and an imaginary part, as the banner says array"
                                   : "one real value, as the banner says array"));
    const bool is_stored = place->value != 0 || signbit(real_part(place->value)) ||
                           signbit(imaginary_part(place->value));
    return is_stored ? triplets_append(triplets, &scanner->lines, *place) : STRATA_OK;
}

strata_status scan_entries(Scanner *scanner, const Header *header, Triplets *triplets)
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
    return STRATA_OK;
}
