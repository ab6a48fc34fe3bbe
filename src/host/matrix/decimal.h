/* Exact conversion between decimal text and binary values, several times faster than the C
 * library's. Both ways multiply by a power of ten that is known to 113 bits. */
#ifndef STRATA_MATRIX_DECIMAL_H
#define STRATA_MATRIX_DECIMAL_H

#include <stdbool.h>
#include <strata/types.h>

enum {
    MAX_DECIMAL_POWER = 345,
    MAX_NUMBER_BYTES = 2048, /* Any double fits, written out in full. */
    DECIMAL_BYTES = 32,      /* Room for anything that is printed here. */
};

__extension__ typedef unsigned __int128 Wide;

/* significand * 2^(exponent - 127), with the significand's top bit set. */
typedef struct {
    Wide significand;
    int exponent;
} PowerOfTen;

/* Values of either type pass as doubles, which hold any float exactly. */
typedef struct {
    PowerOfTen powers[2 * MAX_DECIMAL_POWER + 1];
} Decimal;

typedef enum { DECIMAL_OK, DECIMAL_MALFORMED, DECIMAL_TOO_LARGE, DECIMAL_TOO_LONG } DecimalResult;

void decimal_init(Decimal *decimal);

/* Rounds the number that fills [text, end) to the nearest value. It takes what strtod does, and
 * Fortran's 1.0D+02 and 1.0-100. Hard cases go to strtod, so the thread's locale must be C, and
 * `*end` must be readable and no digit. */
DecimalResult decimal_parse(const Decimal *decimal, strata_type type, const char *text,
                            const char *end, double *value);

/* Prints 15 to 17 digits (6 to 9 in f32), the fewest that read back as `value`, without trailing
 * zeros. Both functions return the end of the text, which they do not terminate. */
char *decimal_print(const Decimal *decimal, strata_type type, double value, char *text);
char *decimal_print_whole(uint64_t value, char *text);

#endif
