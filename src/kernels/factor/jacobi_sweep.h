/* Jacobi sweeps over incomplete factors: common/contract/jacobi_sweep_ops.h says what they are. */
#ifndef STRATA_KERNELS_FACTOR_JACOBI_SWEEP_H
#define STRATA_KERNELS_FACTOR_JACOBI_SWEEP_H

#include "common/contract/jacobi_sweep_ops.h"
#include "kernels/common/launcher.h"

LAUNCHER launch_count_pass(cudaStream_t stream, JacobiTriangle pass, int32_t *lengths);
LAUNCHER launch_list_pass(cudaStream_t stream, JacobiTriangle pass, int32_t *columns);

LAUNCHER launch_load_pass(cudaStream_t stream, const JacobiTriangle *pass,
                          const Elimination *factors);
LAUNCHER launch_invert_pivots(cudaStream_t stream, const Elimination *factors, void *inverses);

LAUNCHER launch_pass(cudaStream_t stream, const JacobiTriangle *pass, JacobiVectors vectors);

#endif
