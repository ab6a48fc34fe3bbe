/* The examples' way with errors. A real code would pass the status up. */
#ifndef EXAMPLES_CHECK_H
#define EXAMPLES_CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <strata/strata.h>

static inline void check(strata_status status)
{
    if (status != STRATA_OK) {
        fprintf(stderr, "%s\n", strata_error_message());
        exit(1);
    }
}

#endif
