/* The pattern of ILU(k). */
#ifndef STRATA_TRIANGULAR_FILL_H
#define STRATA_TRIANGULAR_FILL_H

#include "matrix/pattern.h"

typedef struct {
    int64_t level;
    int64_t most_entries; /* 0 for the default. */
    int32_t block_size;   /* If the pattern is a graph of blocks, whose scalars the limit counts. */
} FillRule;

/* Sets the arrays of `filled` to a square pattern and its fill. Past a limit, it fails with
 * STRATA_ERROR_OVERFLOW before it allocates what would not fit. */
strata_status fill_find(Csr given, FillRule rule, Pattern *filled);

#endif
