/* Complex values for C++ and CUDA, laid out and aligned as in C99. The functions at the end take
 * real values too, so that a template is written once for all four types. */
#ifndef STRATA_COMMON_COMPLEX_CLASS_H
#define STRATA_COMMON_COMPLEX_CLASS_H

#include "common/host_device.h"

#include <type_traits>

template <typename Real>
struct Complex {
    Real re;
    Real im;

    Complex() = default;

    BOTH_SIDES constexpr Complex(Real real, Real imaginary) : re(real), im(imaginary)
    {
    }

    template <typename Other, std::enable_if_t<std::is_arithmetic_v<Other>, int> = 0>
    BOTH_SIDES constexpr Complex(Other real) : re(static_cast<Real>(real)), im(0)
    {
    }

    /* Widening goes unsaid, and narrowing takes a cast. */
    template <typename Other, std::enable_if_t<std::is_same_v<Other, float>, int> = 0>
    BOTH_SIDES constexpr Complex(Complex<Other> z) : re(z.re), im(z.im)
    {
    }

    template <typename Other, std::enable_if_t<std::is_same_v<Other, double>, int> = 0>
    BOTH_SIDES constexpr explicit Complex(Complex<Other> z)
        : re(static_cast<Real>(z.re)), im(static_cast<Real>(z.im))
    {
    }

    friend BOTH_SIDES Complex operator-(Complex z)
    {
        return {-z.re, -z.im};
    }

    friend BOTH_SIDES Complex operator+(Complex a, Complex b)
    {
        return {a.re + b.re, a.im + b.im};
    }

    friend BOTH_SIDES Complex operator-(Complex a, Complex b)
    {
        return {a.re - b.re, a.im - b.im};
    }

    friend BOTH_SIDES Complex operator*(Complex a, Complex b)
    {
        return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
    }

    friend BOTH_SIDES Complex operator*(Complex z, Real factor)
    {
        return {z.re * factor, z.im * factor};
    }

    friend BOTH_SIDES Complex operator*(Real factor, Complex z)
    {
        return z * factor;
    }

    friend BOTH_SIDES Complex operator/(Complex z, Real divisor)
    {
        return {z.re / divisor, z.im / divisor};
    }

    /* Smith (1962) squares nothing, so the quotient survives any scale that it can itself have. */
    friend BOTH_SIDES Complex operator/(Complex a, Complex b)
    {
        if (fabs(b.im) > fabs(b.re)) {
            a = {a.im, -a.re};
            b = {b.im, -b.re};
        }
        const Real ratio = b.im == 0 ? 0 : b.im / b.re;
        return Complex{a.re + a.im * ratio, a.im - a.re * ratio} / (b.re + b.im * ratio);
    }

    friend BOTH_SIDES bool operator==(Complex a, Complex b)
    {
        return a.re == b.re && a.im == b.im;
    }

    friend BOTH_SIDES bool operator!=(Complex a, Complex b)
    {
        return !(a == b);
    }

    template <typename Other>
    BOTH_SIDES Complex &operator+=(Other other)
    {
        return *this = *this + other;
    }

    template <typename Other>
    BOTH_SIDES Complex &operator-=(Other other)
    {
        return *this = *this - other;
    }

    template <typename Other>
    BOTH_SIDES Complex &operator*=(Other other)
    {
        return *this = *this * other;
    }
};

template <typename T>
constexpr bool is_complex_v = !std::is_arithmetic_v<T>;

template <typename T>
HOST_DEVICE auto real_part(T value)
{
    if constexpr (is_complex_v<T>) {
        return value.re;
    } else {
        return value;
    }
}

template <typename T>
HOST_DEVICE auto imaginary_part(T value)
{
    if constexpr (is_complex_v<T>) {
        return value.im;
    } else {
        return T{0};
    }
}

template <typename T>
HOST_DEVICE T conjugate(T value)
{
    if constexpr (is_complex_v<T>) {
        value.im = -value.im;
    }
    return value;
}

template <typename T>
HOST_DEVICE T conjugate_if(bool conjugates, T value)
{
    return conjugates ? conjugate(value) : value;
}

/* A value as one of type T. A real T keeps the real part. */
template <typename T, typename Given>
HOST_DEVICE T as(Given value)
{
    if constexpr (is_complex_v<T>) {
        return static_cast<T>(value);
    } else {
        return static_cast<T>(real_part(value));
    }
}

#endif
