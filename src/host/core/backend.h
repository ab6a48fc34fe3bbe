/* The contract between the portable code and a back end: one constant table of whole operations.
 *
 * Arguments are already checked, and the context's device is current. Array arguments are device
 * memory; single results go to the host, and an operation that has one waits for it. An operation
 * that takes an arena leaves its results there. */
#ifndef STRATA_CORE_BACKEND_H
#define STRATA_CORE_BACKEND_H

#include "core/arena.h"

/* Work that was enqueued once, and can be enqueued again as a whole. */
typedef struct Recording Recording;

typedef struct {
    /* Records what `enqueue` puts on the context's stream, without running it. */
    strata_status (*record)(strata_context *context, strata_status (*enqueue)(void *),
                            void *argument, Recording **recording);
    strata_status (*replay)(strata_context *context, Recording *recording);
    void (*discard)(Recording *recording);
} GraphOps;

typedef struct {
    /* Fills in the context's device, name and processor count. A device of -1 is the current one.
     */
    strata_status (*open)(strata_context *context, int64_t device);
    /* Makes a device current, and tells which one was. */
    strata_status (*select_device)(int device, int *previous);
    strata_allocate_fn allocate;
    strata_release_fn release;
    /* These two only enqueue. Either side of a copy may be host memory. */
    strata_status (*copy)(strata_context *context, void *target, const void *source, size_t bytes);
    strata_status (*fill)(strata_context *context, void *target, int byte, size_t bytes);
    strata_status (*synchronize)(strata_context *context);
    bool (*can_address)(strata_context *context, const void *pointer);
    bool (*is_capturing)(strata_context *context);
} RuntimeOps;

typedef struct {
    strata_backend kind;
    const RuntimeOps *runtime;
    const GraphOps *graphs;                 /* NULL if launches cost nothing. */
    const struct PatternOps *pattern;       /* core/pattern_ops.h */
    const struct ValueOps *values;          /* core/value_ops.h */
    const struct TriangularOps *triangular; /* core/triangular_ops.h */
    const struct VectorOps *vector;         /* core/vector_ops.h */
    const struct AlgebraOps *algebra;       /* core/algebra_ops.h */
    const struct FactorOps *factor;         /* core/factor_ops.h */
    const struct PassOps *pass;             /* core/pass_ops.h */
    const struct MultigridOps *multigrid;   /* core/multigrid_ops.h */
} Backend;

#endif
