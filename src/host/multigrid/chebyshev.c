#include "multigrid/chebyshev.h"

/* x <- x + momentum (x - previous) + gain (W b - W A x), by the three-term recurrence of Saad
 * (2003), algorithm 12.1. */
static Multiple smooth(const Smoother *self, StepList *list, const GridLevel *level, Multiple x)
{
    const double centre = (1 + self->lowest) / 2;
    const double radius = (1 - self->lowest) / 2;
    double ratio = radius / centre;
    double gain = 1 / centre;
    double momentum = 0;
    Multiple previous = {0};
    for (int32_t k = 0; k < self->iterations; k++) {
        Multiple next = {gain, level->right_side};
        if (x.vector != NULL) {
            CycleStep *step = append_residual(list, level, gain, x);
            add_multiple(step, 1 + momentum, x);
            add_multiple(step, -momentum, previous);
            next = whole(step->result.values);
        }
        previous = x;
        x = next;
        const double next_ratio = 1 / (2 * centre / radius - ratio);
        momentum = next_ratio * ratio;
        gain = 2 * next_ratio / radius;
        ratio = next_ratio;
    }
    return x;
}

Smoother chebyshev_smoother(int32_t iterations, double lowest)
{
    return (Smoother){.smooth = smooth, .iterations = iterations, .lowest = lowest};
}
