/* Scalar aggregation needs constants to be near-null, on the right and on the left. Where rows or
 * unknowns have been rescaled they are not, and a power of the diagonal is. The hierarchy is then
 * that of L A R, where the diagonals L and R hold those two vectors. */
#ifndef STRATA_MULTIGRID_BALANCE_H
#define STRATA_MULTIGRID_BALANCE_H

#include "multigrid/level.h"

/* All zeros if A needs none. */
typedef struct {
    int32_t left_half_powers; /* L = |diag(A)|^(-left_half_powers / 2), and R likewise. */
    int32_t right_half_powers;
    void *left;
    void *right;
    void *values;        /* Of L A R. */
    void *entry_weights; /* W L, which takes a right side into the cycle. */
} Balance;

/* For a level whose weights are known. */
strata_status balance_choose(Arena *arena, const GridLevel *finest, Balance *balance);

/* Puts L A R in the place of the level's A. Only enqueues. */
strata_status balance_apply(strata_context *context, const Balance *balance, GridLevel *finest);

/* Takes in the level's final weights. Only enqueues. */
strata_status balance_load(strata_context *context, const Balance *balance,
                           const GridLevel *finest);

#endif
