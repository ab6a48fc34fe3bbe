// The passes of aggregation by nodes. A thread owns an item, and no item reads what another writes.
#include "kernels/multigrid/multigrid.h"

#include "common/multigrid/node_items.h"
#include "kernels/common/launch.cuh"

#include <array>
#include <utility>

namespace
{

template <typename T, NodePass pass>
__global__ void __launch_bounds__(block_threads) item_kernel(NodeWork work, int64_t items)
{
    work.level.type = Scalar<T>::tag;
    if (thread_in_grid() < items) {
        pass_item(pass, &work, thread_in_grid());
    }
}

template <typename T, size_t... passes>
constexpr auto item_kernels(std::index_sequence<passes...> /*all*/)
{
    return std::array{item_kernel<T, static_cast<NodePass>(passes)>...};
}

template <typename T>
cudaError_t node_pass(cudaStream_t stream, NodePass pass, const NodeWork &work)
{
    const int64_t items = node_items(pass, &work);
    return launch(item_kernels<T>(std::make_index_sequence<NODE_PASSES>{})[pass],
                  {divide_up(items, block_threads)}, stream, work, items);
}

} // namespace

cudaError_t launch_node_pass(cudaStream_t stream, NodePass pass, const NodeWork *work)
{
    return dispatch(work->level.type,
                    [&](auto t) { return node_pass<decltype(t)>(stream, pass, *work); });
}
