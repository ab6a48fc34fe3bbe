/* Numbers as text, by the C++ library's from_chars and to_chars: exact, quick, and the same in
 * every locale. Values of every type, or their parts, pass as doubles. */
#ifndef STRATA_IO_DECIMAL_H
#define STRATA_IO_DECIMAL_H

#include <strata/types.h>

enum {
    MAX_NUMBER_BYTES = 2048, /* Any double fits, written out in full. */
    DECIMAL_BYTES = 32,      /* Room for anything that is printed here. */
};

typedef enum { DECIMAL_OK, DECIMAL_MALFORMED, DECIMAL_TOO_LARGE, DECIMAL_TOO_LONG } DecimalResult;

/* Rounds the number that fills [text, end) to the nearest value. It takes what strtod does, and
 * Fortran's 1.0D+02 and 1.0-100. */
STRATA_LINKAGE DecimalResult decimal_parse(strata_type type, const char *text, const char *end,
                                           double *value);

/* Prints the fewest digits that read back as `value`. Both functions return the end of the text,
 * which they do not terminate. */
STRATA_LINKAGE char *decimal_print(strata_type type, double value, char *text);
STRATA_LINKAGE char *decimal_print_whole(uint64_t value, char *text);

#endif
