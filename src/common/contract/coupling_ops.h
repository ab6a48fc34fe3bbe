/* A back end's part of the preconditioners for coupled physics. backend.h has the common rules.
 *
 * What happens to a row or a node is the same on both back ends, and is in common/coupling. */
#ifndef STRATA_COMMON_CONTRACT_COUPLING_OPS_H
#define STRATA_COMMON_CONTRACT_COUPLING_OPS_H

#include "common/contract/backend.h"
#include "common/coupling/fields.h"
#include "common/coupling/nodes.h"

/* All but the first only enqueue. */
typedef struct CouplingOps {
    /* The ranks of Fields whose field 1 is the rows with a zero diagonal, and their total. */
    strata_status (*rank_zero_diagonals)(strata_context *context, Sparse a, int32_t *ranks,
                                         int32_t *total);
    /* place_if_in_field for every row. */
    strata_status (*place_field)(strata_context *context, Fields fields, int32_t field,
                                 int32_t *places);
    strata_status (*copy_fields)(strata_context *context, FieldCopy copy);
    strata_status (*write_node_rows)(strata_context *context, NodeRows out);
} CouplingOps;

#endif
