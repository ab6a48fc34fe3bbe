/* The passes of common/contract/coupling_ops.h. */
#ifndef STRATA_KERNELS_COUPLING_COUPLING_H
#define STRATA_KERNELS_COUPLING_COUPLING_H

#include "common/contract/coupling_ops.h"
#include "kernels/common/launcher.h"

/* 1 or 0 for each row, ready for a scan. */
LAUNCHER launch_flag_zero_diagonals(cudaStream_t stream, Sparse a, int32_t *flags);
LAUNCHER launch_place_field(cudaStream_t stream, Fields fields, int32_t field, int32_t *places);
LAUNCHER launch_copy_fields(cudaStream_t stream, FieldCopy copy);
LAUNCHER launch_write_node_rows(cudaStream_t stream, NodeRows out);

#endif
