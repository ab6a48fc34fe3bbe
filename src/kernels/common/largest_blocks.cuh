// For the __launch_bounds__ of a kernel that wants as many threads under way as the GPU can hold.
#ifndef STRATA_KERNELS_COMMON_LARGEST_BLOCKS_CUH
#define STRATA_KERNELS_COMMON_LARGEST_BLOCKS_CUH

// How many blocks of 1,024 threads a processor holds. Two leave each thread 32 registers.
constexpr int resident_largest_blocks()
{
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
    return 2;
#else
    return 1;
#endif
}

#endif
