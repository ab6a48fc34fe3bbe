#include "kernels/common/probe.h"

namespace
{

__global__ void probe()
{
}

} // namespace

cudaError_t load_probe_kernel(void)
{
    cudaFuncAttributes attributes = {};
    return cudaFuncGetAttributes(&attributes, probe);
}
