/* Work on the diagonal of a triangle or a factorization, as in common/contract/triangular_ops.h. */
#ifndef STRATA_KERNELS_TRIANGULAR_DIAGONAL_H
#define STRATA_KERNELS_TRIANGULAR_DIAGONAL_H

#include "common/contract/triangular_ops.h"
#include "kernels/common/launcher.h"

LAUNCHER launch_find_zero_diagonal(cudaStream_t stream, strata_type type, Triangle triangle,
                                   const void *values, PivotLog *log);
LAUNCHER launch_check_f32_range(cudaStream_t stream, Elimination elimination);
LAUNCHER launch_gather_cholesky(cudaStream_t stream, Elimination elimination,
                                const int32_t *sources, int32_t count, void *values);
LAUNCHER launch_invert_diagonal(cudaStream_t stream, Elimination elimination, void *inverses);

#endif
