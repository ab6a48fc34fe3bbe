// From a run-time block size to the template instance for it.
#ifndef STRATA_KERNELS_COMMON_BLOCK_SIZES_CUH
#define STRATA_KERNELS_COMMON_BLOCK_SIZES_CUH

#include "common/blocks/views.h"

#include <cuda_runtime.h>
#include <type_traits>

// body(s), where decltype(s)::value is `size`, which is from 2 to LARGEST_TUNED_BLOCK.
template <int tried = LARGEST_TUNED_BLOCK, typename Body>
cudaError_t dispatch_size(int32_t size, Body body)
{
    if constexpr (tried > 2) {
        if (size < tried) {
            return dispatch_size<tried - 1>(size, body);
        }
    }
    return body(std::integral_constant<int, tried>{});
}

#endif
