/* The operations of common/contract/multigrid_ops.h. */
#ifndef STRATA_KERNELS_MULTIGRID_MULTIGRID_H
#define STRATA_KERNELS_MULTIGRID_MULTIGRID_H

#include "common/contract/multigrid_ops.h"
#include "kernels/common/launcher.h"

enum {
    SMALL_STEP_ENTRIES = 8192,   /* One block is through with so many sooner than a launch. */
    SMALL_STEPS_PER_LAUNCH = 24, /* They fit in a kernel's 4 KiB of arguments. */
};

/* setup.cu */
LAUNCHER launch_row_pass(cudaStream_t stream, RowPass pass, const RowWork *work);
LAUNCHER launch_rescale(cudaStream_t stream, Rescaling rescaling);

/* dense_inverse.cu */
LAUNCHER launch_dense_inverse(cudaStream_t stream, const Level *level, double *scratch,
                              void *inverse);

/* cycle.cu */
LAUNCHER launch_weigh_right_side(cudaStream_t stream, RightSide side);
LAUNCHER launch_step(cudaStream_t stream, const CycleStep *step);
LAUNCHER launch_small_steps(cudaStream_t stream, const CycleStep *steps, int32_t count);

#endif
