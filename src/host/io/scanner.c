#include "io/scanner.h"

#include "common/scalar.h"
#include "io/decimal.h"
#include "io/quote.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_WHOLE_DIGITS = 18 };

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\f' || c == '\v';
}

static const char *skip_blanks(const char *text)
{
    while (is_blank(*text)) {
        text++;
    }
    return text;
}

static bool ends_word(char c)
{
    return (unsigned char)c <= '%' && (c == '\0' || c == '%' || is_blank(c));
}

/* Empty at the end of the line, and at a comment. */
static Word next_word(Scanner *scanner)
{
    const char *text = skip_blanks(scanner->rest);
    const char *end = text;
    while (!ends_word(*end)) {
        end++;
    }
    scanner->rest = end;
    return (Word){text, end};
}

static size_t length_of(Word word)
{
    return (size_t)(word.end - word.text);
}

static bool word_is(Word word, const char *name)
{
    return strlen(name) == length_of(word) && strncasecmp(word.text, name, length_of(word)) == 0;
}

static Quoted quote(Word word)
{
    return quote_text(word.text, word.end);
}

/* The end of a message about a word that a spreadsheet or a word processor may have spoiled. */
static const char *advice_on(Word word)
{
    for (const char *next = word.text; next < word.end; next++) {
        if (*next == ',') {
            return "; use no commas: blanks separate numbers, and the decimal mark is a point";
        }
        if (*next == ';' || *next == '"') {
            return "; use no semicolons or quotes: blanks separate numbers";
        }
    }
    return ascii_advice(word.text, word.end);
}

static strata_status bad_word(const Scanner *scanner, Word word, const char *what,
                              const char *wanted)
{
    if (length_of(word) == 0) {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT, "the %s is missing; it must be %s",
                       what, wanted);
    }
    return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT, "the %s \"%s\" is not %s%s", what,
                   quote(word).text, wanted, advice_on(word));
}

static strata_status too_long(const Scanner *scanner, Word word, const char *what)
{
    return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                   "the %s \"%s\" is past the limit of %d characters", what, quote(word).text,
                   MAX_NUMBER_BYTES);
}

bool scanner_has_word(const Scanner *scanner)
{
    return !ends_word(*skip_blanks(scanner->rest));
}

strata_status scan_line(Scanner *scanner)
{
    do {
        TRY(lines_next(&scanner->lines, &scanner->rest));
    } while (scanner->rest != NULL && !scanner_has_word(scanner));
    return STRATA_OK;
}

/* Programs that write a table of floating-point numbers spell 3 as 3.0 or 3.000e+00. */
static strata_status scan_spelled_whole(Scanner *scanner, const char *what, int64_t *whole)
{
    const Word word = next_word(scanner);
    double value = 0;
    const DecimalResult result = decimal_parse(STRATA_F64, word.text, word.end, &value);
    if (result == DECIMAL_TOO_LONG) {
        return too_long(scanner, word, what);
    }
    if (result != DECIMAL_OK || value != floor(value) || value < 0) {
        return bad_word(scanner, word, what, "a whole number, 0 or more");
    }
    if (value >= 0x1p62) {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_OVERFLOW, "the %s %s is past the limit of %d",
                       what, quote(word).text, INT32_MAX);
    }
    *whole = (int64_t)value;
    return STRATA_OK;
}

strata_status scan_whole(Scanner *scanner, const char *what, int64_t *whole)
{
    const char *text = skip_blanks(scanner->rest);
    int64_t value = 0;
    int length = 0;
    for (; text[length] >= '0' && text[length] <= '9' && length < MAX_WHOLE_DIGITS; length++) {
        value = value * 10 + (text[length] - '0');
    }
    if (length == 0 || !ends_word(text[length])) {
        return scan_spelled_whole(scanner, what, whole);
    }
    scanner->rest = text + length;
    *whole = value;
    return STRATA_OK;
}

