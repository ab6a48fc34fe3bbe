/* A context: a device, a stream and an allocator. Every other object belongs to one. */
#ifndef STRATA_CONTEXT_H
#define STRATA_CONTEXT_H

#include <strata/status.h>

/** One thread at a time may use a context and its objects. Contexts are independent. */
typedef struct strata_context strata_context;

/** Where a context computes. */
typedef enum strata_backend {
    STRATA_BACKEND_AUTO = 0, /**< A usable GPU; else the CPU, unless given a device or stream. */
    STRATA_BACKEND_GPU = 1,  /**< The GPU; it is an error if there is none. */
    STRATA_BACKEND_CPU = 2   /**< The serial reference code. */
} strata_backend;

/** Returns `bytes` of device memory, aligned to 256 and usable in `stream`'s order, or NULL. In a
 *  CPU context it returns host memory aligned as malloc's is. */
typedef void *(*strata_allocate_fn)(void *user, int64_t bytes, void *stream);

/** Takes back what a strata_allocate_fn gave. Work enqueued on `stream` may still be using it. */
typedef void (*strata_release_fn)(void *user, void *pointer, int64_t bytes, void *stream);

/** How to make a context. The stream and the allocator must outlive it and all its objects. */
typedef struct strata_context_options {
    int64_t size;
    strata_backend backend;
    int32_t use_device; /**< Non-zero: use `device`. Zero: use the thread's current CUDA device. */
    int64_t device;     /**< A CUDA device number. */
    void *stream;       /**< A cudaStream_t of that device. NULL is the legacy default stream. */
    strata_allocate_fn
        allocate; /**< Give both or neither. The default is the context's own pool. */
    strata_release_fn release;
    void *user; /**< For `allocate` and `release`. */
} strata_context_options;

/** What a context runs on, and the device memory that it and its objects hold. */
typedef struct strata_context_info {
    int64_t size;
    int64_t current_bytes;
    int64_t peak_bytes;
    const char *device_name; /**< Such as "NVIDIA H100 80GB HBM3", or "CPU". The context owns it. */
    int64_t device;          /**< The CUDA device number, or -1. */
    strata_backend backend;  /**< GPU or CPU, never AUTO. */
    int32_t reserved;
} strata_context_info;

/** The number of GPUs that CUDA sees: 0 without a driver, or in a build without CUDA. */
STRATA_API int64_t strata_device_count(void);

/** Makes a context. */
STRATA_API strata_status strata_context_create(const strata_context_options *options,
                                               strata_context **context);

/** Gives up the handle. The context lasts until its last object is destroyed, and then waits for
 *  its stream unless it was given an allocator. */
STRATA_API void strata_context_destroy(strata_context *context);

/** Fills `info`. */
STRATA_API strata_status strata_context_get_info(const strata_context *context,
                                                 strata_context_info *info);

/** Lowers the peak to the bytes held now, so that the next operation's peak can be read. */
STRATA_API strata_status strata_context_reset_peak(strata_context *context);

/** Returns to the driver the memory that the context's pool has kept for later objects: at most
 *  about a sixteenth of the device's. It waits for the stream. */
STRATA_API strata_status strata_context_trim(strata_context *context);

/** Puts all later work on another stream of the same device, after the work so far. The old stream
 *  must still exist. A CPU context takes only NULL. */
STRATA_API strata_status strata_context_set_stream(strata_context *context, void *stream);

/** Waits for everything enqueued on the context's stream. */
STRATA_API strata_status strata_context_synchronize(strata_context *context);

/** Allocates device memory, for codes that make no CUDA calls of their own. */
STRATA_API strata_status strata_buffer_create(strata_context *context, int64_t bytes,
                                              void **buffer);

/** Frees what strata_buffer_create gave, in stream order. `context` is the one that gave it, which
 *  the buffer keeps alive even after strata_context_destroy. */
STRATA_API void strata_buffer_destroy(strata_context *context, void *buffer);

/** Copies bytes in stream order. It waits for a STRATA_HOST side. The two must not overlap. */
STRATA_API strata_status strata_buffer_copy(strata_context *context, int64_t bytes,
                                            strata_memory source_memory, const void *source,
                                            strata_memory target_memory, void *target);

#endif
