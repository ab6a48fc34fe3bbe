/* A back end's steps towards the pattern of incomplete factors. backend.h has the common
 * rules. */
#ifndef STRATA_COMMON_CONTRACT_FACTOR_OPS_H
#define STRATA_COMMON_CONTRACT_FACTOR_OPS_H

#include "common/contract/algebra_ops.h"

/* A pattern, and where in a matrix's values each entry's is: -1 for nowhere, and NULL for all at
 * their own positions. */
typedef struct {
    Csr csr;
    const int32_t *sources;
} Sourced;

/* If `mirrors`, the pattern's lower triangle stands for its upper one too. */
HOST_DEVICE int32_t source_at(Sourced pattern, bool mirrors, int32_t row, int32_t column)
{
    const int32_t entry = mirrors && column > row ? find_mirror(pattern.csr, row, column)
                                                  : find_entry(pattern.csr, row, column);
    return entry >= 0 ? source_of(pattern.sources, entry) : -1;
}

typedef struct FactorOps {
    /* A lower bound on the entries of A B, in the time of a pass over A: the sum over A's rows of
     * the longest row of B that each names. */
    strata_status (*bound_product)(strata_context *context, Csr a, Csr b, int64_t *least);
    /* The pattern of the entries that A has and B lacks. */
    strata_status (*subtract)(Csr a, Csr b, CsrBuilder *c);
    /* source_at for each entry of `wider`. Only enqueues. */
    strata_status (*locate)(strata_context *context, Sourced pattern, bool mirrors, Csr wider,
                            int32_t *sources);
} FactorOps;

#endif
