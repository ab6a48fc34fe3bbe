// A thread owns a row or a node, and reads nothing that another writes.
#include "kernels/coupling/coupling.h"

#include "kernels/common/for_each.cuh"

cudaError_t launch_flag_zero_diagonals(cudaStream_t stream, Sparse a, int32_t *flags)
{
    return for_each(stream, a.csr.rows,
                    [=] __device__(int32_t row) { flags[row] = has_zero_diagonal(a, row); });
}

cudaError_t launch_place_field(cudaStream_t stream, Fields fields, int32_t field, int32_t *places)
{
    return for_each(stream, all_rows(fields), [=] __device__(int32_t row) {
        places[row] = place_if_in_field(fields, field, row);
    });
}

cudaError_t launch_copy_fields(cudaStream_t stream, FieldCopy copy)
{
    return for_each(stream, all_rows(copy.fields),
                    [=] __device__(int32_t row) { copy_field_row(copy, row); });
}

cudaError_t launch_write_node_rows(cudaStream_t stream, NodeRows out)
{
    return for_each(stream, out.shape.nodes + 1,
                    [=] __device__(int32_t row) { write_node_row(out, row); });
}
