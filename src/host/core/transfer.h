/* Moving bytes to, from and within a context's device. */
#ifndef STRATA_CORE_TRANSFER_H
#define STRATA_CORE_TRANSFER_H

#include "core/arena.h"
#include "core/context.h"

/* These two only enqueue. */
strata_status device_copy(strata_context *context, void *target, const void *source, size_t bytes);
strata_status device_fill(strata_context *context, void *target, int byte, size_t bytes);

/* A copy to or from the host, which has finished when it returns. */
strata_status host_copy(strata_context *context, void *target, const void *source, size_t bytes);

/* A copy to or from the caller's array: host_copy or device_copy, as `memory` asks. */
strata_status caller_copy(strata_context *context, strata_memory memory, void *target,
                          const void *source, size_t bytes);

/* The caller's input as device memory: itself, or a copy in `scratch`. */
strata_status stage_input(Arena *scratch, strata_memory memory, const void *input, size_t bytes,
                          const void **staged);

/* Device memory in which to build the caller's output: itself, or a part of `scratch`, to be
 * checked with arena_status. deliver_output then brings it to the caller. */
void *stage_output(Arena *scratch, strata_memory memory, void *output, size_t bytes);
strata_status deliver_output(strata_context *context, void *output, const void *staged,
                             size_t bytes);

#endif
