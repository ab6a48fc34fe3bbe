/* The blocks of a matrix by its two fields, [F G; B C], as matrices of their own. */
#ifndef STRATA_PRECOND_FIELD_BLOCKS_H
#define STRATA_PRECOND_FIELD_BLOCKS_H

#include "matrix/matrix.h"

typedef struct {
    const strata_matrix *a;
    Fields fields;
    const int32_t *places[FIELDS]; /* Each row's in the field, or -1. */
} FieldSplit;

/* The fields go in `arena`, and the rest in `scratch`. */
strata_status field_split_create(Arena *arena, Arena *scratch, const strata_matrix *a,
                                 FieldSplit *split);

/* The rows of one field, and the columns of one. F inherits A's near-null vectors.
 * strata_matrix_refresh updates it. The caller destroys it, even after a failure. */
strata_status field_block(const FieldSplit *split, int32_t row_field, int32_t column_field,
                          strata_matrix **block);

/* Fields that were inferred from the diagonal are accepted only if C is zero. Otherwise this is
 * STRATA_ERROR_UNSUPPORTED. */
strata_status require_saddle_point(Arena *scratch, const strata_matrix *c);

#endif
