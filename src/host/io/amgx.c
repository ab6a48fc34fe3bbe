#include "io/amgx.h"

#include "common/scalar.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Other words, such as "sorted", change nothing for us. */
void amgx_scan_comment(Scanner *scanner, AmgxHeader *header)
{
    static const char *const marks[] = {"AMGX", "NVAMG", NULL};
    static const char *const words[] = {"rhs", "solution", "diagonal", "base0", NULL};
    bool *const flags[] = {&header->has_vector[AMGX_RHS], &header->has_vector[AMGX_GUESS],
                           &header->has_diagonal, &header->counts_from_0};
    scanner->rest += strspn(scanner->rest, " \t");
    if (strncmp(scanner->rest, "%%", 2) != 0) {
        return;
    }
    scanner->rest += 2;
    const int mark = scan_name(scanner, marks);
    header->written_by_amgx |= mark == 1;
    while (mark >= 0 && scanner_has_word(scanner)) {
        const int64_t number = strtol(scanner->rest, NULL, 10);
        const int word = scan_name(scanner, words);
        if (word >= 0) {
            *flags[word] = true;
        } else if (number > 0) {
            header->block_size = number;
        }
    }
}

/* The next value, on whatever line. The scanner's `rest` is NULL if there was none. */
static strata_status scan_next(Scanner *scanner, strata_type type, bool has_both_parts,
                               Number *value)
{
    if (scanner->rest != NULL && !scanner_has_word(scanner)) {
        TRY(scan_line(scanner));
    }
    return scanner->rest != NULL ? scan_value(scanner, type, has_both_parts, value) : STRATA_OK;
}

strata_status amgx_scan_diagonal(Scanner *scanner, const AmgxHeader *header, int64_t rows,
                                 bool has_both_parts, Triplets *entries)
{
    const int64_t size = header->block_size > 0 ? header->block_size : 1;
    if (rows % size != 0) {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                       "AmgX's block size %" PRId64 " does not divide the %" PRId64 " rows", size,
                       rows);
    }
    for (int64_t k = 0; k < rows * size; k++) {
        const int64_t row = k / size;
        Entry entry = {row + 1, row / size * size + k % size + 1, 0};
        TRY(scan_next(scanner, entries->type, has_both_parts, &entry.value));
        if (scanner->rest == NULL) {
            return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                           "the file ends after %" PRId64 " of the %" PRId64
                           " values of the diagonal that its AmgX line promises",
                           k, rows * size);
        }
        TRY(triplets_append(entries, &scanner->lines, entry));
    }
    return STRATA_OK;
}

static bool is_length(const Triplets *numbers, int64_t k, int64_t length)
{
    return k < numbers->count && load_real(numbers->type, numbers->values, k) ==
                                     rounded_real(numbers->type, (double)length);
}

/* Whether the numbers are exactly the vectors, with or without their lengths. */
static bool find_vectors(const AmgxHeader *header, const int64_t lengths[AMGX_VECTORS], int parts,
                         const Triplets *numbers, bool with_lengths, int64_t starts[AMGX_VECTORS])
{
    int64_t next = 0;
    for (int v = 0; v < AMGX_VECTORS; v++) {
        starts[v] = -1;
        if (!header->has_vector[v]) {
            continue;
        }
        /* AmgX's own file, cut short, must not pass for one without lengths. */
        const bool has_length = is_length(numbers, next, lengths[v]);
        if (with_lengths ? !has_length : has_length && header->written_by_amgx) {
            return false;
        }
        starts[v] = next + with_lengths;
        next = starts[v] + parts * lengths[v];
    }
    return next == numbers->count;
}

strata_status amgx_scan_vectors(Scanner *scanner, const AmgxHeader *header,
                                const int64_t lengths[AMGX_VECTORS], int parts, Triplets *numbers,
                                int64_t starts[AMGX_VECTORS])
{
    int64_t values = 0;
    for (int v = 0; v < AMGX_VECTORS; v++) {
        values += header->has_vector[v] ? lengths[v] : 0;
    }
    while (numbers->count <= parts * values + AMGX_VECTORS) {
        Entry entry = {0};
        TRY(scan_next(scanner, numbers->type, false, &entry.value));
        if (scanner->rest == NULL) {
            break;
        }
        TRY(triplets_append(numbers, &scanner->lines, entry));
    }
    if (find_vectors(header, lengths, parts, numbers, true, starts) ||
        find_vectors(header, lengths, parts, numbers, false, starts)) {
        return STRATA_OK;
    }
    return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                   "the AmgX line promises vectors of %" PRId64
                   " %svalues in all, each vector after its length or not, but %s%" PRId64
                   " numbers follow the entries",
                   values, parts > 1 ? "complex " : "", scanner->rest != NULL ? "at least " : "",
                   numbers->count);
}
