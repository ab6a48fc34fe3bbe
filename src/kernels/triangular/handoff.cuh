// Passing results between running blocks: the "synchronization-free" scheme of Liu, Li, Hogg, Duff
// and Vinter (2016), with the value as its own flag.
//
// A slot starts with every bit set, which is a NaN that is never published. The value is then its
// own flag: a reader polls until it sees anything else, and neither side needs a fence.
//
// Each part of a complex value is a flag of its own, so a read that tears only polls once more.
//
// Blocks take their work by ticket, in an order in which work waits only for earlier work. So
// whoever is waited for is already running, however few blocks the GPU has room for.
#ifndef STRATA_KERNELS_TRIANGULAR_HANDOFF_CUH
#define STRATA_KERNELS_TRIANGULAR_HANDOFF_CUH

#include "kernels/common/warp.cuh"

#include <math_constants.h>

// Filling memory with this byte marks slots as pending, and sets a ticket counter to -1.
constexpr int pending_byte = 0xFF;

// The block's next ticket, counting from 0.
__device__ inline int32_t take_ticket(int32_t *counter)
{
    __shared__ int32_t ticket;
    __syncthreads();
    if (threadIdx.x == 0) {
        ticket = atomicAdd(counter, 1) + 1;
    }
    __syncthreads();
    return ticket;
}

__device__ inline uint32_t take_warp_ticket(uint32_t *counter)
{
    return uniform(lane_id() == 0 ? atomicAdd(counter, 1U) + 1 : 0);
}

// The upper word is enough to tell, and saves a comparison.
__device__ inline bool is_pending(double value)
{
    return __double2hiint(value) == -1;
}

__device__ inline bool is_pending(float value)
{
    return __float_as_int(value) == -1;
}

template <typename Real>
__device__ bool is_pending(Complex<Real> value)
{
    return is_pending(value.re) || is_pending(value.im);
}

// A value of type T with one of these two in each part.
template <typename T>
__device__ T in_each_part(double wide, float narrow)
{
    if constexpr (is_complex_v<T>) {
        const auto part = in_each_part<typename Scalar<T>::Real>(wide, narrow);
        return {part, part};
    } else if constexpr (std::is_same_v<T, double>) {
        return wide;
    } else {
        return narrow;
    }
}

template <typename T>
__device__ T pending()
{
    return in_each_part<T>(__hiloint2double(-1, -1), __int_as_float(-1));
}

template <typename T>
__device__ T not_a_number()
{
    return in_each_part<T>(CUDART_NAN, CUDART_NAN_F);
}

// A NaN in the input can carry the reserved bits into a result.
template <typename T>
__device__ T publishable(T value)
{
    return is_pending(value) ? not_a_number<T>() : value;
}

__device__ inline double peek(const double *slot)
{
    double value = 0;
    asm volatile("ld.relaxed.gpu.global.f64 %0, [%1];" : "=d"(value) : "l"(slot));
    return value;
}

__device__ inline float peek(const float *slot)
{
    float value = 0;
    asm volatile("ld.relaxed.gpu.global.f32 %0, [%1];" : "=f"(value) : "l"(slot));
    return value;
}

// Slots are in the library's own arrays, which are aligned for whole complex values.
__device__ inline Complex<double> peek(const Complex<double> *slot)
{
    Complex<double> value = 0;
    asm volatile("ld.relaxed.gpu.global.v2.f64 {%0, %1}, [%2];"
                 : "=d"(value.re), "=d"(value.im)
                 : "l"(slot));
    return value;
}

__device__ inline Complex<float> peek(const Complex<float> *slot)
{
    Complex<float> value = 0;
    asm volatile("ld.relaxed.gpu.global.v2.f32 {%0, %1}, [%2];"
                 : "=f"(value.re), "=f"(value.im)
                 : "l"(slot));
    return value;
}

// Polls a slot in which `seen` was the last sight.
template <typename T>
__device__ T await(const T *slot, T seen)
{
    while (is_pending(seen)) {
        seen = peek(slot);
    }
    return seen;
}

__device__ inline void publish(double &slot, double value)
{
    asm volatile("st.relaxed.gpu.global.f64 [%0], %1;" ::"l"(&slot), "d"(publishable(value)));
}

__device__ inline void publish(float &slot, float value)
{
    asm volatile("st.relaxed.gpu.global.f32 [%0], %1;" ::"l"(&slot), "f"(publishable(value)));
}

__device__ inline void publish(Complex<double> &slot, Complex<double> value)
{
    asm volatile("st.relaxed.gpu.global.v2.f64 [%0], {%1, %2};" ::"l"(&slot),
                 "d"(publishable(value.re)), "d"(publishable(value.im)));
}

__device__ inline void publish(Complex<float> &slot, Complex<float> value)
{
    asm volatile("st.relaxed.gpu.global.v2.f32 [%0], {%1, %2};" ::"l"(&slot),
                 "f"(publishable(value.re)), "f"(publishable(value.im)));
}

// Sixteen aligned bytes of slots in one access. Each element is still its own flag.
__device__ inline double2 peek_16_bytes(const double *slots)
{
    double2 values = {};
    asm volatile("ld.relaxed.gpu.global.v2.f64 {%0, %1}, [%2];"
                 : "=d"(values.x), "=d"(values.y)
                 : "l"(slots));
    return values;
}

__device__ inline float4 peek_16_bytes(const float *slots)
{
    float4 values = {};
    asm volatile("ld.relaxed.gpu.global.v4.f32 {%0, %1, %2, %3}, [%4];"
                 : "=f"(values.x), "=f"(values.y), "=f"(values.z), "=f"(values.w)
                 : "l"(slots));
    return values;
}

__device__ inline void publish_16_bytes(double &slots, const double *values)
{
    asm volatile("st.relaxed.gpu.global.v2.f64 [%0], {%1, %2};" ::"l"(&slots),
                 "d"(publishable(values[0])), "d"(publishable(values[1])));
}

__device__ inline void publish_16_bytes(float &slots, const float *values)
{
    asm volatile("st.relaxed.gpu.global.v4.f32 [%0], {%1, %2, %3, %4};" ::"l"(&slots),
                 "f"(publishable(values[0])), "f"(publishable(values[1])),
                 "f"(publishable(values[2])), "f"(publishable(values[3])));
}

#endif
