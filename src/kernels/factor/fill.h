/* The steps, between products and sums, that find the fill of a factorization. */
#ifndef STRATA_KERNELS_FACTOR_FILL_H
#define STRATA_KERNELS_FACTOR_FILL_H

#include "common/contract/factor_ops.h"
#include "kernels/common/marks.h"

/* `longest` has an item for each row of A. It and the total start as zeros. */
LAUNCHER launch_bound_product(cudaStream_t stream, Csr a, Csr b, int32_t *longest,
                              unsigned long long *total);

/* Marks the entries of A that B lacks. */
LAUNCHER launch_mark_difference(cudaStream_t stream, Csr a, Csr b, Marks marks);
LAUNCHER launch_copy_marked(cudaStream_t stream, Marks marks, const int32_t *items,
                            int32_t *marked);

LAUNCHER launch_locate(cudaStream_t stream, Sourced pattern, bool mirrors, Csr wider,
                       int32_t *sources);

#endif
