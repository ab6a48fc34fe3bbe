/* A transpose that keeps no map from its entries to the matrix's. */
#ifndef STRATA_KERNELS_MATRIX_TRANSPOSE_H
#define STRATA_KERNELS_MATRIX_TRANSPOSE_H

#include "common/contract/algebra_ops.h"
#include "kernels/common/launcher.h"

/* Adds each column's number of entries to its count. */
LAUNCHER launch_count_columns(cudaStream_t stream, Csr csr, int32_t *counts);

/* The row of each of these entries. */
LAUNCHER launch_find_rows(cudaStream_t stream, Csr csr, Span entries, int32_t *rows);

/* Given items sorted by key, puts those of each key at list[cursors[key]], and moves that cursor
 * past them. */
LAUNCHER launch_append_by_key(cudaStream_t stream, const int32_t *keys, const int32_t *items,
                              int32_t count, int32_t *cursors, int32_t *list);

LAUNCHER launch_transpose_values(cudaStream_t stream, Sparse a, bool conjugates, Sparse transposed);

#endif
