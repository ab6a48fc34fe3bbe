// A thread owns a row or an entry, and waits for no other.
#include "kernels/matrix/values.h"

#include "kernels/common/access.cuh"
#include "kernels/common/for_each.cuh"

namespace
{

template <typename T>
cudaError_t gather(cudaStream_t stream, ValueMap map, int32_t count, const void *input,
                   void *values)
{
    const auto *from = static_cast<const T *>(input);
    return for_each(stream, count, [=] __device__(int32_t e) {
        const Span span = map_span(map, e);
        T sum = from[map.sources[span.begin]];
        for (int32_t k = span.begin + 1; k < span.end; k++) {
            sum += from[map.sources[k]];
        }
        static_cast<T *>(values)[e] = sum;
    });
}

template <typename T>
cudaError_t extract_diagonal(cudaStream_t stream, Csr csr, const void *values, int32_t *positions,
                             void *diagonal)
{
    return for_each(stream, diagonal_length(csr), [=] __device__(int32_t row) {
        const int32_t position = find_entry(csr, row, row);
        if (positions != nullptr) {
            positions[row] = position;
        }
        if (diagonal != nullptr) {
            static_cast<T *>(diagonal)[row] = value_or_zero<T>(values, position);
        }
    });
}

} // namespace

cudaError_t launch_gather(cudaStream_t stream, strata_type type, ValueMap map, int32_t count,
                          const void *input, void *values)
{
    return dispatch(type,
                    [&](auto t) { return gather<decltype(t)>(stream, map, count, input, values); });
}

cudaError_t launch_extract_diagonal(cudaStream_t stream, strata_type type, Csr csr,
                                    const void *values, int32_t *positions, void *diagonal)
{
    return dispatch(type, [&](auto t) {
        return extract_diagonal<decltype(t)>(stream, csr, values, positions, diagonal);
    });
}
