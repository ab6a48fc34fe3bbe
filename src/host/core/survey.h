/* What a pass over a matrix's values finds, and the tests that it makes. */
#ifndef STRATA_CORE_SURVEY_H
#define STRATA_CORE_SURVEY_H

#include "core/portable.h"

#include <float.h>
#include <strata/types.h>

typedef struct ValueSurvey {
    int32_t asymmetric;     /* Whether some a(i,j) differs from a(j,i). Only for square matrices. */
    int32_t far_asymmetric; /* Whether it does by more than rounding in assembly would explain. */
    int32_t non_finite;
    int32_t positive_diagonals;
    int32_t negative_diagonals;
    int32_t dominant_rows; /* Their diagonal is not zero, and outweighs the rest, up to rounding. */
    int32_t chained_rows;  /* They store the entry just left of the diagonal. */
} ValueSurvey;

enum { SURVEY_ROUNDING_UNITS = 64 };

HOST_DEVICE double rounding_unit(strata_type type)
{
    return type == STRATA_F64 ? DBL_EPSILON : FLT_EPSILON;
}

/* Entries are judged against the diagonals of their row and column, as they may have cancelled. */
HOST_DEVICE bool differ_beyond_rounding(strata_type type, double value, double mirror,
                                        double row_diagonal, double column_diagonal)
{
    const double scale = fmax(fabs(value), sqrt(fabs(row_diagonal)) * sqrt(fabs(column_diagonal)));
    return !(fabs(value - mirror) <= SURVEY_ROUNDING_UNITS * rounding_unit(type) * scale);
}

/* `magnitudes` is the sum of the row's, the diagonal's among them. */
HOST_DEVICE bool row_is_dominant(strata_type type, double diagonal, double magnitudes)
{
    return diagonal != 0 &&
           magnitudes <= fabs(diagonal) * (2 + SURVEY_ROUNDING_UNITS * rounding_unit(type));
}

#endif
