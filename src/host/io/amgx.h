/* AmgX's extension of Matrix Market. A comment such as "%%AMGX rhs solution" or "%%NVAMG 3 3 rhs"
 * says what follows the entries: the diagonal blocks, the right side and a first guess. */
#ifndef STRATA_IO_AMGX_H
#define STRATA_IO_AMGX_H

#include "io/scanner.h"
#include "io/triplets.h"

enum { AMGX_RHS, AMGX_GUESS, AMGX_VECTORS };

/* All zeros is a plain file. */
typedef struct {
    int64_t block_size;
    bool counts_from_0;
    bool has_diagonal;
    bool has_vector[AMGX_VECTORS];
    bool written_by_amgx; /* It puts each vector's length before it. People may leave that out. */
} AmgxHeader;

/* Takes note of the current line, a comment, if it is AmgX's. */
void amgx_scan_comment(Scanner *scanner, AmgxHeader *header);

/* Appends the diagonal blocks of a matrix with so many rows. */
strata_status amgx_scan_diagonal(Scanner *scanner, const AmgxHeader *header, int64_t rows,
                                 bool has_both_parts, Triplets *entries);

/* Reads the rest of the file into `numbers`, whose type is real. starts[v] is where vector v, which
 * has lengths[v] values of `parts` numbers each, is among them, or -1. */
strata_status amgx_scan_vectors(Scanner *scanner, const AmgxHeader *header,
                                const int64_t lengths[AMGX_VECTORS], int parts, Triplets *numbers,
                                int64_t starts[AMGX_VECTORS]);

#endif
