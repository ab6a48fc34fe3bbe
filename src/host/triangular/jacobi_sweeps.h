/* Solves with incomplete factors by a fixed number of Jacobi sweeps over each triangle (Anzt, Chow
 * and Dongarra 2015), each a pass as parallel as a product with a vector. Its owner holds the
 * factors and the arena, and fills in the first group of fields. */
#ifndef STRATA_TRIANGULAR_JACOBI_SWEEPS_H
#define STRATA_TRIANGULAR_JACOBI_SWEEPS_H

#include "common/contract/jacobi_sweep_ops.h"
#include "matrix/pattern.h"

typedef struct {
    Arena *arena;
    Pattern *pattern;
    const Elimination *factors;
    int32_t sweeps;
    strata_type stored;

    JacobiTriangle
        *lists[2];  /* By strata_op, or NULL until prepared: one for each strata_triangle. */
    void *inverses; /* Of the pivots. */
    void *staged;   /* For a column whose elements are apart. */
    void *work[2];
    bool loaded;
    bool load_was_captured; /* That graph would leave a later list stale. */
} JacobiSweeps;

/* Does whatever a use still needs. The plain one must come first. */
strata_status jacobi_sweeps_prepare(JacobiSweeps *jacobi, strata_op op);

/* Takes in the factors as they are now. Only enqueues. */
strata_status jacobi_sweeps_load(JacobiSweeps *jacobi);

/* x = op(M)^-1 b, for a use that is prepared. Only enqueues. */
strata_status jacobi_sweeps_solve(const JacobiSweeps *jacobi, strata_op op, SweepVectors vectors);

#endif
