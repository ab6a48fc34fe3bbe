/* Smoothers made of Richardson's steps, x <- x + gain (W b - W A x). */
#ifndef STRATA_MULTIGRID_RICHARDSON_H
#define STRATA_MULTIGRID_RICHARDSON_H

#include "multigrid/parts.h"

/* Weighted Jacobi. Unlike Chebyshev's polynomial, it does not assume real eigenvalues. */
Smoother jacobi_smoother(int32_t iterations);

/* chebyshev_smoother for one or two iterations, as the product of its linear factors. */
Smoother short_chebyshev_smoother(int32_t iterations, double lowest);

#endif
