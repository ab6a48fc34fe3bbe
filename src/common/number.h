/* A Number holds a value of any type: two doubles, of which a real type uses the first.
 *
 * Add and subtract Numbers, and scale them by a double, with the operators. All else takes the
 * type, and for a real one looks at real parts alone. So Inf behaves as it does in real arithmetic,
 * and a kernel that knows its type computes no imaginary part. */
#ifndef STRATA_COMMON_NUMBER_H
#define STRATA_COMMON_NUMBER_H

#include "common/host_device.h"

#include <strata/types.h>

#ifdef __cplusplus
#include "common/complex_class.h"

using Number = Complex<double>;

HOST_DEVICE Number make_number(double real, double imaginary)
{
    return {real, imaginary};
}
#else
typedef double _Complex Number;

HOST_DEVICE Number make_number(double real, double imaginary)
{
    return __builtin_complex(real, imaginary);
}

HOST_DEVICE double real_part(Number z)
{
    return __builtin_creal(z);
}

HOST_DEVICE double imaginary_part(Number z)
{
    return __builtin_cimag(z);
}

HOST_DEVICE Number conjugate(Number z)
{
    return __builtin_conj(z);
}

HOST_DEVICE Number conjugate_if(bool conjugates, Number z)
{
    return conjugates ? conjugate(z) : z;
}
#endif

HOST_DEVICE bool is_complex(strata_type type)
{
    switch (type) {
    case STRATA_F64:
    case STRATA_F32:
        return false;
    case STRATA_C128:
    case STRATA_C64:
        return true;
    }
    return false;
}

HOST_DEVICE Number times(strata_type type, Number a, Number b)
{
    const double real = real_part(a) * real_part(b);
    return is_complex(type)
               ? make_number(real - imaginary_part(a) * imaginary_part(b),
                             real_part(a) * imaginary_part(b) + imaginary_part(a) * real_part(b))
               : make_number(real, 0);
}

HOST_DEVICE Number over(strata_type type, Number a, Number b)
{
    return is_complex(type) ? a / b : make_number(real_part(a) / real_part(b), 0);
}

/* NaN if either part is. */
HOST_DEVICE double magnitude(strata_type type, Number z)
{
    const double real = fabs(real_part(z));
    const double imaginary = is_complex(type) ? fabs(imaginary_part(z)) : 0;
    if (!is_complex(type) || imaginary == 0) {
        return real;
    }
    return isnan(real + imaginary) ? real + imaginary : hypot(real, imaginary);
}

/* It overflows where the magnitude is past 1e154. */
HOST_DEVICE double squared_magnitude(strata_type type, Number z)
{
    return real_part(times(type, conjugate(z), z));
}

HOST_DEVICE bool are_equal(strata_type type, Number a, Number b)
{
    return real_part(a) == real_part(b) &&
           (!is_complex(type) || imaginary_part(a) == imaginary_part(b));
}

HOST_DEVICE bool is_zero(strata_type type, Number z)
{
    return are_equal(type, z, 0);
}

HOST_DEVICE bool is_finite(strata_type type, Number z)
{
    return isfinite(real_part(z)) && (!is_complex(type) || isfinite(imaginary_part(z)));
}

/* z / |z|, which for a real z is its sign. That of 0 is 1. */
HOST_DEVICE Number phase(strata_type type, Number z)
{
    if (!is_complex(type) || imaginary_part(z) == 0) {
        return make_number(real_part(z) < 0 ? -1 : 1, 0);
    }
    return z / magnitude(type, z);
}

#endif
