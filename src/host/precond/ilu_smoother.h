/* ILU(0) as multigrid's smoother: x <- x + (L U)^-1 (W b - W A x), with L U about W A. */
#ifndef STRATA_PRECOND_ILU_SMOOTHER_H
#define STRATA_PRECOND_ILU_SMOOTHER_H

#include "multigrid/parts.h"

/* The factors of all levels. The owner sets the first two fields, and leaves `levels` NULL. */
typedef struct {
    bool transposed_use;
    int64_t block_width;
    struct LevelFactors *levels;
} IluSmoothing;

Smoother ilu_smoother(int32_t iterations, IluSmoothing *smoothing);
void ilu_smoothing_release(IluSmoothing *smoothing);

#endif
