#include "io/header.h"

#include <inttypes.h>

/* Other programs' synonyms follow the standard words. */
const char *const market_formats[] = {"coordinate", "array", NULL};
const char *const market_fields[] = {"real",    "integer", "pattern", "double", "unsigned-integer",
                                     "complex", NULL};
const char *const market_symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian",
                                         NULL};
enum { FIELD_COMPLEX = 5 };

const char *market_form_fault(const Header *header)
{
    if (header->field == STRATA_FILE_PATTERN && header->format == STRATA_FILE_ARRAY) {
        return "a pattern cannot be an array";
    }
    if (header->field == STRATA_FILE_PATTERN && header->symmetry == STRATA_FILE_SKEW_SYMMETRIC) {
        return "a pattern cannot be skew-symmetric";
    }
    if (header->symmetry != STRATA_FILE_GENERAL && header->rows != header->cols) {
        return header->symmetry == STRATA_FILE_HERMITIAN
                   ? "a Hermitian matrix must be square"
                   : "a symmetric or skew-symmetric matrix must be square";
    }
    return NULL;
}

int64_t market_first_row(strata_file_symmetry symmetry, int64_t column)
{
    return symmetry == STRATA_FILE_GENERAL ? 0 : column + (symmetry == STRATA_FILE_SKEW_SYMMETRIC);
}

static strata_status check_form(const Scanner *scanner, const Header *header)
{
    const char *fault = market_form_fault(header);
    return fault == NULL ? STRATA_OK : FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT, "%s", fault);
}

strata_status scan_banner(Scanner *scanner, Header *header)
{
    static const char *const objects[] = {"matrix", "vector", NULL};
    int object = 0;
    int format = 0;
    int field = 0;
    int symmetry = 0;
    TRY(scan_choice(scanner, "banner's object", objects, "matrix or vector", &object));
    TRY(scan_choice(scanner, "banner's format", market_formats, "coordinate or array", &format));
    TRY(scan_choice(scanner, "banner's field", market_fields, "real, complex, integer or pattern",
                    &field));
    TRY(scan_choice(scanner, "banner's symmetry", market_symmetries,
                    "general, symmetric, skew-symmetric or hermitian", &symmetry));
    TRY(scan_line_end(scanner, "the banner alone"));
    if (symmetry == STRATA_FILE_HERMITIAN && field != FIELD_COMPLEX) {
        symmetry = STRATA_FILE_SYMMETRIC;
    }
    *header = (Header){
        .is_vector = object == 1,
        .format = (strata_file_format)format,
        .field = field > STRATA_FILE_PATTERN ? STRATA_FILE_REAL : (strata_file_field)field,
        .is_complex = field == FIELD_COMPLEX,
        .symmetry = (strata_file_symmetry)symmetry,
    };
    return check_form(scanner, header);
}

static strata_status check_limit(const Scanner *scanner, const char *what, int64_t count)
{
    if (count > INT32_MAX) {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_OVERFLOW,
                       "the %s %" PRId64 " is past the limit of %d", what, count, INT32_MAX);
    }
    return STRATA_OK;
}

static strata_status scan_count(Scanner *scanner, const char *what, int64_t *count)
{
    TRY(scan_whole(scanner, what, count));
    return check_limit(scanner, what, *count);
}

static strata_status scan_entry_count(Scanner *scanner, Header *header)
{
    if (header->format == STRATA_FILE_COORDINATE) {
        TRY(scan_count(scanner, "entry count", &header->entries));
        return scan_line_end(scanner, "the size and the entry count");
    }
    const int64_t longest = header->rows - market_first_row(header->symmetry, 0);
    header->entries = header->symmetry == STRATA_FILE_GENERAL ? header->rows * header->cols
                                                              : longest * (longest + 1) / 2;
    TRY(scan_line_end(scanner, "the array's size, with no entry count"));
    return check_limit(scanner, "array's element count", header->rows * header->cols);
}

static strata_status scan_to_size_line(Scanner *scanner, Header *header)
{
    for (;;) {
        TRY(lines_next(&scanner->lines, &scanner->rest));
        if (scanner->rest == NULL) {
            return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                           "the file ends before its size line");
        }
        if (scanner_has_word(scanner)) {
            return STRATA_OK;
        }
        amgx_scan_comment(scanner, &header->amgx);
    }
}

strata_status scan_sizes(Scanner *scanner, Header *header)
{
    TRY(scan_to_size_line(scanner, header));
    TRY(scan_count(scanner, "row count", &header->rows));
    header->cols = 1;
    if (!header->is_vector) {
        TRY(scan_count(scanner, "column count", &header->cols));
    }
    TRY(check_form(scanner, header));
    TRY(scan_entry_count(scanner, header));
    /* At most `rows` entries are diagonal, and each of the others has a mirror image. */
    const int64_t mirrored = 2 * header->entries - header->rows;
    if (header->symmetry != STRATA_FILE_GENERAL && mirrored > INT32_MAX) {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_OVERFLOW,
                       "both triangles hold %" PRId64 " entries or more, past the limit of %d",
                       mirrored, INT32_MAX);
    }
    return STRATA_OK;
}
