/* NaNs of chosen bits. Kernels that wait for a value mark "not yet" with a NaN, so an input with
 * the same bits must not leave them waiting. */
#ifndef STRATA_TESTS_NANS_H
#define STRATA_TESTS_NANS_H

#include "support/objects.h"

/* A complex type has each NaN in the real part, in the imaginary part, and in both. */
int nan_kinds(void);

/* Overwrites one host value of the fixture's type. */
void plant_nan(void *values, int64_t position, int kind);

/* Solves the bidiagonal (-1, 1) with b = 1, and then with each NaN in b[5]. */
void check_running_sum(int32_t n, strata_triangle side, bool unit);

#endif
