/* Checks and conversions of index arrays, as in common/contract/pattern_ops.h. */
#ifndef STRATA_KERNELS_MATRIX_INDICES_H
#define STRATA_KERNELS_MATRIX_INDICES_H

#include "kernels/common/findings.h"
#include "kernels/common/launcher.h"

LAUNCHER launch_narrow(cudaStream_t stream, Indices indices, int64_t last, bool are_offsets,
                       int32_t *narrowed, Findings *invalid);
LAUNCHER launch_widen(cudaStream_t stream, const int32_t *indices, int64_t count,
                      strata_index width, int32_t base, void *widened);
LAUNCHER launch_find_disorder(cudaStream_t stream, Csr csr, Findings *disorder);
LAUNCHER launch_expand_rows(cudaStream_t stream, Csr csr, int32_t *entry_rows);
LAUNCHER launch_split_rows(cudaStream_t stream, Csr csr, int32_t *splits, Findings *missing);
LAUNCHER launch_compare(cudaStream_t stream, const int32_t *first, const int32_t *second,
                        int64_t count, Findings *differences);

#endif
