#include "occupier.h"

namespace
{

constexpr uint64_t timeout_ns = 10'000'000'000;

// Frequent reads of host memory clog the paths that the free multiprocessors share with the
// occupiers. The work under test would then run at a pace that the host's bus sets.
constexpr uint64_t look_interval_ns = 20'000'000;

__device__ uint64_t now_ns()
{
    uint64_t time = 0;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
    return time;
}

// One __nanosleep lasts a millisecond at most.
__device__ void sleep_for(uint64_t duration_ns)
{
    for (const uint64_t start = now_ns(); now_ns() - start < duration_ns;) {
        __nanosleep(100'000);
    }
}

__global__ void occupy_processor(Occupation *occupation)
{
    if (threadIdx.x == 0) {
        occupation->arrived[blockIdx.x] = 1;
        __threadfence_system();
        const uint64_t start = now_ns();
        while (occupation->leave == 0 && now_ns() - start < timeout_ns) {
            sleep_for(look_interval_ns);
        }
    }
    __syncthreads();
}

} // namespace

cudaError_t launch_occupiers(cudaStream_t stream, int blocks, Occupation *occupation)
{
    int bytes = 0;
    cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
    cudaFuncSetAttribute(occupy_processor, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    occupy_processor<<<blocks, 1024, bytes, stream>>>(occupation);
    return cudaGetLastError();
}
