#include "multigrid/jacobi.h"

static const double gain = 4.0 / 3;

static Multiple smooth(const Smoother *self, StepList *list, const GridLevel *level, Multiple x)
{
    for (int32_t k = 0; k < self->iterations; k++) {
        if (x.vector == NULL) {
            x = (Multiple){gain, level->right_side};
        } else {
            CycleStep *step = append_residual(list, level, gain, x);
            add_multiple(step, 1, x);
            x = whole(step->result.values);
        }
    }
    return x;
}

Smoother jacobi_smoother(int32_t iterations)
{
    return (Smoother){.smooth = smooth, .iterations = iterations};
}
