/* A quick search for fill of a high level, in a few rows of U and a few columns of L. */
#ifndef STRATA_TRIANGULAR_FILL_SAMPLE_H
#define STRATA_TRIANGULAR_FILL_SAMPLE_H

#include "core/context.h"

/* `a` has a full diagonal. `found` proves that some fill has a level in the span, but the opposite
 * proves nothing. The search gives up rather than hold more than `most_entries`. */
strata_status fill_sample(strata_context *context, Csr a, Span levels, int64_t most_entries,
                          bool *found);

#endif
