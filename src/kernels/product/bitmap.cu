// The lengths, and then the columns, of a product's longest rows, by a bitmap, which needs no sort.
#include "kernels/common/access.cuh"
#include "kernels/common/shared_memory.cuh"
#include "kernels/product/words.cuh"

namespace
{

// A window of columns as one bit each. A thread owns 32 of its words, and a summary of which are in
// use, so that reading a sparse window costs little.
template <int threads>
struct alignas(16) Window {
    using Team = BlockTeam<threads>;
    static constexpr int32_t words = threads * WARP;
    static constexpr int few_columns = 8; // A sector of them for each thread.

    uint32_t masks[words];
    uint32_t summaries[threads];
    int32_t next_start;
    typename Team::Storage storage;

    // Skewed, so that neither a thread's words nor the same word of every thread share a bank.
    __device__ uint32_t &mask(int word)
    {
        return masks[word ^ ((word >> warp_bits) & (WARP - 1))];
    }

    // Sets the row's bits from word `start` on, and gives the first word past the window that has
    // any, or no_column. add(k, mask, old) hears what word k held before each mask.
    template <typename Add>
    __device__ int32_t collect(const Symbolic &symbolic, int32_t row, int32_t start, Add add)
    {
        Team::sync();
        fill_shared<Team>(masks, 0);
        summaries[threadIdx.x] = 0;
        if (threadIdx.x == 0) {
            next_start = no_column;
        }
        const WordRows &b = symbolic.b;
        int32_t beyond = no_column;
        const auto span_of = [&](int32_t k) {
            const Span all = row_span(b.csr, k);
            if (b.csr.cols <= words * WARP) {
                return all;
            }
            const auto reach = [&](int32_t from, int32_t index) {
                return partition_point({from, all.end},
                                       [&](int32_t e) { return load_word(b, e).index < index; });
            };
            const int32_t begin = reach(all.begin, start);
            const int32_t end = reach(begin, start + words);
            beyond = end < all.end ? min(beyond, load_word(b, end).index) : beyond;
            return Span{begin, end};
        };
        const auto set = [&](ColumnWord word, bool is_dealt) {
            if (is_dealt) {
                const int k = word.index - start;
                add(k, word.mask, atomicOr(&mask(k), word.mask));
            }
        };
        Team team(storage);
        for_each_word(team, symbolic.a, b, {row_span(symbolic.a, row)}, span_of, set,
                      [] { return true; });
        if (beyond != no_column) {
            atomicMin(&next_start, beyond);
        }
        Team::sync();
        return next_start;
    }

    template <typename Body>
    __device__ void for_own_words(Body body)
    {
        for (uint32_t rest = summaries[threadIdx.x]; rest != 0; rest &= rest - 1) {
            body(thread_in_block() * WARP + lowest_lane(rest));
        }
    }

    // This thread has `count` columns, which go from `place` on. Where a warp has many, it reads
    // each thread's words together, so that its stores fall side by side.
    __device__ void write(int32_t start, int count, int place, int32_t *columns)
    {
        if (warp_total(count) <= few_columns * WARP) {
            columns += place;
            for_own_words([&](int k) { columns = spell_out({start + k, mask(k)}, columns); });
            return;
        }
        for (unsigned rest = __ballot_sync(all_lanes, count > 0); rest != 0; rest &= rest - 1) {
            const int owner = lowest_lane(rest);
            const int k = (warp_in_block() * WARP + owner) * WARP + lane_id();
            const ColumnWord word = {start + k, mask(k)};
            const int before = warp_prefix_sum(__popc(word.mask)) - __popc(word.mask);
            spell_out(word, columns + __shfl_sync(all_lanes, place, owner) + before);
        }
    }
};

// A block owns a row, and moves its window past the stretches where the row has no columns.
template <int threads>
__global__ void __launch_bounds__(threads) count_in_windows(Symbolic symbolic)
{
    const int32_t row = symbolic.block_rows[blockIdx.x];
    if (symbolic.bins[row] != BIN_BITMAP) {
        return;
    }
    int count = 0;
    for (int32_t start = 0; start != no_column;) {
        start = dynamic_shared<Window<threads>>()->collect(
            symbolic, row, start,
            [&](int, uint32_t mask, uint32_t old) { count += __popc(mask & ~old); });
    }
    count = block_prefix(count).total;
    if (threadIdx.x == 0) {
        symbolic.offsets[row] = count;
    }
}

template <int threads>
__global__ void __launch_bounds__(threads) list_in_windows(Symbolic symbolic, int32_t *columns)
{
    Window<threads> &window = *dynamic_shared<Window<threads>>();
    const int32_t row = symbolic.block_rows[blockIdx.x];
    if (symbolic.bins[row] != BIN_BITMAP) {
        return;
    }
    columns += symbolic.offsets[row];
    for (int32_t start = 0; start != no_column;) {
        const int32_t next_start =
            window.collect(symbolic, row, start, [&](int k, uint32_t, uint32_t old) {
                if (old == 0) {
                    atomicOr(&window.summaries[k >> warp_bits], 1U << (k & (WARP - 1)));
                }
            });
        int count = 0;
        window.for_own_words([&](int k) { count += __popc(window.mask(k)); });
        const Prefix place = block_prefix(count);
        window.write(start, count, place.before, columns);
        columns += place.total;
        start = next_start;
    }
}

using LargeWindow = Window<WINDOW_COLUMNS / WARP / WARP>;

// For a narrow B, and for GPUs with less shared memory.
using SmallWindow = Window<LargeWindow::Team::size / 2>;

template <typename Chosen>
cudaError_t mark_rows(cudaStream_t stream, const Symbolic &symbolic, int32_t *columns)
{
    constexpr int threads = Chosen::Team::size;
    const Grid grid = {symbolic.block_row_count, threads, sizeof(Chosen)};
    return columns == nullptr
               ? launch_roomy(count_in_windows<threads>, grid, stream, symbolic)
               : launch_roomy(list_in_windows<threads>, grid, stream, symbolic, columns);
}

} // namespace

cudaError_t launch_bitmap(cudaStream_t stream, const Symbolic *symbolic, int32_t *columns)
{
    int device = 0;
    int shared_limit = 0;
    TRY_LAUNCH(cudaGetDevice(&device));
    TRY_LAUNCH(
        cudaDeviceGetAttribute(&shared_limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
    const bool is_large = symbolic->b.csr.cols > SmallWindow::words * WARP &&
                          sizeof(LargeWindow) < static_cast<size_t>(shared_limit);
    return is_large ? mark_rows<LargeWindow>(stream, *symbolic, columns)
                    : mark_rows<SmallWindow>(stream, *symbolic, columns);
}
