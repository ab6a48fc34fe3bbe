/* Submatrices, for callers whose row and column maps are already on the device. */
#ifndef STRATA_ALGEBRA_REARRANGE_H
#define STRATA_ALGEBRA_REARRANGE_H

#include "common/contract/algebra_ops.h"
#include "matrix/matrix.h"

/* strata_matrix_refresh updates it. */
strata_status matrix_select(const strata_matrix *a, Selection selection, strata_matrix **c);

#endif
