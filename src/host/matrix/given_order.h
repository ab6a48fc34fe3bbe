/* The order of elimination that the user has stated on a matrix. */
#ifndef STRATA_MATRIX_GIVEN_ORDER_H
#define STRATA_MATRIX_GIVEN_ORDER_H

#include "matrix/matrix.h"

/* Copies it to the host, for precond.ordering=given. It is an error if there is none. */
strata_status given_order_fetch(const strata_matrix *matrix, int32_t *order);

#endif
