/* The operations of common/contract/direct_ops.h. A thread block owns a task, and none waits for
 * another. Each kernel reads its front's description while the one before it still runs. */
#ifndef STRATA_KERNELS_DIRECT_DIRECT_H
#define STRATA_KERNELS_DIRECT_DIRECT_H

#include "common/contract/direct_ops.h"
#include "kernels/common/launcher.h"

/* panels.cu */
LAUNCHER launch_front_scatter(cudaStream_t stream, const Factors *factors, Sparse a);
LAUNCHER launch_front_panels(cudaStream_t stream, const Factors *factors, TaskList tasks);

/* updates.cu */
LAUNCHER launch_front_updates(cudaStream_t stream, const Factors *factors, TaskList tasks);

/* front_solves.cu */
LAUNCHER launch_front_forward(cudaStream_t stream, const Factors *factors, TaskList tasks,
                              FrontSolve solve, bool is_first);
LAUNCHER launch_front_backward(cudaStream_t stream, const Factors *factors, TaskList tasks,
                               FrontSolve solve);

#endif
