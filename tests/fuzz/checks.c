#include "checks.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_ALLOCATION = 1 << 19 };

void report_finding(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: expected %s\nThe latest error: %s\n", file, line, condition,
            strata_error_message());
    abort();
}

static void *allocate(void *user, int64_t bytes, void *stream)
{
    (void)user;
    (void)stream;
    return bytes <= MAX_ALLOCATION ? malloc((size_t)bytes) : NULL;
}

static void release(void *user, void *pointer, int64_t bytes, void *stream)
{
    (void)user;
    (void)bytes;
    (void)stream;
    free(pointer);
}

strata_context *small_context(void)
{
    static strata_context *context;
    const strata_context_options options = {.size = sizeof options,
                                            .backend = STRATA_BACKEND_CPU,
                                            .allocate = allocate,
                                            .release = release};
    EXPECT(context != NULL || strata_context_create(&options, &context) == STRATA_OK);
    return context;
}

void check_printable(const char *text)
{
    EXPECT(*text != '\0');
    for (; *text != '\0'; text++) {
        EXPECT(*text >= ' ' && *text <= '~');
    }
}
