#include "multigrid/richardson.h"

static const double jacobi_gain = 4.0 / 3;

static Multiple smooth(const Smoother *self, StepList *list, const GridLevel *level, Multiple x)
{
    for (int32_t k = 0; k < self->iterations; k++) {
        const double gain = self->gains[k % 2];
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
    return (Smoother){
        .smooth = smooth, .iterations = iterations, .gains = {jacobi_gain, jacobi_gain}};
}

/* The step lengths are the reciprocals of the Chebyshev polynomial's roots. */
Smoother short_chebyshev_smoother(int32_t iterations, double lowest)
{
    const double centre = (1 + lowest) / 2;
    const double offset = iterations > 1 ? (1 - lowest) / 2 * M_SQRT1_2 : 0;
    return (Smoother){.smooth = smooth,
                      .iterations = iterations,
                      .gains = {1 / (centre - offset), 1 / (centre + offset)}};
}
