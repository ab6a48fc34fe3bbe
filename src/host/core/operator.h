/* A square linear operator: all that a Krylov method knows of A and of M^-1. A matrix, a callback,
 * a preconditioner and an inner solve are each one. */
#ifndef STRATA_CORE_OPERATOR_H
#define STRATA_CORE_OPERATOR_H

#include "common/contract/vector_ops.h"
#include "core/context.h"

#include <strata/solver.h>

/* The input and the output of an apply to a block of columns. */
typedef struct {
    int32_t count;
    Dense in;
    Dense out;
} Columns;

/* Those from `first` on, but no more than `most`. */
static inline Columns some_columns(strata_type type, Columns all, int64_t first, int32_t most)
{
    const int32_t left = (int32_t)(all.count - first);
    return (Columns){left < most ? left : most, from_column(type, all.in, first),
                     from_column(type, all.out, first)};
}

/* The columns to allocate for: a power of two. Outgrown vectors cannot be freed, as a captured
 * graph may use them, and doubling bounds that waste. */
static inline int32_t room_for_columns(int32_t columns)
{
    int32_t room = 2;
    while (room < columns) {
        room *= 2;
    }
    return room;
}

enum { MAX_BASIS = 16 };

/* A few vectors in device memory, a basis_stride apart. */
typedef struct {
    int32_t count;
    const void *vectors;
} Basis;

typedef struct Operator Operator;

struct Operator {
    strata_context *context;
    strata_type type;
    int32_t rows;
    void *state; /* The provider's own. */

    /* out = op(the operator) in, for the plain op or the plain transpose. */
    strata_status (*apply)(const Operator *self, strata_op op, Columns columns);

    /* Allocates so that an apply can take this many columns, up to MOST_COLUMNS, in one pass. It is
     * optional, and changes results only by rounding. */
    strata_status (*widen)(const Operator *self, strata_op op, int32_t columns);
    int32_t least_shared; /* Fewer columns than this are faster one at a time. */

    bool is_capturable; /* An apply only enqueues, and always the same launches. */
    bool varies;        /* It is not one fixed linear map, so the method must be flexible. */

    /* The vector kernels can fuse a diagonal operator into their passes. NULL is the identity. */
    bool is_diagonal;
    const void *diagonal;

    /* The rest is for stored matrices, and NULL or 0 otherwise. */

    /* y = op(A) x, and then the step on y . dot_with, in one pass. */
    strata_status (*apply_with_dot)(const Operator *self, strata_op op, const Space *space,
                                    const void *x, void *y, const void *dot_with, Step step);
    /* r = b - op(A) x, in twice the working precision. It fills in the residual's `a` itself. */
    strata_status (*residual)(const Operator *self, strata_op op, Residual residual);
    /* The arrays of op(A). */
    strata_status (*view)(const Operator *self, strata_op op, Sparse *a);
    int32_t entries;
};

/* out = conj(op(the operator)) in, for an operator that works in place. */
strata_status apply_conjugate(const Operator *applied, strata_op op, Columns columns);

/* `diagonal` is a vector in device memory, or NULL for the identity. */
Operator diagonal_operator(strata_context *context, strata_type type, int32_t rows,
                           const void *diagonal);

typedef struct {
    strata_apply_fn apply;
    void *user;
    const char *name; /* For messages. */
} Callback;

/* It takes columns whose elements are adjacent. `callback` must outlive it. */
Operator callback_operator(strata_context *context, strata_type type, int32_t rows,
                           Callback *callback);

/* What a callback returned, as a status. */
strata_status callback_status(int32_t result, const char *name);

#endif
