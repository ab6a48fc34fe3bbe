// The one home of device-wide CUB, whose every instance takes seconds to compile.
#include "kernels/common/primitives.h"

#include "kernels/common/for_each.cuh"
#include "kernels/common/warp.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace
{

// Keeps two errors from CUB. It would report as its own one that an earlier call of the
// application's has left behind. And it remembers for good how its first look at the kernels ended,
// which fails while a full device has no room to load them.
cudaError_t ready_cub(const Workspace *space)
{
    static_cast<void>(cudaGetLastError());
    int version = 0;
    return space->memory == nullptr ? cub::PtxVersionUncached(version) : cudaSuccess;
}

template <typename Key>
cudaError_t sort_pairs(cudaStream_t stream, Workspace *space, PairSort sort)
{
    return cub::DeviceRadixSort::SortPairs(space->memory, space->bytes,
                                           static_cast<const Key *>(sort.keys),
                                           static_cast<Key *>(sort.sorted_keys), sort.values,
                                           sort.sorted_values, sort.count, 0, sort.bits, stream);
}

// No sum needs the last item, but CUB would read it.
template <typename Item>
struct AllButLast {
    const Item *items;
    int64_t last;

    __host__ __device__ Item operator()(int64_t k) const
    {
        return k < last ? items[k] : 0;
    }
};

template <typename Item>
cudaError_t scan(cudaStream_t stream, Workspace *space, void *items, int64_t count)
{
    auto *sums = static_cast<Item *>(items);
    const auto addends = thrust::make_transform_iterator(thrust::counting_iterator<int64_t>(0),
                                                         AllButLast<Item>{sums, count - 1});
    return cub::DeviceScan::ExclusiveSum(space->memory, space->bytes, addends, sums, count, stream);
}

// The grid strides over the counts.
__global__ void add_up(const int32_t *counts, int32_t length, unsigned long long *total)
{
    unsigned long long own = 0;
    for_own_share(length, [&](int32_t k) { own += counts[k]; });
    add_to_total(total, own);
}

} // namespace

cudaError_t launch_add_up(cudaStream_t stream, const int32_t *counts, int32_t length,
                          unsigned long long *total)
{
    return launch(add_up, striding_grid(length), stream, counts, length, total);
}

cudaError_t launch_sort_pairs(cudaStream_t stream, Workspace *space, PairSort sort)
{
    TRY_LAUNCH(ready_cub(space));
    return sort.key_width == STRATA_I64 ? sort_pairs<uint64_t>(stream, space, sort)
                                        : sort_pairs<uint32_t>(stream, space, sort);
}

cudaError_t launch_scan(cudaStream_t stream, Workspace *space, strata_index width, void *items,
                        int64_t count)
{
    TRY_LAUNCH(ready_cub(space));
    return width == STRATA_I64 ? scan<uint64_t>(stream, space, items, count)
                               : scan<uint32_t>(stream, space, items, count);
}

cudaError_t launch_count_up(cudaStream_t stream, int32_t *items, int32_t count)
{
    return for_each(stream, count, [=] __device__(int32_t i) { items[i] = i; });
}
