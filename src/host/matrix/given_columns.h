/* The columns of a fact, from the caller's array to Numbers on the host. */
#ifndef STRATA_MATRIX_GIVEN_COLUMNS_H
#define STRATA_MATRIX_GIVEN_COLUMNS_H

#include "matrix/matrix.h"

typedef struct {
    const char *name;
    strata_memory memory;
    strata_layout layout;
    int64_t rows;
    int64_t columns;
    const void *values;
} GivenColumns;

/* Checks that they are vectors of the matrix's length, and not too many. */
strata_status check_given_vectors(const strata_matrix *matrix, GivenColumns given);

/* Row by row. It fails at a value that is not finite. The counts must be valid. */
strata_status read_given_columns(Arena *scratch, const strata_matrix *matrix, GivenColumns given,
                                 Number **table);

/* Replaces *array, in the matrix's arena, by a device copy of `host`, or by NULL if `bytes` is
 * 0. */
strata_status replace_fact(strata_matrix *matrix, const void *host, size_t bytes,
                           const void **array);

#endif
