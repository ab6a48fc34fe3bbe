// Loads of a complex value in one access, from an array that was seen to be aligned for it.
#ifndef STRATA_KERNELS_COMMON_ALIGNED_CUH
#define STRATA_KERNELS_COMMON_ALIGNED_CUH

#include "kernels/common/dispatch.cuh"

template <typename Real>
struct Aligned {
    std::conditional_t<std::is_same_v<Real, double>, double2, float2> pair;
};

template <typename T>
__device__ bool is_aligned(const T *value)
{
    return reinterpret_cast<uintptr_t>(value) % sizeof(T) == 0;
}

template <bool aligned, typename T>
__device__ auto aligned_if(const T *value)
{
    if constexpr (aligned) {
        return reinterpret_cast<const Aligned<decltype(value->re)> *>(value);
    } else {
        return value;
    }
}

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.

template <typename Real>
__device__ Complex<Real> __ldg(const Aligned<Real> *z)
{
    const auto pair = __ldg(&z->pair);
    return {pair.x, pair.y};
}

template <typename Real>
__device__ Complex<Real> __ldcs(const Aligned<Real> *z)
{
    const auto pair = __ldcs(&z->pair);
    return {pair.x, pair.y};
}

// NOLINTEND(bugprone-reserved-identifier)

#endif
