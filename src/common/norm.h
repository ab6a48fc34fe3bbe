/* A 2-norm that neither overflows nor underflows, in one pass and from sums alone: squares go to
 * one of three accumulators by magnitude, the outer two scaled (Blue, 1978). */
#ifndef STRATA_COMMON_NORM_H
#define STRATA_COMMON_NORM_H

#include "common/number.h"

enum { NORM_SMALL, NORM_MEDIUM, NORM_LARGE, NORM_SUMS };

/* 2^31 squares of medium values stay finite and normal; the scale brings the rest into that range.
 */
#define NORM_MEDIUM_LIMIT 0x1p480
#define NORM_SCALE 0x1p600

HOST_DEVICE void norm_add(double sums[NORM_SUMS], double value)
{
    const double size = fabs(value);
    if (size > NORM_MEDIUM_LIMIT) {
        sums[NORM_LARGE] += (value / NORM_SCALE) * (value / NORM_SCALE);
    } else if (size < 1 / NORM_MEDIUM_LIMIT) {
        sums[NORM_SMALL] += (value * NORM_SCALE) * (value * NORM_SCALE);
    } else {
        sums[NORM_MEDIUM] += value * value;
    }
}

HOST_DEVICE void norm_add_parts(double sums[NORM_SUMS], strata_type type, Number value)
{
    norm_add(sums, real_part(value));
    if (is_complex(type)) {
        norm_add(sums, imaginary_part(value));
    }
}

HOST_DEVICE double norm_from_sums(const double sums[NORM_SUMS])
{
    const double medium = sqrt(sums[NORM_MEDIUM]);
    if (isnan(medium)) {
        return medium;
    }
    const double large = sqrt(sums[NORM_LARGE]) * NORM_SCALE;
    return hypot(large, hypot(medium, sqrt(sums[NORM_SMALL]) / NORM_SCALE));
}

#endif
