/* A kernel that keeps other work off multiprocessors, for a bounded time. */
#ifndef STRATA_TESTS_OCCUPIER_H
#define STRATA_TESTS_OCCUPIER_H

#include <cuda_runtime_api.h>
#include <strata/types.h>

enum { MAX_OCCUPIERS = 1024 };

/* In pinned memory, which both sides watch. */
typedef struct {
    volatile int32_t leave;
    volatile int32_t arrived[MAX_OCCUPIERS];
} Occupation;

/* Each block takes all the shared memory of a multiprocessor, until it is told to leave or ten
 * seconds have passed. */
STRATA_LINKAGE cudaError_t launch_occupiers(cudaStream_t stream, int blocks,
                                            Occupation *occupation);

#endif
