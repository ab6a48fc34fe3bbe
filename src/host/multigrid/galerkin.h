/* The Galerkin coarse matrix, R A P with R = P^T, or without symmetry R = Q^T. */
#ifndef STRATA_MULTIGRID_GALERKIN_H
#define STRATA_MULTIGRID_GALERKIN_H

#include "multigrid/level.h"

/* Sets R and the two products of a level that has its P. A product with more entries than its limit
 * is STRATA_ERROR_OVERFLOW, which is found before they are allocated. */
strata_status galerkin_create(Arena *arena, GridLevel *level, int64_t most_in_ap,
                              int64_t most_in_rap);

/* Their values again. Only enqueues. */
strata_status galerkin_update(strata_context *context, const GridLevel *level);

#endif
