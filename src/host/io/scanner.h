/* The lines of a file, taken a word at a time. The thread's locale must be C. */
#ifndef STRATA_IO_SCANNER_H
#define STRATA_IO_SCANNER_H

#include "common/number.h"
#include "io/lines.h"

typedef struct {
    Lines lines;
    const char *rest; /* Of the current line; NULL after the last. */
} Scanner;

typedef struct {
    const char *text;
    const char *end;
} Word;

/* Moves to the next line that is neither blank nor a comment. */
strata_status scan_line(Scanner *scanner);

/* Whether the line has another word before its end or its comment. */
bool scanner_has_word(const Scanner *scanner);

/* Takes the line's next word, and gives its place among `names`, which end in NULL, or -1. */
int scan_name(Scanner *scanner, const char *const *names);

/* Moves to just after the banner's first word, or if `takes_table`, to data that has no banner. */
strata_status scan_to_banner(Scanner *scanner, bool takes_table, bool *has_banner);

/* Each takes the line's next word. `what` names it in messages. */
strata_status scan_whole(Scanner *scanner, const char *what, int64_t *whole);
strata_status scan_real(Scanner *scanner, const char *what, strata_type type, double *value);

/* scan_real for a word of the current line that the caller has found. */
strata_status parse_real(const Scanner *scanner, Word word, const char *what, strata_type type,
                         double *value);

/* The error for complex values in a real type. */
strata_status refuse_complex(const Lines *lines, strata_type type);

/* Takes one word, or two for a value that has both parts. */
static inline strata_status scan_value(Scanner *scanner, strata_type type, bool has_both_parts,
                                       Number *value)
{
    double real = 0;
    double imaginary = 0;
    TRY(scan_real(scanner, has_both_parts ? "real part" : "value", type, &real));
    if (has_both_parts) {
        TRY(scan_real(scanner, "imaginary part", type, &imaginary));
    }
    *value = make_number(real, imaginary);
    return STRATA_OK;
}

/* scan_name for a word that must be among them. `wanted` lists them for messages. */
strata_status scan_choice(Scanner *scanner, const char *what, const char *const *names,
                          const char *wanted, int *choice);

/* Fails if the line has more words. `expected` says what such a line holds. */
strata_status scan_line_end(Scanner *scanner, const char *expected);

#endif
