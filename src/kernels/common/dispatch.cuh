// From a run-time value type to the template instance for it. See also common/scalar.h.
#ifndef STRATA_KERNELS_COMMON_DISPATCH_CUH
#define STRATA_KERNELS_COMMON_DISPATCH_CUH

#include "common/scalar.h"
#include "kernels/common/complex_intrinsics.cuh"

#include <cuda_runtime.h>

template <typename T>
struct Scalar;

// Storage is what store_f32 keeps, and Wide what long sums are taken in. A Vector is sixteen bytes
// of parts, as the load and store intrinsics take them.
template <>
struct Scalar<double> {
    static constexpr strata_type tag = STRATA_F64;
    using Real = double;
    using Storage = float;
    using Wide = double;
    using Vector = double2;
};

template <>
struct Scalar<float> : Scalar<double> {
    static constexpr strata_type tag = STRATA_F32;
    using Real = float;
    using Vector = float4;
};

template <typename Part>
struct Scalar<Complex<Part>> : Scalar<Part> {
    static constexpr strata_type tag = Scalar<Part>::tag == STRATA_F64 ? STRATA_C128 : STRATA_C64;
    using Storage = Complex<float>;
    using Wide = Complex<double>;
};

template <typename T>
using Wide = typename Scalar<T>::Wide;

// Its values take four registers each, so kernels keep fewer threads or values in flight.
template <typename T>
constexpr bool is_widest_v = Scalar<T>::tag == STRATA_C128;

template <typename T>
constexpr int parts_v = is_complex_v<T> ? 2 : 1;

// body(t), where decltype(t) is the type that the tag names.
template <bool with_complex = true, typename Body>
cudaError_t dispatch(strata_type type, Body body)
{
    switch (type) {
    case STRATA_F64:
        return body(double{});
    case STRATA_F32:
        return body(float{});
    case STRATA_C128:
    case STRATA_C64:
        if constexpr (with_complex) {
            return type == STRATA_C128 ? body(Complex<double>{}) : body(Complex<float>{});
        }
    }
    return cudaErrorInvalidValue;
}

// body(t, s) for vectors of one type, and a matrix that is kept in it or in its storage type.
template <bool with_complex = true, typename Body>
cudaError_t dispatch(strata_type type, strata_type stored, Body body)
{
    return dispatch<with_complex>(type, [&](auto t) {
        return stored == type ? body(t, t) : body(t, typename Scalar<decltype(t)>::Storage{});
    });
}

// Either of them, for a kernel that is tuned for the real types, and that the others do without.
template <typename... Arguments>
cudaError_t dispatch_real(Arguments... arguments)
{
    return dispatch<false>(arguments...);
}

#endif
