/* Device-wide sums, scans and sorts. As in CUB, a call with NULL space only sets its size. */
#ifndef STRATA_KERNELS_COMMON_PRIMITIVES_H
#define STRATA_KERNELS_COMMON_PRIMITIVES_H

#include "kernels/common/launcher.h"

typedef struct {
    void *memory;
    size_t bytes;
} Workspace;

/* A stable sort of keys by their low `bits`, with a 32-bit value each. The inputs are not written.
 */
typedef struct {
    strata_index key_width;
    int bits;
    int32_t count;
    const void *keys;
    const int32_t *values;
    void *sorted_keys;
    int32_t *sorted_values;
} PairSort;

LAUNCHER launch_sort_pairs(cudaStream_t stream, Workspace *space, PairSort sort);

/* An exclusive prefix sum in place, which wraps around as unsigned numbers do. The last item is
 * only written. */
LAUNCHER launch_scan(cudaStream_t stream, Workspace *space, strata_index width, void *items,
                     int64_t count);

/* *total += the sum of the counts */
LAUNCHER launch_add_up(cudaStream_t stream, const int32_t *counts, int32_t length,
                       unsigned long long *total);

/* items[i] = i */
LAUNCHER launch_count_up(cudaStream_t stream, int32_t *items, int32_t count);

#endif
