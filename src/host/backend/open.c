/* Making a context: the one place that names the back ends, and chooses between them. */
#include "backend/cpu/cpu.h"
#include "core/arguments.h"
#ifdef STRATA_WITH_CUDA
#include "backend/cuda/cuda.h"
#endif

#include <inttypes.h>
#include <stdlib.h>

static strata_status open_backend(strata_context *context, const Backend *backend, int64_t device)
{
    context->backend = backend;
    return backend->device->open(context, device);
}

static strata_status open_gpu(strata_context *context, int64_t device)
{
#ifdef STRATA_WITH_CUDA
    return open_backend(context, &cuda_backend, device);
#else
    (void)context;
    (void)device;
    return FAIL(STRATA_ERROR_NO_DEVICE,
                "no GPU: this Strata was built without CUDA; build it again with nvcc on the PATH");
#endif
}

static strata_status choose_backend(strata_context *context, const strata_context_options *options)
{
    if (options->backend == STRATA_BACKEND_CPU) {
        return open_backend(context, &cpu_backend, -1);
    }
    const strata_status status = open_gpu(context, options->use_device ? options->device : -1);
    const bool wants_gpu =
        options->backend == STRATA_BACKEND_GPU || options->use_device || options->stream != NULL;
    if (status == STRATA_ERROR_NO_DEVICE && !wants_gpu) {
        if (context->backend != NULL) {
            context->backend->device->close(context);
        }
        return open_backend(context, &cpu_backend, -1);
    }
    return status;
}

static strata_status initialize(strata_context *context, const strata_context_options *options)
{
    context->references = 1;
    context->buffers.context = context;
    context->stream = options->stream;
    context->allocate = options->allocate;
    context->release = options->release;
    context->allocator_user = options->user;
    TRY(choose_backend(context, options));
    return context_allocate_bytes(context, MAILBOX_BYTES, &context->mailbox);
}

int64_t strata_device_count(void)
{
#ifdef STRATA_WITH_CUDA
    return cuda_device_count();
#else
    return 0;
#endif
}

strata_status strata_context_create(const strata_context_options *options, strata_context **context)
{
    REQUIRE_GIVEN(context);
    *context = NULL;
    strata_context_options chosen;
    TRY(READ_STRUCT(options, &chosen));
    TRY(check_tag(chosen.backend, STRATA_BACKEND_CPU, "backend"));
    REQUIRE(chosen.device >= 0, "device is %" PRId64 "; CUDA numbers them from 0", chosen.device);
    REQUIRE(chosen.device == 0 || chosen.use_device, "device is set but use_device is not");
    REQUIRE((chosen.allocate == NULL) == (chosen.release == NULL),
            "give both allocate and release, or neither");

    strata_context *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return FAIL(STRATA_ERROR_OUT_OF_MEMORY, "out of host memory for a context");
    }
    const strata_status status = initialize(made, &chosen);
    if (status != STRATA_OK) {
        strata_context_destroy(made);
        return status;
    }
    *context = made;
    return STRATA_OK;
}
