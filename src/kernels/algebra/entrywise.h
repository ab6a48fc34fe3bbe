/* The steps of common/contract/algebra_ops.h that treat each entry on its own. */
#ifndef STRATA_KERNELS_ALGEBRA_ENTRYWISE_H
#define STRATA_KERNELS_ALGEBRA_ENTRYWISE_H

#include "common/contract/algebra_ops.h"
#include "kernels/common/marks.h"

LAUNCHER launch_map_entries(cudaStream_t stream, EntryMap map);

/* inverse[order[k]] = k */
LAUNCHER launch_invert(cudaStream_t stream, const int32_t *order, int32_t count, int32_t *inverse);
LAUNCHER launch_renumber(cudaStream_t stream, Csr csr, const int32_t *numbers, int32_t *rows,
                         int32_t *columns);
LAUNCHER launch_scale(cudaStream_t stream, Sparse a, const void *row_factors,
                      const void *column_factors, void *scaled);

/* Dropping marks the entries that stay, and copies them once the marks are ranked. */
LAUNCHER launch_mark_kept(cudaStream_t stream, Sparse a, double tolerance, bool keeps_diagonal,
                          Marks kept);
LAUNCHER launch_copy_kept(cudaStream_t stream, Sparse a, Marks kept, int32_t *columns,
                          void *values);

#endif
