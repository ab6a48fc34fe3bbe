#include "core/scope.h"

#include <stdio.h>
#include <stdlib.h>

static _Noreturn void run_out_of(const char *what)
{
    fprintf(stderr, "strata-bench: out of %s\n", what);
    exit(EXIT_CANNOT_RUN);
}

void scope_own(Scope *scope, void *object, Release release)
{
    if (scope->count == SCOPE_CAPACITY) {
        run_out_of("room in a scope");
    }
    scope->held[scope->count].object = object;
    scope->held[scope->count].release = release;
    scope->held[scope->count++].device_bytes = 0;
}

bool scope_allocate(Scope *scope, size_t bytes, void **pointer)
{
    /* cuSPARSE may ask for no bytes and still refuse a NULL buffer. */
    TRY(cudaMallocAsync(pointer, bytes > 0 ? bytes : 1, scope->device->stream));
    scope_own(scope, *pointer, NULL);
    scope->held[scope->count - 1].device_bytes = (int64_t)bytes;
    scope->device_bytes += (int64_t)bytes;
    return true;
}

void *scope_host(Scope *scope, size_t bytes)
{
    void *memory = calloc(1, bytes > 0 ? bytes : 1);
    if (memory == NULL) {
        run_out_of("host memory");
    }
    scope_own(scope, memory, free);
    return memory;
}

void scope_unwind(Scope *scope, int count)
{
    /* cuSPARSE's descriptors are not released in stream order. */
    cudaStreamSynchronize(scope->device->stream);
    while (scope->count > count) {
        const int last = --scope->count;
        if (scope->held[last].release != NULL) {
            scope->held[last].release(scope->held[last].object);
        } else {
            cudaFreeAsync(scope->held[last].object, scope->device->stream);
        }
        scope->device_bytes -= scope->held[last].device_bytes;
    }
}
