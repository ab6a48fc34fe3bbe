#include "program.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void require(bool condition, const char *cause)
{
    if (!condition) {
        fprintf(stderr, "%s: %s\n", program_invocation_short_name, cause);
        exit(EXIT_FAILURE);
    }
}

void check(strata_status status)
{
    require(status == STRATA_OK, strata_error_message());
}

double now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return 1e3 * (double)time.tv_sec + 1e-6 * (double)time.tv_nsec;
}

strata_context *open_context(strata_backend backend)
{
    const strata_context_options options = {.size = sizeof options, .backend = backend};
    strata_context *context = NULL;
    check(strata_context_create(&options, &context));
    return context;
}
