/* Device memory for callers who make no CUDA calls of their own. */
#include "core/arrays.h"
#include "core/transfer.h"

#include <inttypes.h>

strata_status strata_buffer_create(strata_context *context, int64_t bytes, void **buffer)
{
    REQUIRE_GIVEN(buffer);
    *buffer = NULL;
    REQUIRE_GIVEN(context);
    REQUIRE(bytes >= 0, "bytes is negative: %" PRId64, bytes);
    *buffer = arena_bytes(&context->buffers, (size_t)bytes);
    TRY(arena_status(&context->buffers));
    context->references++;
    return STRATA_OK;
}

void strata_buffer_destroy(strata_context *context, void *buffer)
{
    if (context != NULL && arena_free(&context->buffers, buffer)) {
        strata_context_destroy(context);
    }
}

strata_status strata_buffer_copy(strata_context *context, int64_t bytes,
                                 strata_memory source_memory, const void *source,
                                 strata_memory target_memory, void *target)
{
    REQUIRE_GIVEN(context);
    REQUIRE(bytes >= 0, "bytes is negative: %" PRId64, bytes);
    TRY(check_tag(source_memory, STRATA_DEVICE, "source_memory"));
    TRY(check_tag(target_memory, STRATA_DEVICE, "target_memory"));
    TRY(check_array(context, source_memory, source, bytes, 1, "source"));
    TRY(check_array(context, target_memory, target, bytes, 1, "target"));
    if (source != target) {
        TRY(check_disjoint((Extent){"source", source, (size_t)bytes},
                           (Extent){"target", target, (size_t)bytes}));
    }
    const strata_memory memory = source_memory == STRATA_HOST ? STRATA_HOST : target_memory;
    return ON_DEVICE(context, caller_copy(context, memory, target, source, (size_t)bytes));
}
