/* Solves with incomplete factors by a fixed number of Jacobi sweeps over each triangle, each a pass
 * as parallel as a product with a vector. Its owner holds the factors and the arena, and fills in
 * the first group of fields. */
#ifndef STRATA_TRIANGULAR_PASSES_H
#define STRATA_TRIANGULAR_PASSES_H

#include "core/pass_ops.h"
#include "matrix/pattern.h"

typedef struct {
    Arena *arena;
    Pattern *pattern;
    const Elimination *factors;
    int32_t sweeps;
    strata_type stored;

    Pass *lists[2]; /* By strata_op, or NULL until prepared: one for each strata_triangle. */
    void *inverses; /* Of the pivots. */
    void *staged;   /* For a column whose elements are apart. */
    void *work[2];
    bool loaded;
    bool load_was_captured; /* That graph would leave a later list stale. */
} Passes;

/* Does whatever a use still needs. The plain one must come first. */
strata_status passes_prepare(Passes *passes, strata_op op);

/* Takes in the factors as they are now. Only enqueues. */
strata_status passes_load(Passes *passes);

/* x = op(M)^-1 b, for a use that is prepared. Only enqueues. */
strata_status passes_solve(const Passes *passes, strata_op op, SweepVectors vectors);

#endif
