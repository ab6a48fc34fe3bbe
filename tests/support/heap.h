/* The host memory that the library, its zlib and AMD ask for. tests/meson.build and heap.c send
 * their calls here, and nobody else's. */
#ifndef STRATA_TESTS_HEAP_H
#define STRATA_TESTS_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of all threads together. */
typedef struct {
    _Atomic int64_t requests;
    int64_t failing_request; /* Which one fails, counting from 1. */
    bool stays_full;         /* So do all after it. */
    bool lacks_threads;      /* No thread can be started. */
    _Atomic size_t largest_request;
    _Atomic int64_t blocks; /* Those that are held. */
} Heap;

extern Heap heap;

#endif
