// A kernel's side of findings.h.
#ifndef STRATA_KERNELS_COMMON_FINDINGS_CUH
#define STRATA_KERNELS_COMMON_FINDINGS_CUH

#include "kernels/common/findings.h"

#include <cstdint>

// Notes a place, without counting it. Looking first spares the atomic when a whole array is bad.
__device__ inline void note_first(Findings *findings, int64_t place)
{
    const auto candidate = static_cast<unsigned long long>(place);
    if (candidate < *static_cast<volatile unsigned long long *>(&findings->first)) {
        atomicMin(&findings->first, candidate);
    }
}

#endif
