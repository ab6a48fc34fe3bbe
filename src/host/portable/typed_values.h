/* Values whose type is a run-time tag. One source serves both types: it computes in double, and
 * rounds wherever it stores. */
#ifndef STRATA_PORTABLE_TYPED_VALUES_H
#define STRATA_PORTABLE_TYPED_VALUES_H

#include "portable/views.h"

HOST_DEVICE double load(strata_type type, const void *values, int64_t k)
{
    return type == STRATA_F64 ? ((const double *)values)[k] : ((const float *)values)[k];
}

HOST_DEVICE double load_or_zero(strata_type type, const void *values, int64_t k)
{
    return k >= 0 ? load(type, values, k) : 0;
}

HOST_DEVICE void store(strata_type type, void *values, int64_t k, double value)
{
    if (type == STRATA_F64) {
        ((double *)values)[k] = value;
    } else {
        ((float *)values)[k] = (float)value;
    }
}

HOST_DEVICE double rounded(strata_type type, double value)
{
    return type == STRATA_F64 ? value : (float)value;
}

#endif
