/* What a pass over a matrix's values finds, and the tests that it makes. */
#ifndef STRATA_PORTABLE_SURVEY_H
#define STRATA_PORTABLE_SURVEY_H

#include "portable/views.h"

/* Sums over the rows. They are integers, so that their order does not matter. */
typedef struct {
    unsigned long long positive; /* By their diagonal. */
    unsigned long long negative;
    unsigned long long dominant; /* Their diagonal outweighs the rest, or all but. */
    unsigned long long margins;  /* By how much, as shares of the diagonal in MARGIN_UNITs. */
    unsigned long long chained;  /* They store the entry just left of the diagonal. */
    unsigned long long squared_lengths;
} RowCounts;

#define MARGIN_UNIT 0x1p-30
/* Files keep few digits, so a row that sums to zero may come back short of dominance by this. */
#define DOMINANCE_SLACK 1e-4

typedef struct ValueSurvey {
    int32_t asymmetric;     /* Whether some a(i,j) differs from a(j,i). Only for square matrices. */
    int32_t far_asymmetric; /* Whether it does by more than rounding in assembly would explain. */
    int32_t non_finite;
    RowCounts rows;
} ValueSurvey;

/* What adding up a few dozen contributions in another order can change. */
#define SURVEY_ROUNDING_UNITS 64.0

/* Entries are judged against the diagonals of their row and column, as they may have cancelled. */
HOST_DEVICE bool differ_beyond_rounding(strata_type type, double value, double mirror,
                                        double row_diagonal, double column_diagonal)
{
    const double scale = fmax(fabs(value), sqrt(fabs(row_diagonal)) * sqrt(fabs(column_diagonal)));
    return !(fabs(value - mirror) <= SURVEY_ROUNDING_UNITS * rounding_unit(type) * scale);
}

/* `magnitudes` is the sum of the row's, the diagonal's among them. */
HOST_DEVICE void count_row(RowCounts *counts, Csr csr, int32_t row, int32_t split, double diagonal,
                           double magnitudes)
{
    const double margin = 2 - magnitudes / fabs(diagonal);
    const unsigned long long length = (unsigned long long)row_length(csr, row);
    counts->positive += diagonal > 0;
    counts->negative += diagonal < 0;
    counts->dominant += margin >= -DOMINANCE_SLACK;
    counts->margins += margin > 0 ? (unsigned long long)(margin / MARGIN_UNIT) : 0;
    counts->chained += split > csr.offsets[row] && csr.columns[split - 1] == row - 1;
    counts->squared_lengths += length * length;
}

#endif
