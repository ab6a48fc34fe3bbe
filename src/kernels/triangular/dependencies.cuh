// What a row of a triangle waits for.
#ifndef STRATA_KERNELS_TRIANGULAR_DEPENDENCIES_CUH
#define STRATA_KERNELS_TRIANGULAR_DEPENDENCIES_CUH

#include "common/views.h"

// A row's entries in a strict triangle, from the farthest from the diagonal to the nearest. That is
// the order in which substitution produces what they need.
struct Dependencies {
    int32_t farthest = 0;
    int32_t step = 0;
    int32_t count = 0;

    __device__ static Dependencies of(Triangle triangle, int32_t row)
    {
        const Span span = triangle_row(triangle, row);
        const bool lower = triangle.side == STRATA_LOWER;
        return {lower ? span.begin : span.end - 1, lower ? 1 : -1, span_length(span)};
    }

    __device__ int32_t entry(int32_t k) const
    {
        return farthest + k * step;
    }

    // The turn of the row that dependency k names.
    __device__ int32_t turn(Triangle triangle, int32_t k) const
    {
        return substitution_order(triangle, triangle.csr.columns[entry(k)]);
    }
};

#endif
