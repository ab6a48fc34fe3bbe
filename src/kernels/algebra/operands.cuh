// What the kernels of products and sums share.
#ifndef STRATA_KERNELS_ALGEBRA_OPERANDS_CUH
#define STRATA_KERNELS_ALGEBRA_OPERANDS_CUH

#include "core/algebra_ops.h"
#include "kernels/common/warp.cuh"

// Above every column, as a matrix has at most this many.
constexpr int32_t no_column = INT32_MAX;

// Terms in their own type.
template <typename T>
struct Operands {
    Csr a;
    Csr b;
    const T *a_values;
    const T *b_values;
    T alpha;
    T beta;

    explicit Operands(const Terms &terms)
        : a(terms.a.csr), b(terms.b.csr), a_values(static_cast<const T *>(terms.a.values)),
          b_values(static_cast<const T *>(terms.b.values)), alpha(static_cast<T>(terms.alpha)),
          beta(static_cast<T>(terms.beta))
    {
    }
};

// Only for offsets that the kernel does not write.
__device__ inline Span row_span(Csr csr, int32_t row)
{
    return {__ldg(csr.offsets + row), __ldg(csr.offsets + row + 1)};
}

#endif
