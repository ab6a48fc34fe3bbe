#include "kernels/coupling/coupling.h"

#include "backend/cuda/cuda.h"

static strata_status rank_zero_diagonals(strata_context *context, Sparse a, int32_t *ranks,
                                         int32_t *total)
{
    TRY(CUDA(launch_flag_zero_diagonals(context->stream, a, ranks)));
    return scan_to_offsets(context, ranks, a.csr.rows, "the size of a field", total);
}

static strata_status place_field(strata_context *context, Fields fields, int32_t field,
                                 int32_t *places)
{
    return CUDA(launch_place_field(context->stream, fields, field, places));
}

static strata_status copy_fields(strata_context *context, FieldCopy copy)
{
    return CUDA(launch_copy_fields(context->stream, copy));
}

static strata_status write_node_rows(strata_context *context, NodeRows out)
{
    return CUDA(launch_write_node_rows(context->stream, out));
}

const CouplingOps cuda_coupling_ops = {
    .rank_zero_diagonals = rank_zero_diagonals,
    .place_field = place_field,
    .copy_fields = copy_fields,
    .write_node_rows = write_node_rows,
};
