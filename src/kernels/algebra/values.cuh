// How the kernels of products and sums move and multiply values. A complex value moves in one
// access where its array is aligned for that, as all are but some that the caller lends.
#ifndef STRATA_KERNELS_ALGEBRA_VALUES_CUH
#define STRATA_KERNELS_ALGEBRA_VALUES_CUH

#include "kernels/common/aligned.cuh"

template <typename T>
using BothParts = decltype(Aligned<typename Scalar<T>::Real>::pair);

// __ldg(values + k)
template <typename T, typename Index>
__device__ T read_value(const T *values, Index k)
{
    if constexpr (is_complex_v<T>) {
        if (is_aligned(values)) {
            const auto parts = __ldg(reinterpret_cast<const BothParts<T> *>(values) + k);
            return {parts.x, parts.y};
        }
    }
    return __ldg(values + k);
}

// For a result's values, or shared memory: arrays that are known to be aligned.
template <typename T>
__device__ T *aligned_whole(T *values)
{
    if constexpr (is_complex_v<T>) {
        return static_cast<T *>(__builtin_assume_aligned(values, alignof(BothParts<T>)));
    } else {
        return values;
    }
}

// __stcs, into a result's values.
template <typename T>
__device__ void stream_value(T *place, T value)
{
    if constexpr (is_complex_v<T>) {
        __stcs(reinterpret_cast<BothParts<T> *>(place), BothParts<T>{value.re, value.im});
    } else {
        __stcs(place, value);
    }
}

// a b, with the same bits as b a. A fused imaginary part would round only one of its two products,
// and leave A^H A with a diagonal that is not real.
template <typename T>
__device__ T term_of(T a, T b)
{
    if constexpr (std::is_same_v<T, Complex<double>>) {
        return {fma(a.re, b.re, -__dmul_rn(a.im, b.im)),
                __dmul_rn(a.re, b.im) + __dmul_rn(a.im, b.re)};
    } else if constexpr (std::is_same_v<T, Complex<float>>) {
        return {fmaf(a.re, b.re, -__fmul_rn(a.im, b.im)),
                __fmul_rn(a.re, b.im) + __fmul_rn(a.im, b.re)};
    } else {
        return a * b;
    }
}

// sum + a b, rounded as add_product does.
template <typename T>
__device__ T plus_product(T sum, T a, T b)
{
    if constexpr (is_complex_v<T>) {
        return sum + term_of(a, b);
    } else {
        return fma(a, b, sum);
    }
}

// *sum += a b, in shared memory.
template <typename T>
__device__ void add_product(T *sum, T a, T b)
{
    if constexpr (is_complex_v<T>) {
        auto *place = reinterpret_cast<BothParts<T> *>(sum);
        const BothParts<T> before = *place;
        const T term = term_of(a, b);
        *place = {before.x + term.re, before.y + term.im};
    } else {
        *sum = fma(a, b, *sum);
    }
}

#endif
