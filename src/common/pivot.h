/* What happens to a diagonal entry on its way to being a pivot. */
#ifndef STRATA_COMMON_PIVOT_H
#define STRATA_COMMON_PIVOT_H

#include "common/number.h"

typedef struct {
    Number shift;
    double relative_shift;
    double threshold;
    double relative_threshold; /* As a share of the row's largest magnitude. */
    const double *row_maxima;  /* NULL if that share is 0. */
    bool replaces_pivots;      /* Whether either threshold is above 0. */
    bool must_be_positive;
} PivotRule;

/* The outcome of a numeric phase, in device memory. With every byte PIVOT_LOG_CLEAR it records no
 * failure and no replacement, so one fill resets it. */
typedef struct {
    uint32_t first_failed_row;
    int32_t replaced_less_one;
} PivotLog;

enum { PIVOT_LOG_CLEAR = 0xFF };

HOST_DEVICE bool pivot_log_failed(PivotLog log)
{
    return log.first_failed_row != UINT32_MAX;
}

HOST_DEVICE void log_failure(PivotLog *log, int32_t row)
{
#ifdef __CUDA_ARCH__
    atomicMin(&log->first_failed_row, (uint32_t)row);
#else
    const uint32_t first = log->first_failed_row;
    log->first_failed_row = (uint32_t)row < first ? (uint32_t)row : first;
#endif
}

HOST_DEVICE void log_replacement(PivotLog *log)
{
#ifdef __CUDA_ARCH__
    atomicAdd(&log->replaced_less_one, 1);
#else
    log->replaced_less_one++;
#endif
}

HOST_DEVICE Number shifted_diagonal(PivotRule rule, Number diagonal)
{
    return diagonal +
           (rule.relative_shift != 0 ? rule.relative_shift * diagonal : make_number(0, 0)) +
           rule.shift;
}

/* A Hermitian matrix's pivots are real. */
HOST_DEVICE Number natural_pivot(PivotRule rule, Number pivot)
{
    return rule.must_be_positive ? make_number(real_part(pivot), 0) : pivot;
}

HOST_DEVICE double pivot_threshold(PivotRule rule, int32_t row)
{
    return rule.row_maxima != NULL
               ? fmax(rule.threshold, rule.relative_threshold * rule.row_maxima[row])
               : rule.threshold;
}

HOST_DEVICE bool pivot_needs_replacing(PivotRule rule, strata_type type, double threshold,
                                       Number pivot)
{
    return rule.replaces_pivots &&
           (rule.must_be_positive ? real_part(pivot) : magnitude(type, pivot)) < threshold;
}

HOST_DEVICE Number pivot_replacement(PivotRule rule, strata_type type, double threshold,
                                     Number pivot)
{
    return rule.must_be_positive ? make_number(threshold, 0) : threshold * phase(type, pivot);
}

/* `inverse` is computed in the pivot's own type: one too small to invert there is as bad as zero.
 */
HOST_DEVICE bool pivot_is_bad(PivotRule rule, strata_type type, Number pivot, Number inverse)
{
    return !is_finite(type, pivot) || !is_finite(type, inverse) ||
           (rule.must_be_positive && real_part(pivot) < 0);
}

/* For a sweep, through which NaN and Inf propagate. */
HOST_DEVICE bool diagonal_is_singular(strata_type type, Number diagonal, Number inverse)
{
    return is_finite(type, diagonal) && !is_finite(type, inverse);
}

#endif
