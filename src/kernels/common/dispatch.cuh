// From a run-time value type to the template instance for it. See also common/scalar.h.
#ifndef STRATA_KERNELS_COMMON_DISPATCH_CUH
#define STRATA_KERNELS_COMMON_DISPATCH_CUH

#include "common/scalar.h"

#include <cuda_runtime.h>

template <typename T>
struct Scalar;

template <typename T>
struct RealScalar {
    using Real = T;
    using Storage = float; // What store_f32 keeps.

    __host__ __device__ static T conjugate(T value)
    {
        return value;
    }

    __host__ __device__ static Real magnitude(T value)
    {
        return fabs(value);
    }
};

template <>
struct Scalar<double> : RealScalar<double> {
    static constexpr strata_type tag = STRATA_F64;
    using Vector = double2; // Sixteen bytes of them, as the load and store intrinsics take them.
};

template <>
struct Scalar<float> : RealScalar<float> {
    static constexpr strata_type tag = STRATA_F32;
    using Vector = float4;
};

// body(t), where decltype(t) is the type that the tag names.
template <typename Body>
cudaError_t dispatch(strata_type type, Body body)
{
    switch (type) {
    case STRATA_F64:
        return body(double{});
    case STRATA_F32:
        return body(float{});
    }
    return cudaErrorInvalidValue;
}

// body(t, s) for vectors of one type, and a matrix that is kept in it or in its storage type.
template <typename Body>
cudaError_t dispatch(strata_type type, strata_type stored, Body body)
{
    return dispatch(type, [&](auto t) {
        return stored == type ? body(t, t) : body(t, typename Scalar<decltype(t)>::Storage{});
    });
}

#endif
