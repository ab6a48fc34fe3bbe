/* The inside of a context, and the services that every layer gets from it. */
#ifndef STRATA_CORE_CONTEXT_H
#define STRATA_CORE_CONTEXT_H

#include "common/contract/backend.h"
#include "core/error.h"

enum { MAILBOX_BYTES = 512 };

struct strata_context {
    const Backend *backend;
    int64_t references;
    void *stream;
    int device;
    int processors;
    char device_name[256];

    void *primary_context; /* The device's, as the CUDA driver knows it. */
    int entries;           /* Nested context_enter calls. */
    bool switched_device;  /* Whether the outermost call changed the current device. */

    strata_allocate_fn allocate; /* NULL for the back end's own. */
    strata_release_fn release;
    void *allocator_user;
    struct MemoryPool *pool; /* Of the back end's own allocator, or NULL. */
    int64_t current_bytes;
    int64_t peak_bytes;

    Arena buffers; /* The caller's, from strata_buffer_create. */
    void *mailbox; /* Device bytes in which a kernel leaves a small result for the host. */
};

/* Evaluates a call with the context's device current, and then restores the caller's. Every public
 * function that reaches a back end does so through this. */
#define ON_DEVICE(context, call) \
    context_leave((context), context_enter(context) ? (call) : STRATA_ERROR_DEVICE)

bool context_enter(strata_context *context);
strata_status context_leave(strata_context *context, strata_status status);

/* Zeroed host memory for an object, which keeps the context alive until context_free_object. */
strata_status context_new_object(strata_context *context, size_t bytes, void **object);
void context_free_object(strata_context *context, void *object);

/* The arena's source of device memory. */
strata_status context_allocate_bytes(strata_context *context, size_t bytes, void **pointer);
void context_release_bytes(strata_context *context, void *pointer, size_t bytes);

bool context_is_capturing(strata_context *context);

/* Fails with STRATA_ERROR_CAPTURE if the stream is being captured, so that `action` cannot wait or
 * allocate. */
strata_status context_refuse_capture(strata_context *context, const char *action);

/* Whether a transpose that was not declared can be prepared now: not under capture, and not after
 * an update was captured, as that graph refreshes only the copies that existed then. */
strata_status context_allow_late_transpose(strata_context *context, bool update_was_captured);

#endif
