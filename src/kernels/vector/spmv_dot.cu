// A solver's product: y = A x and u.y together, unless the solve has stopped.
#include "kernels/common/for_each.cuh"
#include "kernels/common/overlap.cuh"
#include "kernels/spmv/block_row_sums.cuh"
#include "kernels/vector/reduction.cuh"

namespace
{

static_assert(chunk_threads == block_threads && int{SPMV_CHUNK_LENGTH} >= LEAST_PRODUCT_PIECE);

// Which block finishes a shared row depends on timing, so the dot product is taken over the parts.
template <typename T>
struct DottedSum : RowSink {
    T *y;
    const T *u; // May be null.
    bool conjugates;
    Wide<T> dot[1];

    __device__ T weight_of(int32_t row) const
    {
        return u != nullptr ? conjugate_if(conjugates, __ldg(u + row)) : 0;
    }

    __device__ void see_part(T weight, T part)
    {
        dot[0] += Wide<T>{part} * weight;
    }

    __device__ void store(int32_t row, T sum) const
    {
        y[row] = sum;
    }
};

// In a long grid, a fence at the end of every block would cost more than a second kernel does.
template <typename Sum>
__device__ void leave_dot(const Space &space, const Sum (&dot)[1], bool concludes, Step step)
{
    if (concludes) {
        conclude(space, dot, {0, 1, step});
    } else if (step != STEP_NONE) {
        const double total = block_totals(dot);
        if (threadIdx.x < parts_v<Sum>) {
            space.product_partials[blockIdx.x * parts_v<Sum> + threadIdx.x] = total;
        }
    }
}

template <typename T, bool concludes>
__global__ void __launch_bounds__(chunk_threads, resident_chunks<T>)
    multiply_kernel(Space space, SpmvPlan plan, RowSums<T, T> product, DottedSum<T> sink, Step step)
{
    // The plan is constant, so its loads can start at once, and share a wait with the stop flag's.
    const Chunk chunk(plan, blockIdx.x);
    await_earlier_kernels();
    if (space_is_stopped(&space)) {
        return;
    }
    sum_chunk_rows(plan, chunk, product, sink);
    leave_dot(space, sink.dot, concludes, step);
}

// There are partials for as many blocks as the plan has chunks, so the grid may have to stride.
template <typename Sums, typename T>
__global__ void __launch_bounds__(block_threads, resident_block_sums)
    multiply_blocks_kernel(Space space, Sums sums, DottedSum<T> sink, bool concludes, Step step)
{
    await_earlier_kernels();
    if (space_is_stopped(&space)) {
        return;
    }
    const int64_t places = int64_t{sums.graph.rows} << sums.team_bits;
    for (int64_t first = int64_t{blockIdx.x} * block_threads; first < places;
         first += int64_t{gridDim.x} * block_threads) {
        sums.sum_into(sink, first + thread_in_block());
    }
    leave_dot(space, sink.dot, concludes, step);
}

// A few for each thread, to keep the second kernel's own partials few.
constexpr int pieces_per_block = 4 * block_threads;

template <typename Sum>
__global__ void add_pieces(Space space, int32_t pieces, Step step)
{
    await_earlier_kernels();
    if (space_is_stopped(&space)) {
        return;
    }
    Sum sum[1] = {};
    for_own_share(pieces, [&](int32_t k) {
        sum[0] += reinterpret_cast<const Sum *>(space.product_partials)[k];
    });
    conclude(space, sum, {0, 1, step});
}

template <typename T>
cudaError_t spmv_dot(cudaStream_t stream, const Space &space, const SpmvPlan &plan,
                     const Spmv &given, const void *dot_with, Step step)
{
    const RowSums<T, T> product = {given.csr, static_cast<const T *>(given.values),
                                   static_cast<const T *>(given.x)};
    const DottedSum<T> sink = {
        {}, static_cast<T *>(given.y), static_cast<const T *>(dot_with), !space.is_bilinear, {}};
    int32_t pieces = plan.chunks;
    const auto concludes = [&] {
        return step != STEP_NONE && pieces > 0 && pieces <= MAX_PARTIALS;
    };
    if (!goes_by_blocks<T>(plan)) {
        TRY_LAUNCH(
            launch_overlapped(concludes() ? multiply_kernel<T, true> : multiply_kernel<T, false>,
                              {pieces}, stream, space, plan, product, sink, step));
    } else {
        TRY_LAUNCH(with_block_sums(plan, product, [&](auto sums) {
            const int64_t blocks = sums.grid().blocks;
            pieces = static_cast<int32_t>(divide_up(blocks, divide_up(blocks, pieces)));
            return launch_overlapped(multiply_blocks_kernel<decltype(sums), T>, {pieces}, stream,
                                     space, sums, sink, concludes(), step);
        }));
    }
    if (concludes() || step == STEP_NONE) {
        return cudaSuccess;
    }
    const Grid grid = {std::clamp<int64_t>(pieces / pieces_per_block, 1, MAX_PARTIALS)};
    return launch_overlapped(add_pieces<Wide<T>>, grid, stream, space, pieces, step);
}

} // namespace

cudaError_t launch_spmv_dot(cudaStream_t stream, const Space *space, const SpmvPlan *plan,
                            const Spmv *product, const void *dot_with, Step step)
{
    return dispatch(space->type, [&](auto t) {
        return spmv_dot<decltype(t)>(stream, *space, *plan, *product, dot_with, step);
    });
}
