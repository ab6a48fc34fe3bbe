/* The product of a plain CSR matrix with a vector or a block, balanced for any row lengths.
 *
 * Merge-based SpMV (Merrill and Garland 2016): rows and entries, merged into one sequence, are cut
 * into chunks of equal length. A cut that falls in a short row moves to that row's start, so only
 * long rows are shared between chunks. */
#ifndef STRATA_KERNELS_SPMV_SPMV_H
#define STRATA_KERNELS_SPMV_SPMV_H

#include "common/blocks/views.h"
#include "common/contract/value_ops.h"
#include "kernels/common/launcher.h"

enum {
    SPMV_CHUNK_CAPACITY = 2048, /* Eight loads in flight for each of a block's threads. */
    SPMV_SHORT_ROW = 128,
    SPMV_CHUNK_LENGTH = SPMV_CHUNK_CAPACITY - SPMV_SHORT_ROW,
    SPMM_WIDTH =
        32, /* The columns that share one pass over the matrix. A complex one counts as two. */
};

/* Where a chunk starts. */
typedef struct __attribute__((aligned(16))) {
    int32_t row;
    int32_t entry;
    int32_t is_shared; /* Whether that is inside the row. */
    uint32_t
        arrivals; /* During a product, the finished chunks of the shared row that begins here. */
} SpmvCut;

/* A chunk's sums, for each column, over the row that began earlier and the one that ends later. */
typedef struct {
    double at_end[2][SPMM_WIDTH];
} SpmvShares;

struct SpmvPlan {
    int32_t chunks;
    SpmvCut *cuts; /* chunks + 1 */
    SpmvShares *shares;
    Blocks blocks; /* The pattern again, if products with one vector go by blocks; or zeros. */
};

LAUNCHER launch_cut_spmv(cudaStream_t stream, Csr csr, const SpmvPlan *plan);
LAUNCHER launch_spmv(cudaStream_t stream, const SpmvPlan *plan, const Spmv *product);
LAUNCHER launch_spmm(cudaStream_t stream, const SpmvPlan *plan, const Spmm *product);

#endif
