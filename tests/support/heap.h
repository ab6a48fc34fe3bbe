/* The host memory that the library and its zlib ask for. tests/meson.build sends their calls here,
 * and nobody else's. */
#ifndef STRATA_TESTS_HEAP_H
#define STRATA_TESTS_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int64_t requests;
    int64_t failing_request; /* Which one fails, counting from 1. */
    bool stays_full;         /* So do all after it. */
    size_t largest_request;
} Heap;

extern _Thread_local Heap heap;

/* Those that all threads hold. */
int64_t heap_blocks(void);

#endif
