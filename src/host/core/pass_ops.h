/* A back end's passes over incomplete factors. core/backend.h has the common rules.
 *
 * With M = (I + L) D (I + U), a pass multiplies a vector by some rows of L or of U, none of which
 * waits for another. Vectors are in the caller's numbering, whatever that of the factors. */
#ifndef STRATA_CORE_PASS_OPS_H
#define STRATA_CORE_PASS_OPS_H

#include "core/triangular_ops.h"
#include "core/value_ops.h"

typedef struct {
    Triangle triangle;      /* Of the factors' pattern, or of its transpose. */
    const int32_t *sources; /* Each entry's position among the factors; NULL for its own. */
    bool of_upper;          /* Whether those are in U, and so not yet divided by their pivots. */
    Span rows;              /* The triangle's rows whose entries it takes. */
    bool writes_all;        /* Whether it has all the caller's rows, the others as empty ones. */
    const int32_t *order;   /* By row of the triangle: the caller's. NULL for the same. */
    const int32_t *places;  /* The inverse. */

    Csr csr; /* Its own copy of the entries. The columns are in no order. */
    strata_type stored;
    void *values;
    const SpmvPlan *plan;
} Pass;

/* For each of a pass's rows i: out(i) = scales(i) (rhs(i) - the row times `in`). NULL scales are 1.
 * `out` may be `rhs`, and `in` too if no row that is written is read. */
typedef struct {
    strata_type type;
    const void *in;
    const void *rhs;
    const void *scales;
    void *out;
} PassVectors;

/* The row of the triangle behind the pass's row k. */
HOST_DEVICE int32_t pass_source_row(const Pass *pass, int32_t k)
{
    return pass->writes_all ? source_of(pass->places, k) : pass->rows.begin + k;
}

HOST_DEVICE Span pass_source_span(const Pass *pass, int32_t k)
{
    const int32_t row = pass_source_row(pass, k);
    const Span none = {0, 0};
    return row >= pass->rows.begin && row < pass->rows.end ? triangle_row(pass->triangle, row)
                                                           : none;
}

/* The entry of the triangle behind the pass's entry e, which is in its row k. */
HOST_DEVICE int32_t pass_source_entry(const Pass *pass, int32_t k, int32_t e)
{
    return triangle_row(pass->triangle, pass_source_row(pass, k)).begin + e - pass->csr.offsets[k];
}

HOST_DEVICE int32_t pass_column(const Pass *pass, int32_t k, int32_t e)
{
    return source_of(pass->order, pass->triangle.csr.columns[pass_source_entry(pass, k, e)]);
}

/* For an entry of U: the row of U that it is in. */
HOST_DEVICE int32_t pass_pivot_row(const Pass *pass, int32_t k, int32_t entry)
{
    return pass->triangle.side == STRATA_UPPER ? pass_source_row(pass, k)
                                               : pass->triangle.csr.columns[entry];
}

/* The caller's row of each of the pass's, or NULL for its own number. */
HOST_DEVICE const int32_t *pass_targets(const Pass *pass)
{
    return pass->writes_all ? NULL : pass->order + pass->rows.begin;
}

/* All but the first only enqueue. */
typedef struct PassOps {
    /* Completes `csr`, whose shape is set already. */
    strata_status (*list_entries)(Arena *arena, Pass *pass);
    strata_status (*load)(strata_context *context, const Pass *pass, const Elimination *factors);
    /* The reciprocal of the pivot of row places[i] for each i, or NaN throughout if one is bad. */
    strata_status (*invert_pivots)(strata_context *context, const Elimination *factors,
                                   const int32_t *places, void *inverses);
    strata_status (*run)(strata_context *context, const Pass *pass, PassVectors vectors);
} PassOps;

#endif
