/* A back end's passes over incomplete factors. backend.h has the common rules.
 *
 * With M = (I + L) D (I + U), a pass multiplies a vector by L or by U, so no row waits for another.
 */
#ifndef STRATA_COMMON_CONTRACT_JACOBI_SWEEP_OPS_H
#define STRATA_COMMON_CONTRACT_JACOBI_SWEEP_OPS_H

#include "common/contract/triangular_ops.h"
#include "common/contract/value_ops.h"

typedef struct {
    Triangle triangle;      /* Of the factors' pattern, or of its transpose. */
    const int32_t *sources; /* Each entry's position among the factors; NULL for its own. */
    bool of_upper;          /* Whether those are in U, and so not yet divided by their pivots. */

    Csr csr; /* Its own copy of the entries. */
    strata_type stored;
    void *values;
    const SpmvPlan *plan;
} JacobiTriangle;

/* out(i) = scales(i) (rhs(i) - row i times `in`). NULL scales are 1. `out` may be `rhs`. */
typedef struct {
    strata_type type;
    const void *in;
    const void *rhs;
    const void *scales;
    void *out;
} JacobiVectors;

/* The entry of the triangle behind the pass's entry e. */
HOST_DEVICE int32_t pass_source_entry(const JacobiTriangle *pass, int32_t row, int32_t e)
{
    return triangle_row(pass->triangle, row).begin + (e - pass->csr.offsets[row]);
}

HOST_DEVICE int32_t pass_column(const JacobiTriangle *pass, int32_t row, int32_t e)
{
    return pass->triangle.csr.columns[pass_source_entry(pass, row, e)];
}

/* For an entry of U: the row of U that it is in. */
HOST_DEVICE int32_t pass_pivot_row(const JacobiTriangle *pass, int32_t row, int32_t entry)
{
    return pass->triangle.side == STRATA_UPPER ? row : pass->triangle.csr.columns[entry];
}

/* All but the first only enqueue. */
typedef struct JacobiSweepOps {
    /* Completes `csr`, whose shape is set already. */
    strata_status (*list_entries)(Arena *arena, JacobiTriangle *pass);
    strata_status (*load)(strata_context *context, const JacobiTriangle *pass,
                          const Elimination *factors);
    /* The reciprocals of the pivots, or NaN throughout if one is bad. */
    strata_status (*invert_pivots)(strata_context *context, const Elimination *factors,
                                   void *inverses);
    strata_status (*run)(strata_context *context, const JacobiTriangle *pass,
                         JacobiVectors vectors);
} JacobiSweepOps;

#endif
