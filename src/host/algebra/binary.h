/* Sparse products with a limit on their size, for the library's own use. */
#ifndef STRATA_ALGEBRA_BINARY_H
#define STRATA_ALGEBRA_BINARY_H

#include "matrix/matrix.h"

/* C = A B, or STRATA_ERROR_OVERFLOW if that has over `most_entries`. */
strata_status matrix_multiply_within(const strata_matrix *a, const strata_matrix *b,
                                     int64_t most_entries, strata_matrix **c);

#endif
