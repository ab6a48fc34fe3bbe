/* The operations of common/contract/direct_ops.h. A thread block owns a task.
 *
 * In a factorization the panels and the updates of each level are a launch each, and a launch
 * starts once the one before it is past its own wait. So before its wait a kernel writes nothing,
 * and may read whatever the kernel just before it does not write. */
#ifndef STRATA_KERNELS_DIRECT_DIRECT_H
#define STRATA_KERNELS_DIRECT_DIRECT_H

#include "common/contract/direct_ops.h"
#include "kernels/common/launcher.h"

/* panels.cu. The first level follows the scatter, and so does not start early. */
LAUNCHER launch_front_scatter(cudaStream_t stream, const Factors *factors, Sparse a);
LAUNCHER launch_front_panels(cudaStream_t stream, const Factors *factors, TaskList tasks,
                             bool is_first);

/* updates.cu. It must follow its level's panels. */
LAUNCHER launch_front_updates(cudaStream_t stream, const Factors *factors, TaskList tasks);

/* front_solves.cu */
LAUNCHER launch_front_solve(cudaStream_t stream, const Factors *factors, TaskList tasks,
                            FrontSolve solve);

#endif
