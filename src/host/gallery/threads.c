#include "gallery/threads.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

enum { MAX_THREADS = 64, MIN_ROWS_A_THREAD = 4096 };

int gallery_threads(int32_t rows)
{
    const int32_t useful = 1 + rows / MIN_ROWS_A_THREAD;
    cpu_set_t allowed;
    const int cores =
        sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : MAX_THREADS;
    const int wanted = cores < useful ? cores : useful;
    return wanted < MAX_THREADS ? wanted : MAX_THREADS;
}

/* The caller takes the first share, and any whose thread cannot start. */
void share_out(int32_t items, int threads, void *(*work)(void *share), const void *job)
{
    Share shares[MAX_THREADS];
    pthread_t handles[MAX_THREADS] = {0};
    bool started[MAX_THREADS] = {false};
    for (int t = threads - 1; t >= 0; t--) {
        shares[t] = (Share){job, t, (int32_t)((int64_t)items * t / threads),
                            (int32_t)((int64_t)items * (t + 1) / threads)};
        started[t] = t > 0 && pthread_create(&handles[t], NULL, work, &shares[t]) == 0;
        if (!started[t]) {
            work(&shares[t]);
        }
    }
    for (int t = 0; t < threads; t++) {
        if (started[t]) {
            pthread_join(handles[t], NULL);
        }
    }
}
