/* The value types. A type is a run-time tag, and every switch on it is in this file, number.h or
 * kernels/common/dispatch.cuh. None has a default, so a new type fails to compile until it is
 * handled. Code that is shared by the back ends computes in Numbers, and rounds where it stores. */
#ifndef STRATA_COMMON_SCALAR_H
#define STRATA_COMMON_SCALAR_H

#include "common/number.h"

#include <float.h>

typedef struct {
    const char *name;
    size_t bytes;
    strata_type real;    /* The type of a magnitude, and of either part. */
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
    const ScalarTraits c128 = {
        "c128", 2 * sizeof(double), STRATA_F64, STRATA_C64, DBL_EPSILON, DBL_MAX, 1e-8};
    const ScalarTraits c64 = {"c64",       2 * sizeof(float), STRATA_F32, STRATA_C64,
                              FLT_EPSILON, FLT_MAX,           1e-5};
    switch (type) {
    case STRATA_F64:
        return f64;
    case STRATA_F32:
        return f32;
    case STRATA_C128:
        return c128;
    case STRATA_C64:
        return c64;
    }
    const ScalarTraits none = {NULL, 0, type, type, 0, 0, 0};
    return none;
}

HOST_DEVICE Number load(strata_type type, const void *values, int64_t k)
{
    const double *doubles = (const double *)values;
    const float *floats = (const float *)values;
    switch (type) {
    case STRATA_F64:
        return make_number(doubles[k], 0);
    case STRATA_F32:
        return make_number(floats[k], 0);
    case STRATA_C128:
        return make_number(doubles[2 * k], doubles[2 * k + 1]);
    case STRATA_C64:
        return make_number(floats[2 * k], floats[2 * k + 1]);
    }
    __builtin_unreachable();
}

HOST_DEVICE void store(strata_type type, void *values, int64_t k, Number value)
{
    double *doubles = (double *)values;
    float *floats = (float *)values;
    switch (type) {
    case STRATA_F64:
        doubles[k] = real_part(value);
        return;
    case STRATA_F32:
        floats[k] = (float)real_part(value);
        return;
    case STRATA_C128:
        doubles[2 * k] = real_part(value);
        doubles[2 * k + 1] = imaginary_part(value);
        return;
    case STRATA_C64:
        floats[2 * k] = (float)real_part(value);
        floats[2 * k + 1] = (float)imaginary_part(value);
        return;
    }
    __builtin_unreachable();
}

/* Room for one value of any type. */
typedef union {
    double doubles[2];
    float floats[2];
} AnyScalar;

HOST_DEVICE Number rounded(strata_type type, Number value)
{
    AnyScalar room;
    store(type, &room, 0, value);
    return load(type, &room, 0);
}

HOST_DEVICE Number load_or_zero(strata_type type, const void *values, int64_t k)
{
    return k >= 0 ? load(type, values, k) : make_number(0, 0);
}

HOST_DEVICE double load_magnitude(strata_type type, const void *values, int64_t k)
{
    return magnitude(type, load(type, values, k));
}

/* These three are for values that are known to be real, such as magnitudes. */

HOST_DEVICE double load_real(strata_type type, const void *values, int64_t k)
{
    return real_part(load(type, values, k));
}

HOST_DEVICE double rounded_real(strata_type type, double value)
{
    return real_part(rounded(type, value));
}

HOST_DEVICE size_t value_bytes(strata_type type, int64_t count)
{
    return scalar_traits(type).bytes * (size_t)count;
}

/* 2 for a complex type, and otherwise 1. */
HOST_DEVICE int32_t value_parts(strata_type type)
{
    return is_complex(type) ? 2 : 1;
}

/* The type in which long sums are taken. */
HOST_DEVICE strata_type wide_type(strata_type type)
{
    return is_complex(type) ? STRATA_C128 : STRATA_F64;
}

/* An array of values is aligned as one of their parts is. */
HOST_DEVICE size_t value_alignment(strata_type type)
{
    return value_bytes(scalar_traits(type).real, 1);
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
