#include "io/table.h"

#include <inttypes.h>
#include <string.h>

#define BLANKS " \t\f\v"

static const char comma_advice[] = "; if the commas are decimal marks, write points instead";

typedef struct {
    int64_t values;
    int64_t commas; /* Between the values. */
} Row;

static bool ends_row(char c)
{
    return c == '\0' || c == '#' || c == '%';
}

/* An i or a j, after the last character of some number. */
static bool ends_in_unit(Word word)
{
    return word.end - word.text > 1 && strchr("ijIJ", word.end[-1]) != NULL &&
           strchr("0123456789.fFnN", word.end[-2]) != NULL;
}

/* The sign that starts the imaginary part of 1e-3-2e+5, or else the start of the word. */
static const char *imaginary_start(Word word)
{
    for (const char *sign = word.end - 1; sign > word.text; sign--) {
        if ((*sign == '+' || *sign == '-') && strchr("eEdDpP", sign[-1]) == NULL) {
            return sign;
        }
    }
    return word.text;
}

/* NumPy writes a complex value as (1+2j), and MATLAB as 1+2i. */
static strata_status parse_value(const Scanner *scanner, Word word, strata_type type, Number *value)
{
    const int brackets = word.end > word.text && word.text[0] == '(' && word.end[-1] == ')';
    const Word inner = {word.text + brackets, word.end - brackets};
    const bool has_unit = ends_in_unit(inner);
    /* In a spreadsheet (3) is a negative number, so it stays whole, and is refused. */
    word = has_unit ? inner : word;
    const char *split = has_unit ? imaginary_start(word) : word.end;
    double real = 0;
    double imaginary = 0;
    if (!has_unit || split > word.text) {
        TRY(parse_real(scanner, (Word){word.text, split}, has_unit ? "real part" : "value", type,
                       &real));
    }
    if (has_unit) {
        TRY(parse_real(scanner, (Word){split, word.end - 1}, "imaginary part", type, &imaginary));
    }
    *value = make_number(real, imaginary);
    return imaginary == 0 || is_complex(type) ? STRATA_OK : refuse_complex(&scanner->lines, type);
}

static strata_status scan_row(Scanner *scanner, int64_t number, int64_t most_values, Row *row,
                              Triplets *triplets)
{
    const char *next = scanner->rest + strspn(scanner->rest, BLANKS);
    if (ends_row(next[strspn(next, BLANKS ",;")])) {
        return STRATA_OK;
    }
    /* Beside semicolons, a comma is a decimal mark. */
    const char *ends = next[strcspn(next, ";#%")] == ';' ? ";#%" BLANKS : ",#%" BLANKS;
    while (!ends_row(*next)) {
        const Word word = {next, next + strcspn(next, ends)};
        Entry entry = {number, ++row->values, 0};
        TRY(parse_value(scanner, word, triplets->type, &entry.value));
        if (triplets->count == most_values) {
            return FAIL_IN(&scanner->lines, STRATA_ERROR_ARGUMENT,
                           "the file goes on past the limit of %" PRId64 " values", most_values);
        }
        TRY(triplets_append(triplets, &scanner->lines, entry));
        next = word.end + strspn(word.end, BLANKS);
        if (*next == ends[0]) {
            next += 1 + strspn(next + 1, BLANKS);
            row->commas += ends[0] == ',' && !ends_row(*next);
        }
    }
    return STRATA_OK;
}

static strata_status check_row(const Scanner *scanner, Row row, Row first)
{
    if (row.commas > 0 && row.commas < row.values - 1) {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                       "some values have a comma between them, and some only blanks%s",
                       comma_advice);
    }
    if (row.values != first.values) {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                       "this row's length is %" PRId64 ", but the first row's is %" PRId64 "%s",
                       row.values, first.values,
                       row.commas + first.commas > 0
                           ? comma_advice
                           : "; a file with a size line needs its %%MatrixMarket banner");
    }
    return STRATA_OK;
}

/* As 1,5 could. */
static bool could_be_one_number(const char *line, Row row)
{
    const char *comma = line + strcspn(line, ",.");
    return row.values == 2 && *comma == ',' && comma[1] >= '0' && comma[1] <= '9' &&
           comma[strcspn(comma, ".#%")] != '.';
}

strata_status scan_table(Scanner *scanner, int64_t most_values, Header *header, Triplets *triplets)
{
    *header = (Header){.format = STRATA_FILE_ARRAY};
    Row first = {0};
    bool is_ambiguous = true;
    while (scanner->rest != NULL) {
        Row row = {0};
        TRY(scan_row(scanner, header->rows + 1, most_values, &row, triplets));
        if (row.values > 0) {
            first = header->rows++ == 0 ? row : first;
            TRY(check_row(scanner, row, first));
            is_ambiguous = is_ambiguous && could_be_one_number(scanner->rest, row);
        }
        TRY(lines_next(&scanner->lines, &scanner->rest));
    }
    header->cols = first.values;
    if (is_ambiguous && header->rows > 0) {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                       "each row could be two values, or one with a decimal comma; put a blank "
                       "between two values, and write a decimal point");
    }
    return STRATA_OK;
}
