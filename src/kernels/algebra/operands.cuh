// What the kernels of products and sums share.
#ifndef STRATA_KERNELS_ALGEBRA_OPERANDS_CUH
#define STRATA_KERNELS_ALGEBRA_OPERANDS_CUH

#include "common/contract/algebra_ops.h"
#include "kernels/algebra/values.cuh"
#include "kernels/common/warp.cuh"

// Above every column, as a matrix has at most this many.
constexpr int32_t no_column = INT32_MAX;

// Operands in their own type.
template <typename T>
struct TypedOperands {
    Csr a;
    Csr b;
    const T *a_values;
    const T *b_values;
    T alpha;
    T beta;

    explicit TypedOperands(const Operands &operands)
        : a(operands.a.csr), b(operands.b.csr), a_values(static_cast<const T *>(operands.a.values)),
          b_values(static_cast<const T *>(operands.b.values)), alpha(as<T>(operands.alpha)),
          beta(as<T>(operands.beta))
    {
    }
};

// Only for offsets that the kernel does not write.
__device__ inline Span row_span(Csr csr, int32_t row)
{
    return {__ldg(csr.offsets + row), __ldg(csr.offsets + row + 1)};
}

#endif
