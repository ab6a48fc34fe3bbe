/* What a pass over a matrix's values finds, for the code that chooses methods by it. */
#ifndef STRATA_MATRIX_INSPECT_H
#define STRATA_MATRIX_INSPECT_H

#include "common/statistics.h"
#include "matrix/matrix.h"

/* Copies `known` or, if that is NULL, measures the matrix and waits for the result. */
strata_status matrix_statistics(const strata_matrix *matrix, const ValueStatistics *known,
                                ValueStatistics *statistics);

/* Neither Hermitian nor complex symmetric, even to within rounding. */
static inline bool lacks_symmetry(const ValueStatistics *statistics)
{
    return statistics->non_hermitian_past_rounding && statistics->asymmetric_past_rounding;
}

/* The Frobenius norm. It waits for the device. */
strata_status matrix_norm(Arena *scratch, const strata_matrix *matrix, double *norm);

#endif
