/* A residual of f32 data that rounding cannot hide: the products are exact in double, and A x is
 * never stored. */
#ifndef STRATA_PORTABLE_RESIDUAL_H
#define STRATA_PORTABLE_RESIDUAL_H

#include "portable/views.h"

/* r = b - A x */
typedef struct {
    Csr csr;
    const float *values;
    const float *x;
    const float *b;
    float *r;
} FineResidual;

HOST_DEVICE void fine_residual_row(FineResidual residual, int32_t row)
{
    const Csr csr = residual.csr;
    double rest = residual.b[row];
    for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
        rest -= (double)residual.values[e] * residual.x[csr.columns[e]];
    }
    residual.r[row] = (float)rest;
}

#endif
