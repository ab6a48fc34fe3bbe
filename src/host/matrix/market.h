/* The parts of the Matrix Market reader and writer. */
#ifndef STRATA_MATRIX_MARKET_H
#define STRATA_MATRIX_MARKET_H

#include "matrix/decimal.h"
#include "matrix/lines.h"

#include <strata/file.h>

/* What a file's banner and size line say. */
typedef struct {
    bool is_vector; /* Its size line and its entries leave the column out. */
    strata_file_format format;
    strata_file_field field;
    strata_file_symmetry symmetry;
    int64_t rows;
    int64_t cols;
    int64_t entries; /* How many lines of data follow. */
} Header;

/* The banner's words, by strata_file_format, strata_file_field and strata_file_symmetry. */
extern const char *const market_formats[];
extern const char *const market_fields[];
extern const char *const market_symmetries[];

/* Why Matrix Market has no such form, or NULL if it has. */
const char *market_form_fault(const Header *header);

/* The first row, from 0, that a file may list in a column. */
int64_t market_first_row(strata_file_symmetry symmetry, int64_t column);

/* A file's lines of data, taken a word at a time. The thread's locale must be C. */
typedef struct {
    Lines lines;
    Decimal decimal;
    const char *rest; /* Of the current line; NULL after the last. */
} Scanner;

/* Moves to the next line that is neither blank nor a comment. */
strata_status scan_line(Scanner *scanner);

/* Moves to just after the banner's first word. */
strata_status scan_to_banner(Scanner *scanner);

/* Each takes the line's next word. `what` names it in messages. */
strata_status scan_whole(Scanner *scanner, const char *what, int64_t *whole);
strata_status scan_value(Scanner *scanner, strata_type type, double *value);

/* Finds the next word among `names`, which end in NULL. `wanted` lists them for messages. */
strata_status scan_choice(Scanner *scanner, const char *what, const char *const *names,
                          const char *wanted, int *choice);

/* Fails if the line has more words. `expected` says what such a line holds. */
strata_status scan_line_end(Scanner *scanner, const char *expected);

/* Reads the banner and the size line. */
strata_status scan_header(Scanner *scanner, Header *header);

/* Entries on the host, counting from 1. The arrays grow as entries arrive. */
typedef struct {
    strata_type type;
    int64_t count;
    int64_t capacity;
    int32_t *rows;
    int32_t *columns;
    void *values;
    int64_t *lines; /* Where each came from; only while one triangle is being read. */
} Triplets;

/* Reads everything after the header, and expands its symmetry. */
strata_status scan_entries(Scanner *scanner, const Header *header, Triplets *triplets);

void triplets_free(Triplets *triplets);

#endif
