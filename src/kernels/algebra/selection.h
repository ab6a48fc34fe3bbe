/* The steps that pick a submatrix's entries. */
#ifndef STRATA_KERNELS_ALGEBRA_SELECTION_H
#define STRATA_KERNELS_ALGEBRA_SELECTION_H

#include "common/contract/algebra_ops.h"
#include "kernels/common/findings.h"
#include "kernels/common/marks.h"

/* After launch_invert, in which one of two equal numbers won their place. */
LAUNCHER launch_find_repeat(cudaStream_t stream, const int32_t *set, int32_t count,
                            const int32_t *places, Findings *findings);

/* The selected entries in A's order: their places in the submatrix, and their positions in A. */
typedef struct {
    int32_t count;
    int32_t *rows;
    int32_t *columns;
    int32_t *positions;
} Triplets;

/* The entries are marked, and listed once the marks are ranked. */
LAUNCHER launch_mark_selected(cudaStream_t stream, Csr csr, const int32_t *entry_rows,
                              Selection selection, Marks marks);
LAUNCHER launch_list_selected(cudaStream_t stream, Csr csr, const int32_t *entry_rows,
                              Selection selection, Marks marks, Triplets listed);

#endif
