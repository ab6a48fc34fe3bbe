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
    strata_file_symmetry symmetry;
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

/* Reads the banner and the size line. */
strata_status scan_header(Scanner *scanner, Header *header);

#endif
