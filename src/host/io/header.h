/* A Matrix Market file's banner and size line, and the forms that they may name (Boisvert, Pozo and
 * Remington 1996). */
#ifndef STRATA_IO_HEADER_H
#define STRATA_IO_HEADER_H

#include "io/amgx.h"

#include <strata/file.h>

typedef struct {
    bool is_vector; /* Its size line and its entries leave the column out. */
    strata_file_format format;
    strata_file_field field;
    bool is_complex;               /* Its field is then STRATA_FILE_REAL. */
    strata_file_symmetry symmetry; /* Hermitian only if it is complex. */
    int64_t rows;
    int64_t cols;
    int64_t entries; /* How many lines of data follow. */
    AmgxHeader amgx;
} Header;

/* The banner's words, by strata_file_format, strata_file_field and strata_file_symmetry. */
extern const char *const market_formats[];
extern const char *const market_fields[];
extern const char *const market_symmetries[];

/* Why Matrix Market has no such form, or NULL if it has. */
const char *market_form_fault(const Header *header);

/* The first row, from 0, that a file may list in a column. */
int64_t market_first_row(strata_file_symmetry symmetry, int64_t column);

/* The value at (j, i) that an entry at (i, j) stands for. No zero turns into -0. */
static inline Number market_mirror(strata_file_symmetry symmetry, Number value)
{
    const double real = real_part(value);
    const double imaginary = imaginary_part(value);
    return make_number(symmetry == STRATA_FILE_SKEW_SYMMETRIC ? 0 - real : real,
                       symmetry == STRATA_FILE_SYMMETRIC ? imaginary : 0 - imaginary);
}

/* Whether a file would hold the same for both: a NaN matches a NaN. */
static inline bool market_values_agree(Number a, Number b)
{
    return (real_part(a) == real_part(b) || (isnan(real_part(a)) && isnan(real_part(b)))) &&
           (imaginary_part(a) == imaginary_part(b) ||
            (isnan(imaginary_part(a)) && isnan(imaginary_part(b))));
}

/* Reads what follows the banner's first word. */
strata_status scan_banner(Scanner *scanner, Header *header);

/* Reads on from the banner to the end of the size line. */
strata_status scan_sizes(Scanner *scanner, Header *header);

#endif
