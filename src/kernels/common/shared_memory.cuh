// Asking for shared memory, and finding a warp's part of it.
#ifndef STRATA_KERNELS_COMMON_SHARED_MEMORY_CUH
#define STRATA_KERNELS_COMMON_SHARED_MEMORY_CUH

#include "kernels/common/warp.cuh"

// Lets a kernel's launches ask for more than the 48 KiB that need no leave.
template <typename Kernel>
cudaError_t allow_shared_bytes(Kernel kernel, size_t bytes)
{
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                static_cast<int>(bytes));
}

// For a kernel whose launches all ask for the same.
template <typename Kernel, typename... Arguments>
cudaError_t launch_roomy(Kernel kernel, Grid grid, cudaStream_t stream, Arguments... arguments)
{
    TRY_LAUNCH(grid.blocks > 0 ? allow_shared_bytes(kernel, grid.shared_bytes) : cudaSuccess);
    return launch(kernel, grid, stream, arguments...);
}

template <typename Item>
__device__ Item *dynamic_shared()
{
    extern __shared__ uint4 shared_bytes[];
    return reinterpret_cast<Item *>(shared_bytes);
}

// This warp's array in shared memory. The compiler would otherwise work out its address at each
// use.
template <typename Item>
__device__ Item *warp_share(Item *items, int per_warp)
{
    const auto address =
        static_cast<uint32_t>(__cvta_generic_to_shared(items + warp_in_block() * per_warp));
    return static_cast<Item *>(__cvta_shared_to_generic(uniform(address)));
}

// Sets every 32 bits of an array that is aligned to 16 bytes, and a multiple of them long.
template <typename Team, typename Item, int count>
__device__ void fill_shared(Item (&items)[count], uint32_t bits)
{
    constexpr size_t bytes = count * sizeof(Item);
    static_assert(bytes % (sizeof(uint4) * Team::size) == 0);
#pragma unroll
    for (size_t first = 0; first < bytes / sizeof(uint4); first += Team::size) {
        reinterpret_cast<uint4 *>(items)[first + Team::member()] = {bits, bits, bits, bits};
    }
}

#endif
