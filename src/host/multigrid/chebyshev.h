/* Chebyshev iteration as a smoother (Adams, Brezina, Hu and Tuminaro 2003). */
#ifndef STRATA_MULTIGRID_CHEBYSHEV_H
#define STRATA_MULTIGRID_CHEBYSHEV_H

#include "multigrid/parts.h"

/* It damps the eigenvalues of W A from `lowest` to 1. */
Smoother chebyshev_smoother(int32_t iterations, double lowest);

#endif
