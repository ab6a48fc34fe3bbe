/* The weighted Jacobi smoother: x <- x + 4/3 (W b - W A x). Unlike Chebyshev's, it assumes nothing
 * of where in the disc the eigenvalues lie. */
#ifndef STRATA_MULTIGRID_JACOBI_H
#define STRATA_MULTIGRID_JACOBI_H

#include "multigrid/parts.h"

Smoother jacobi_smoother(int32_t iterations);

#endif
