#include "support/heap.h"

#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#ifdef STRATA_WITH_AMD
#include <SuiteSparse_config.h>
#endif

void *watched_malloc(size_t bytes) __asm__("__wrap_malloc");
void *watched_calloc(size_t count, size_t bytes) __asm__("__wrap_calloc");
void *watched_realloc(void *block, size_t bytes) __asm__("__wrap_realloc");
void watched_free(void *block) __asm__("__wrap_free");
locale_t watched_newlocale(int mask, const char *name, locale_t base) __asm__("__wrap_newlocale");
int watched_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                           void *(*start)(void *), void *argument) __asm__("__wrap_pthread_create");

Heap heap;

static bool has_room(size_t bytes)
{
    size_t largest = heap.largest_request;
    while (bytes > largest &&
           !atomic_compare_exchange_weak(&heap.largest_request, &largest, bytes)) {
    }
    const int64_t request = ++heap.requests;
    const bool is_past = heap.failing_request > 0 && request > heap.failing_request;
    if (request == heap.failing_request || (is_past && heap.stays_full)) {
        errno = ENOMEM;
        return false;
    }
    return true;
}

static void *counted(void *block)
{
    heap.blocks += block != NULL;
    return block;
}

void *watched_malloc(size_t bytes)
{
    return has_room(bytes) ? counted(malloc(bytes)) : NULL;
}

void *watched_calloc(size_t count, size_t bytes)
{
    return has_room(count * bytes) ? counted(calloc(count, bytes)) : NULL;
}

void *watched_realloc(void *block, size_t bytes)
{
    if (block == NULL) {
        return watched_malloc(bytes);
    }
    return has_room(bytes) ? realloc(block, bytes) : NULL;
}

void watched_free(void *block)
{
    heap.blocks -= block != NULL;
    free(block);
}

locale_t watched_newlocale(int mask, const char *name, locale_t base)
{
    return has_room(0) ? newlocale(mask, name, base) : (locale_t)0;
}

int watched_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                           void *(*start)(void *), void *argument)
{
    return has_room(0) && !heap.lacks_threads ? pthread_create(thread, attributes, start, argument)
                                              : EAGAIN;
}

#ifdef STRATA_WITH_AMD
/* Scotch has no such hook, and does not survive every failure. */
__attribute__((constructor)) static void watch_amd(void)
{
#if SUITESPARSE_MAIN_VERSION >= 7
    SuiteSparse_config_malloc_func_set(watched_malloc);
    SuiteSparse_config_free_func_set(watched_free);
#else
    SuiteSparse_config.malloc_func = watched_malloc;
    SuiteSparse_config.free_func = watched_free;
#endif
}
#endif
