// CUDA's own functions, for complex values. Each takes the parts one at a time, since the caller's
// arrays are aligned only to those.
#ifndef STRATA_KERNELS_COMMON_COMPLEX_INTRINSICS_CUH
#define STRATA_KERNELS_COMMON_COMPLEX_INTRINSICS_CUH

#include "common/number.h"

#include <cuda_runtime.h>

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.

// Clang, which lints these files, lacks the store that asks the cache not to keep its line.
#if defined(__clang__) && defined(__CUDA__)
template <typename T>
__device__ void __stcs(T *address, T value);
#endif

template <typename Real>
__device__ Complex<Real> __ldg(const Complex<Real> *z)
{
    return {__ldg(&z->re), __ldg(&z->im)};
}

template <typename Real>
__device__ Complex<Real> __ldcs(const Complex<Real> *z)
{
    return {__ldcs(&z->re), __ldcs(&z->im)};
}

template <typename Real>
__device__ Complex<Real> __ldcg(const Complex<Real> *z)
{
    return {__ldcg(&z->re), __ldcg(&z->im)};
}

template <typename Real>
__device__ void __stcs(Complex<Real> *z, Complex<Real> value)
{
    __stcs(&z->re, value.re);
    __stcs(&z->im, value.im);
}

template <typename Real>
__device__ Complex<Real> __shfl_sync(unsigned mask, Complex<Real> z, int lane, int width = 32)
{
    return {__shfl_sync(mask, z.re, lane, width), __shfl_sync(mask, z.im, lane, width)};
}

template <typename Real>
__device__ Complex<Real> __shfl_xor_sync(unsigned mask, Complex<Real> z, int distance)
{
    return {__shfl_xor_sync(mask, z.re, distance), __shfl_xor_sync(mask, z.im, distance)};
}

template <typename Real>
__device__ Complex<Real> __shfl_down_sync(unsigned mask, Complex<Real> z, unsigned distance)
{
    return {__shfl_down_sync(mask, z.re, distance), __shfl_down_sync(mask, z.im, distance)};
}

template <typename Real>
__device__ Complex<Real> __shfl_up_sync(unsigned mask, Complex<Real> z, unsigned distance)
{
    return {__shfl_up_sync(mask, z.re, distance), __shfl_up_sync(mask, z.im, distance)};
}

// NOLINTEND(bugprone-reserved-identifier)

// a b + c
template <typename Real>
__device__ Complex<Real> fma(Complex<Real> a, Complex<Real> b, Complex<Real> c)
{
    return {fma(a.re, b.re, fma(-a.im, b.im, c.re)), fma(a.re, b.im, fma(a.im, b.re, c.im))};
}

#endif