strata_status parse_real(const Scanner *scanner, Word word, const char *what, strata_type type,
                         double *value)
{
    const DecimalResult result = decimal_parse(type, word.text, word.end, value);
    if (result == DECIMAL_OK && *word.end == '%') {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                       "the %s %s%% could be a percentage; write it as a plain number, or put a "
                       "blank before a comment",
                       what, quote(word).text);
    }
    if (result == DECIMAL_TOO_LONG) {
        return too_long(scanner, word, what);
    }
    if (result == DECIMAL_TOO_LARGE) {
        const char *remedy = is_complex(type) ? "; use c128" : "; use f64";
        return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT, "the %s %s is too large for %s%s",
                       what, quote(word).text, scalar_traits(type).name,
                       is_single_precision(type) ? remedy : "");
    }
    return result == DECIMAL_OK ? STRATA_OK : bad_word(scanner, word, what, "a number");
}

strata_status scan_real(Scanner *scanner, const char *what, strata_type type, double *value)
{
    return parse_real(scanner, next_word(scanner), what, type, value);
}

strata_status refuse_complex(const Lines *lines, strata_type type)
{
    return FAIL_IN(lines, STRATA_ERROR_UNSUPPORTED,
                   "the file is complex, and %s would drop its imaginary parts; use the type %s",
                   scalar_traits(type).name, is_single_precision(type) ? "c64" : "c128");
}

strata_status scan_line_end(Scanner *scanner, const char *expected)
{
    const Word word = next_word(scanner);
    if (length_of(word) > 0) {
        return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                       "\"%s\" is one word too many; this line should hold %s%s", quote(word).text,
                       expected, advice_on(word));
    }
    return STRATA_OK;
}

static strata_status refuse_banner(const Scanner *scanner, Word word, const char *advice)
{
    return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                   "found \"%s\" in place of a banner such as \"%%%%MatrixMarket matrix "
                   "coordinate real general\"%s",
                   quote(word).text, advice);
}

/* Blank lines and comments may come before the banner, and it may have lost one of its two %. */
strata_status scan_to_banner(Scanner *scanner, bool takes_table, bool *has_banner)
{
    for (;;) {
        TRY(lines_next(&scanner->lines, &scanner->rest));
        if (scanner->rest == NULL) {
            return FAIL_IN(&scanner->lines, STRATA_ERROR_FORMAT,
                           "the file is empty, or has no %%%%MatrixMarket banner");
        }
        const char *line = skip_blanks(scanner->rest);
        const bool is_data = !ends_word(*line) && *line != '#';
        scanner->rest += strspn(scanner->rest, "% \t");
        const Word word = next_word(scanner);
        *has_banner = word_is(word, "MatrixMarket");
        if (*has_banner) {
            return STRATA_OK;
        }
        /* A banner with commas or no-break spaces for blanks must not pass as a comment. */
        if (strncmp(word.text, "MatrixMarket", strlen("MatrixMarket")) == 0) {
            return refuse_banner(scanner, word, advice_on(word));
        }
        if (is_data) {
            scanner->rest = line;
            return takes_table ? STRATA_OK
                               : refuse_banner(
                                     scanner, word,
                                     "; above lines of a row, a column and a value put that banner "
                                     "and \"ROWS COLUMNS ENTRIES\", and convert Harwell-Boeing and "
                                     "other formats first");
        }
    }
}

int scan_name(Scanner *scanner, const char *const *names)
{
    const Word word = next_word(scanner);
    for (int k = 0; names[k] != NULL; k++) {
        if (word_is(word, names[k])) {
            return k;
        }
    }
    return -1;
}

strata_status scan_choice(Scanner *scanner, const char *what, const char *const *names,
                          const char *wanted, int *choice)
{
    const char *text = skip_blanks(scanner->rest);
    *choice = scan_name(scanner, names);
    return *choice >= 0 ? STRATA_OK : bad_word(scanner, (Word){text, scanner->rest}, what, wanted);
}
