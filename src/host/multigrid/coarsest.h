/* Solvers for the last level. */
#ifndef STRATA_MULTIGRID_COARSEST_H
#define STRATA_MULTIGRID_COARSEST_H

#include "multigrid/parts.h"

/* The explicit inverse, by Gauss-Jordan elimination. Applying it is one step. */
extern const CoarsestSolver dense_inverse;

/* The level's smoother alone, for any size. */
extern const CoarsestSolver one_smoothing;
extern const CoarsestSolver two_smoothings;

#endif
