/* A subset of an array's items, as one bit each, that tells each marked item its place among them.
 */
#ifndef STRATA_KERNELS_COMMON_MARKS_H
#define STRATA_KERNELS_COMMON_MARKS_H

#include "kernels/common/launcher.h"

typedef struct {
    int32_t count;
    uint32_t *bits;
    int32_t *ranks; /* The marks before each word of bits, and then their total. */
} Marks;

/* The place just past the last item has a rank too. */
HOST_DEVICE int32_t mark_words(int32_t count)
{
    return count / WARP + 1;
}

/* Leaves each word's count in `ranks`, ready for a scan. */
LAUNCHER launch_count_marks(cudaStream_t stream, Marks marks);

/* The offsets of the pattern that keeps only the marked entries. */
LAUNCHER launch_rank_offsets(cudaStream_t stream, Marks marks, Csr csr, int32_t *offsets);

#endif
