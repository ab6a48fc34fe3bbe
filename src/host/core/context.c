#include "core/context.h"

#include "core/arguments.h"

#include <inttypes.h>
#include <stdlib.h>

void strata_context_destroy(strata_context *context)
{
    if (context != NULL && --context->references == 0) {
        if (context->mailbox != NULL) {
            context_release_bytes(context, context->mailbox, MAILBOX_BYTES);
        }
        if (context->backend != NULL) {
            context->backend->device->close(context);
        }
        free(context);
    }
}

strata_status strata_context_get_info(const strata_context *context, strata_context_info *info)
{
    REQUIRE_GIVEN(context);
    const strata_context_info result = {
        .current_bytes = context->current_bytes,
        .peak_bytes = context->peak_bytes,
        .device_name = context->device_name,
        .backend = context->backend->kind,
        .device = context->device,
    };
    return WRITE_STRUCT(info, &result);
}

strata_status strata_context_reset_peak(strata_context *context)
{
    REQUIRE_GIVEN(context);
    context->peak_bytes = context->current_bytes;
    return STRATA_OK;
}

strata_status strata_context_synchronize(strata_context *context)
{
    REQUIRE_GIVEN(context);
    return ON_DEVICE(context, context->backend->runtime->synchronize(context));
}

strata_status strata_context_trim(strata_context *context)
{
    TRY(strata_context_synchronize(context));
    return ON_DEVICE(context, context->backend->runtime->trim(context));
}

strata_status strata_context_set_stream(strata_context *context, void *stream)
{
    REQUIRE_GIVEN(context);
    if (stream != context->stream) {
        TRY(ON_DEVICE(context, context->backend->runtime->hand_over(context, stream)));
        context->stream = stream;
    }
    return STRATA_OK;
}

bool context_enter(strata_context *context)
{
    return context->entries++ > 0 || context->backend->device->enter(context) == STRATA_OK;
}

strata_status context_leave(strata_context *context, strata_status status)
{
    if (--context->entries > 0) {
        return status;
    }
    const strata_status restored = context->backend->device->leave(context);
    return status != STRATA_OK ? status : restored;
}

strata_status context_new_object(strata_context *context, size_t bytes, void **object)
{
    TRY(ON_DEVICE(context, context_refuse_capture(context, "creating an object")));
    *object = calloc(1, bytes);
    if (*object == NULL) {
        return FAIL(STRATA_ERROR_OUT_OF_MEMORY, "out of host memory for %zu bytes", bytes);
    }
    context->references++;
    return STRATA_OK;
}

void context_free_object(strata_context *context, void *object)
{
    free(object);
    strata_context_destroy(context);
}

static strata_status allocate(strata_context *context, int64_t bytes, void **pointer)
{
    TRY(context_refuse_capture(context, "allocating"));
    if (context->allocate != NULL) {
        *pointer = context->allocate(context->allocator_user, bytes, context->stream);
    } else {
        TRY(context->backend->runtime->allocate(context, (size_t)bytes, pointer));
    }
    if (*pointer == NULL) {
        return FAIL(STRATA_ERROR_OUT_OF_MEMORY,
                    "out of memory on %s: cannot add %" PRId64 " bytes to the %" PRId64
                    " that this context holds",
                    context->device_name, bytes, context->current_bytes);
    }
    context->current_bytes += bytes;
    if (context->current_bytes > context->peak_bytes) {
        context->peak_bytes = context->current_bytes;
    }
    return STRATA_OK;
}

strata_status context_allocate_bytes(strata_context *context, size_t bytes, void **pointer)
{
    return ON_DEVICE(context, allocate(context, (int64_t)bytes, pointer));
}

void context_release_bytes(strata_context *context, void *pointer, size_t bytes)
{
    context_enter(context);
    context->current_bytes -= (int64_t)bytes;
    if (context->release != NULL) {
        context->release(context->allocator_user, pointer, (int64_t)bytes, context->stream);
    } else {
        context->backend->runtime->release(context, pointer, bytes);
    }
    context_leave(context, STRATA_OK);
}

bool context_is_capturing(strata_context *context)
{
    return context->backend->runtime->is_capturing(context);
}

strata_status context_refuse_capture(strata_context *context, const char *action)
{
    if (context_is_capturing(context)) {
        return FAIL(STRATA_ERROR_CAPTURE,
                    "%s cannot be captured in a CUDA graph; do it before the capture begins",
                    action);
    }
    return STRATA_OK;
}

strata_status context_allow_late_transpose(strata_context *context, bool update_was_captured)
{
    TRY(context_refuse_capture(context, "a first use of an undeclared transpose"));
    if (update_was_captured) {
        return FAIL(STRATA_ERROR_CAPTURE,
                    "an update was captured in a CUDA graph before this first transposed use, and "
                    "replaying it would leave the transpose stale; declare transposed_use");
    }
    return STRATA_OK;
}
