/* Smoothed aggregation for systems (Vanek, Mandel and Brezina 1996), which keeps the near-null
 * vectors B on every level.
 *
 * Whole nodes are aggregated, by the norms of their blocks. Within each aggregate B = T U, where T
 * is orthonormal and U is the next level's part of B. So a coarse node has an unknown for each
 * vector: six in 3D elasticity. Then P = (I - 4/3 W A) T, and the next level is P^T A P.
 * W is block Jacobi over an estimate of its largest eigenvalue, if A is symmetric. */
#ifndef STRATA_MULTIGRID_NODAL_H
#define STRATA_MULTIGRID_NODAL_H

#include "multigrid/aggregates.h"
#include "multigrid/parts.h"

extern const Coarsener nodal_aggregation;

/* aggregates_find for the nodes of a level that the coarsener has begun. It finds none if the level
 * does not suit it. */
strata_status nodal_find_aggregates(Aggregates *aggregates, Arena *arena, const GridLevel *level);

#endif
