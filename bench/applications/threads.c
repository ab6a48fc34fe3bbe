#include "threads.h"

#include <pthread.h>
#include <stdbool.h>
#include <unistd.h>

/* Fewer items would not repay the start of a thread. */
enum { MOST_THREADS = 32, ITEMS_FOR_A_THREAD = 8192 };

typedef struct {
    RangeWork *work;
    const void *job;
    int32_t first;
    int32_t end;
    pthread_t thread;
    bool has_thread;
} Range;

static void *run_range(void *argument)
{
    const Range *range = argument;
    range->work(range->job, range->first, range->end);
    return NULL;
}

static int64_t count_ranges(int32_t count)
{
    const int64_t cores = sysconf(_SC_NPROCESSORS_ONLN);
    int64_t ranges = count / ITEMS_FOR_A_THREAD;
    ranges = ranges < cores ? ranges : cores;
    ranges = ranges < MOST_THREADS ? ranges : MOST_THREADS;
    return ranges > 1 ? ranges : 1;
}

void work_in_ranges(int32_t count, RangeWork *work, const void *job)
{
    Range ranges[MOST_THREADS];
    const int64_t total = count_ranges(count);
    for (int64_t k = 0; k < total; k++) {
        Range *range = &ranges[k];
        *range = (Range){.work = work,
                         .job = job,
                         .first = (int32_t)(count * k / total),
                         .end = (int32_t)(count * (k + 1) / total)};
        range->has_thread = k > 0 && pthread_create(&range->thread, NULL, run_range, range) == 0;
    }
    for (int64_t k = 0; k < total; k++) {
        if (ranges[k].has_thread) {
            pthread_join(ranges[k].thread, NULL);
        } else {
            run_range(&ranges[k]);
        }
    }
}
