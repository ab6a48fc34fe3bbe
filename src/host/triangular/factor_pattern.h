/* The pattern of the factors: A's, mirrored or given a full diagonal, and then filled. */
#ifndef STRATA_TRIANGULAR_FACTOR_PATTERN_H
#define STRATA_TRIANGULAR_FACTOR_PATTERN_H

#include "triangular/fill.h"

typedef struct {
    Arena *arena; /* For the sources. */
    bool mirrors_lower;
    FillRule fill;

    Pattern *pattern;       /* The caller releases it, whatever the result. */
    const int32_t *sources; /* Where each entry is in A, or -1. NULL if the pattern is A's. */
} FactorPattern;

/* `given` is split. */
strata_status factor_pattern_find(FactorPattern *factors, Pattern *given);

#endif
