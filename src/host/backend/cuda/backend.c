/* The CUDA back end's table. */
#include "backend/cuda/cuda.h"

const Backend cuda_backend = {
    .kind = STRATA_BACKEND_GPU,
    .device = &cuda_device_ops,
    .runtime = &cuda_runtime_ops,
    .graphs = &cuda_graph_ops,
    .pattern = &cuda_pattern_ops,
    .values = &cuda_value_ops,
    .triangular = &cuda_triangular_ops,
    .vector = &cuda_vector_ops,
    .algebra = &cuda_algebra_ops,
    .multigrid = &cuda_multigrid_ops,
    .direct = &cuda_direct_ops,
    .blocks = &cuda_block_ops,
    .coupling = &cuda_coupling_ops,
    .factor = &cuda_factor_ops,
    .jacobi_sweep = &cuda_jacobi_sweep_ops,
};
