/* The two fields of a matrix, as they were stated or as its diagonal shows them. */
#ifndef STRATA_MATRIX_FIELDS_H
#define STRATA_MATRIX_FIELDS_H

#include "matrix/matrix.h"

/* A copy in the arena. Where none are stated and the diagonal shows no saddle point, this is
 * STRATA_ERROR_UNSUPPORTED. */
strata_status matrix_fields(Arena *arena, const strata_matrix *matrix, Fields *fields);

/* Turns an index within a field into that row's number in A. It waits for the device. */
strata_status row_of_place(strata_context *context, Fields fields, int32_t field, int64_t *place);

#endif
