/* A caller's allocator that counts, fails on request, and fills fresh memory with values that spoil
 * any result which depends on them. */
#ifndef STRATA_TESTS_ALLOCATOR_H
#define STRATA_TESTS_ALLOCATOR_H

#include <stdbool.h>
#include <strata/context.h>

/* Bytes that read, in any type, as a NaN or as a number close to overflow. */
enum { POISON_NAN = 0xFF, POISON_HUGE = 0x7F };

typedef struct {
    strata_backend backend;
    int poison;
    int64_t requests;
    int64_t failing_request; /* Which one gets NULL, counting from 1. */
    int64_t live_bytes;
} TestAllocator;

/* Options for a context that uses the allocator. */
strata_context_options allocator_options(TestAllocator *allocator);

/* With HMM or ATS, any host memory is device memory too. */
bool gpu_reaches_host_memory(void);

#endif
