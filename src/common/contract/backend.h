/* The contract between the host code and a back end: one constant table of whole operations.
 *
 * Arguments are already checked, and the context's device is current. Array arguments are device
 * memory; single results go to the host, and an operation that has one waits for it. An operation
 * that takes an arena leaves its results there. */
#ifndef STRATA_COMMON_CONTRACT_BACKEND_H
#define STRATA_COMMON_CONTRACT_BACKEND_H

#include "common/views.h"

#include <strata/context.h>

/* Allocations that end together. `Arena arena = {.context = context}` is an empty one, and the
 * host's core/arena.h has its functions. */
typedef struct {
    strata_context *context;
    struct ArenaBlock *blocks;
    strata_status status;
} Arena;

/* Work that was captured once, and can be launched again as a whole. */
typedef struct Graph Graph;

typedef struct {
    /* Captures what `enqueue` puts on the context's stream, without running it. */
    strata_status (*capture)(strata_context *context, strata_status (*enqueue)(void *),
                             void *argument, Graph **graph);
    strata_status (*launch)(strata_context *context, Graph *graph);
    void (*destroy)(Graph *graph);
} GraphOps;

typedef struct {
    /* Fills in the context's device, name and processor count. A device of -1 is the current one.
     * One that this build cannot run on is STRATA_ERROR_NO_DEVICE. */
    strata_status (*open)(strata_context *context, int64_t device);
    /* Follows every `open`, whatever that returned. */
    void (*close)(strata_context *context);
    /* Makes the context's device current, and then puts back what was. */
    strata_status (*enter)(strata_context *context);
    strata_status (*leave)(strata_context *context);
} DeviceOps;

typedef struct {
    /* The allocator of a context that was given none. A shortage of memory is NULL and STRATA_OK.
     */
    strata_status (*allocate)(strata_context *context, size_t bytes, void **pointer);
    void (*release)(strata_context *context, void *pointer, size_t bytes);
    /* Gives up what that allocator keeps for later. The stream is idle. */
    strata_status (*trim)(strata_context *context);
    /* Makes another stream wait for the work so far. */
    strata_status (*hand_over)(strata_context *context, void *stream);
    /* These two only enqueue. Either side of a copy may be host memory. */
    strata_status (*copy)(strata_context *context, void *target, const void *source, size_t bytes);
    strata_status (*fill)(strata_context *context, void *target, int byte, size_t bytes);
    strata_status (*synchronize)(strata_context *context);
    /* All the memory that the device has, free or not. */
    strata_status (*total_bytes)(strata_context *context, size_t *bytes);
    bool (*can_address)(strata_context *context, const void *pointer);
    bool (*is_capturing)(strata_context *context);
} RuntimeOps;

/* Each part after `graphs` has a header of its own in this folder. */
typedef struct {
    strata_backend kind;
    const DeviceOps *device;
    const RuntimeOps *runtime;
    const GraphOps *graphs; /* NULL if launches cost nothing. */
    const struct PatternOps *pattern;
    const struct ValueOps *values;
    const struct TriangularOps *triangular;
    const struct BlockOps *blocks;
    const struct VectorOps *vector;
    const struct AlgebraOps *algebra;
    const struct FactorOps *factor;
    const struct JacobiSweepOps *jacobi_sweep;
    const struct MultigridOps *multigrid;
    const struct DirectOps *direct;
    const struct CouplingOps *coupling;
} Backend;

#endif
