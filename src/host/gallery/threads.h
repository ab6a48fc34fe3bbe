/* Sharing a job of numbered items among the host's threads, for the length of one call. */
#ifndef STRATA_GALLERY_THREADS_H
#define STRATA_GALLERY_THREADS_H

#include <stdint.h>

/* One thread's part of a job. */
typedef struct {
    const void *job;
    int index;
    int32_t first;
    int32_t end;
} Share;

/* As many as are useful for so many rows, or as the cores that this thread may run on. */
int gallery_threads(int32_t rows);

/* Calls `work` with each thread's Share of the items, and waits for them all. */
void share_out(int32_t items, int threads, void *(*work)(void *share), const void *job);

#endif
