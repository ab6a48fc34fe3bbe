/* The value types. A type is a run-time tag, and every switch on it is in this file or in
 * kernels/common/dispatch.cuh. None has a default, so a new type fails to compile until it is
 * handled. Code that is shared by the back ends computes in double, and rounds where it stores. */
#ifndef STRATA_COMMON_SCALAR_H
#define STRATA_COMMON_SCALAR_H

#include "common/host_device.h"

#include <float.h>
#include <strata/types.h>

typedef struct {
    const char *name;
    size_t bytes;
    strata_type real;    /* The type of a magnitude. */
    strata_type storage; /* The type in which store_f32 keeps a preconditioner's entries. */
    double epsilon;      /* The gap between 1 and the next value. */
    double largest;
    double default_rtol;
} ScalarTraits;

/* All zeros for a tag that is no type. */
HOST_DEVICE ScalarTraits scalar_traits(strata_type type)
{
    const ScalarTraits f64 = {"f64",       sizeof(double), STRATA_F64, STRATA_F32,
                              DBL_EPSILON, DBL_MAX,        1e-8};
    const ScalarTraits f32 = {"f32",       sizeof(float), STRATA_F32, STRATA_F32,
                              FLT_EPSILON, FLT_MAX,       1e-5};
    switch (type) {
    case STRATA_F64:
        return f64;
    case STRATA_F32:
        return f32;
    }
    const ScalarTraits none = {NULL, 0, type, type, 0, 0, 0};
    return none;
}

HOST_DEVICE double load(strata_type type, const void *values, int64_t k)
{
    switch (type) {
    case STRATA_F64:
        return ((const double *)values)[k];
    case STRATA_F32:
        return ((const float *)values)[k];
    }
    __builtin_unreachable();
}

HOST_DEVICE void store(strata_type type, void *values, int64_t k, double value)
{
    switch (type) {
    case STRATA_F64:
        ((double *)values)[k] = value;
        return;
    case STRATA_F32:
        ((float *)values)[k] = (float)value;
        return;
    }
    __builtin_unreachable();
}

HOST_DEVICE double rounded(strata_type type, double value)
{
    switch (type) {
    case STRATA_F64:
        return value;
    case STRATA_F32:
        return (float)value;
    }
    __builtin_unreachable();
}

/* Room for one value of any type. */
typedef union {
    double f64;
    float f32;
} AnyScalar;

HOST_DEVICE double load_or_zero(strata_type type, const void *values, int64_t k)
{
    return k >= 0 ? load(type, values, k) : 0;
}

HOST_DEVICE size_t value_bytes(strata_type type, int64_t count)
{
    return scalar_traits(type).bytes * (size_t)count;
}

HOST_DEVICE double machine_epsilon(strata_type type)
{
    return scalar_traits(type).epsilon;
}

/* Whether another type has more digits and a wider range. */
HOST_DEVICE bool is_single_precision(strata_type type)
{
    return scalar_traits(type).storage == type;
}

#endif
