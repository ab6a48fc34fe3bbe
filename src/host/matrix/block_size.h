/* Finding from a pattern how many unknowns a node has. */
#ifndef STRATA_MATRIX_BLOCK_SIZE_H
#define STRATA_MATRIX_BLOCK_SIZE_H

#include "core/context.h"

/* The largest size up to 8 at which the rows of a node reach the same other nodes, in nearly all of
 * a sample of the nodes; or 1. It waits for the device. */
strata_status find_block_size(strata_context *context, Csr csr, int32_t *block_size);

#endif
