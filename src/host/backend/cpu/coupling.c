/* Splitting vectors by field and merging them again, and CPR's rows of ones. */
#include "backend/cpu/cpu.h"
#include "common/contract/coupling_ops.h"

static strata_status rank_zero_diagonals(strata_context *context, Sparse a, int32_t *ranks,
                                         int32_t *total)
{
    (void)context;
    ranks[0] = 0;
    for (int32_t row = 0; row < a.csr.rows; row++) {
        ranks[row + 1] = ranks[row] + has_zero_diagonal(a, row);
    }
    *total = ranks[a.csr.rows];
    return STRATA_OK;
}

static strata_status place_field(strata_context *context, Fields fields, int32_t field,
                                 int32_t *places)
{
    (void)context;
    for (int32_t row = 0; row < all_rows(fields); row++) {
        places[row] = place_if_in_field(fields, field, row);
    }
    return STRATA_OK;
}

static strata_status copy_fields(strata_context *context, FieldCopy copy)
{
    (void)context;
    for (int32_t row = 0; row < all_rows(copy.fields); row++) {
        copy_field_row(copy, row);
    }
    return STRATA_OK;
}

static strata_status write_node_rows(strata_context *context, NodeRows out)
{
    (void)context;
    for (int32_t row = 0; row <= out.shape.nodes; row++) {
        write_node_row(out, row);
    }
    return STRATA_OK;
}

const CouplingOps cpu_coupling_ops = {
    .rank_zero_diagonals = rank_zero_diagonals,
    .place_field = place_field,
    .copy_fields = copy_fields,
    .write_node_rows = write_node_rows,
};
