/* Shares a loop among the host's cores. */
#ifndef BENCH_APPLICATIONS_THREADS_H
#define BENCH_APPLICATIONS_THREADS_H

#include <stdint.h>

/* Does items first to end - 1. */
typedef void RangeWork(const void *job, int32_t first, int32_t end);

/* Covers items 0 to count - 1 with ranges that run at once, and waits for them. */
void work_in_ranges(int32_t count, RangeWork *work, const void *job);

#endif
