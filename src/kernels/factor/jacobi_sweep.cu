// A Jacobi sweep over a factor is a product of spmv/row_sums.cuh. In listing and loading its
// triangle a thread owns a row or an entry. No block waits for another.
#include "kernels/factor/jacobi_sweep.h"

#include "kernels/common/access.cuh"
#include "kernels/common/for_each.cuh"
#include "kernels/factor/factoring.cuh"
#include "kernels/spmv/row_sums.cuh"

namespace
{

template <typename Stored, typename T>
cudaError_t load_as(cudaStream_t stream, JacobiTriangle pass, Factoring<T> factors)
{
    return for_each_entry(stream, pass.csr, [=] __device__(int32_t k, int32_t e) {
        const int32_t entry = pass_source_entry(&pass, k, e);
        const T value = *factors.slot(source_of(pass.sources, entry));
        static_cast<Stored *>(pass.values)[e] = static_cast<Stored>(
            pass.of_upper ? value / *factors.pivot(pass_pivot_row(&pass, k, entry)) : value);
    });
}

template <typename T>
cudaError_t invert_pivots(cudaStream_t stream, const Elimination &elimination, void *inverses)
{
    const Factoring<T> factors = {elimination};
    return for_each(stream, factors.csr.rows, [=] __device__(int32_t i) {
        static_cast<T *>(inverses)[i] = inverse_unless_failed(factors.log, *factors.pivot(i));
    });
}

template <typename T>
struct Remainder : RowSink {
    const T *rhs;
    const T *scales;
    T *out;

    __device__ void expect(int32_t row) const
    {
        prefetch(rhs + row);
        if (scales != nullptr) {
            prefetch(scales + row);
        }
    }

    __device__ void store(int32_t row, T sum) const
    {
        const T scale = scales != nullptr ? __ldcs(scales + row) : T{1};
        out[row] = scale * (rhs[row] - sum);
    }
};

template <typename Stored, typename T>
cudaError_t run_as(cudaStream_t stream, const JacobiTriangle &pass, JacobiVectors vectors)
{
    const RowSums<Stored, T> product = {pass.csr, static_cast<const Stored *>(pass.values),
                                        static_cast<const T *>(vectors.in)};
    const Remainder<T> sink = {{},
                               static_cast<const T *>(vectors.rhs),
                               static_cast<const T *>(vectors.scales),
                               static_cast<T *>(vectors.out)};
    return sum_rows_into(stream, *pass.plan, product, sink);
}

} // namespace

cudaError_t launch_count_pass(cudaStream_t stream, JacobiTriangle pass, int32_t *lengths)
{
    return for_each(stream, pass.csr.rows, [=] __device__(int32_t row) {
        lengths[row] = span_length(triangle_row(pass.triangle, row));
    });
}

cudaError_t launch_list_pass(cudaStream_t stream, JacobiTriangle pass, int32_t *columns)
{
    return for_each_entry(stream, pass.csr, [=] __device__(int32_t k, int32_t e) {
        columns[e] = pass_column(&pass, k, e);
    });
}

cudaError_t launch_load_pass(cudaStream_t stream, const JacobiTriangle *pass,
                             const Elimination *factors)
{
    return dispatch(factors->type, pass->stored, [&](auto t, auto s) {
        return load_as<decltype(s)>(stream, *pass, Factoring<decltype(t)>{*factors});
    });
}

cudaError_t launch_invert_pivots(cudaStream_t stream, const Elimination *factors, void *inverses)
{
    return dispatch(factors->type,
                    [&](auto t) { return invert_pivots<decltype(t)>(stream, *factors, inverses); });
}

cudaError_t launch_pass(cudaStream_t stream, const JacobiTriangle *pass, JacobiVectors vectors)
{
    return dispatch(vectors.type, pass->stored, [&](auto t, auto s) {
        return run_as<decltype(s), decltype(t)>(stream, *pass, vectors);
    });
}
