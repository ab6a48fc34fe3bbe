// The lengths, and then the columns, of a product's huge rows.
#include "kernels/common/for_each.cuh"
#include "kernels/common/marks.cuh"
#include "kernels/product/huge.cuh"
#include "kernels/product/words.cuh"

namespace
{

// One hand from each part of a segment that a block lays out.
constexpr int share_products = deal_depth * SEGMENT_LENGTH;

// About as many as a GPU holds, and so few that all segments' shares are a grid.
constexpr int64_t max_shares = 512;

// A block owns a segment.
__global__ void __launch_bounds__(block_threads) count_shares(HugeRows huge, Csr a, Csr b)
{
    const Span entries = whole_segment(huge, a, static_cast<int32_t>(blockIdx.x)).share.entries;
    int32_t products = 0;
    for (int k = thread_in_block(); k < span_length(entries); k += block_threads) {
        products += span_length(row_span(b, __ldg(a.columns + entries.begin + k)));
    }
    products = block_sum(products);
    if (threadIdx.x == 0) {
        const int64_t shares = divide_up(products, share_products);
        huge.first_shares[blockIdx.x] =
            static_cast<int32_t>(shares < max_shares ? shares : max_shares);
    }
}

// The place in the window of a row's first word. It may lie outside.
__device__ int64_t first_word_of(int32_t index, int32_t cols, const BitWindow &window)
{
    return int64_t{index} * mark_words(cols) - window.first_word;
}

__host__ __device__ int32_t words_in(const BitWindow &window)
{
    return window.marks.count / WARP;
}

// A block owns a share, and sets the bits of those of its products that fall in the window.
__global__ void __launch_bounds__(block_threads)
    mark_columns(HugeRows huge, Csr a, Csr b, BitWindow window)
{
    __shared__ HugeTeam::Storage storage;
    const HugePart part = own_part(huge, a);
    const int64_t first_word = first_word_of(part.index, b.cols, window);
    if (first_word >= words_in(window) || first_word + mark_words(b.cols) <= 0) {
        return;
    }
    const auto mark = [&](ColumnWord word, bool is_dealt) {
        const int64_t k = first_word + word.index;
        const bool lacks = is_dealt && k >= 0 && k < words_in(window) &&
                           (__ldcg(window.marks.bits + k) & word.mask) == 0;
        // Atomics on one address queue up, so neighbouring lanes first join their bits.
        const int32_t index = lacks ? word.index : -1;
        for (int distance = 1; distance < WARP; distance *= 2) {
            const uint32_t more = __shfl_down_sync(all_lanes, word.mask, distance);
            word.mask |= __shfl_down_sync(all_lanes, index, distance) == index ? more : 0;
        }
        const bool leads = __shfl_up_sync(all_lanes, index, 1) != index || lane_id() == 0;
        if (lacks && leads) {
            atomicOr(window.marks.bits + k, word.mask);
        }
    };
    HugeTeam team(storage);
    for_each_word(
        team, a, {b, nullptr}, part.share, [&](int32_t k) { return row_span(b, k); }, mark,
        [] { return true; });
}

// Modulo 2^32, which leaves each row's length right even in a product that is too large.
__device__ uint32_t marks_before(const BitWindow &window, int64_t word)
{
    return *window.earlier_marks + window.marks.ranks[word];
}

cudaError_t find_starts(cudaStream_t stream, HugeRows huge, int32_t cols, BitWindow window)
{
    return for_each(stream, huge.count, [=] __device__(int32_t index) {
        const int64_t word = first_word_of(index, cols, window);
        if (word >= 0 && word < words_in(window)) {
            huge.starts[index] = static_cast<int32_t>(marks_before(window, word));
        }
    });
}

cudaError_t list_columns(cudaStream_t stream, HugeRows huge, Csr c, BitWindow window,
                         int32_t *columns)
{
    return for_each(stream, words_in(window), [=] __device__(int32_t k) {
        const uint32_t mask = window.marks.bits[k];
        if (mask != 0) {
            const auto index = static_cast<int32_t>((window.first_word + k) / mark_words(c.cols));
            const auto word = static_cast<int32_t>(k - first_word_of(index, c.cols, window));
            const uint32_t place = marks_before(window, k) - huge.starts[index];
            spell_out({word, mask}, columns + c.offsets[huge.rows[index]] + place);
        }
    });
}

} // namespace

cudaError_t launch_count_shares(cudaStream_t stream, const HugeRows *huge, Csr a, Csr b)
{
    return launch(count_shares, {huge->segments}, stream, *huge, a, b);
}

cudaError_t launch_mark_window(cudaStream_t stream, const HugeRows *huge, Csr a, Csr b,
                               BitWindow window)
{
    const size_t bytes = sizeof(uint32_t) * mark_words(window.marks.count);
    TRY_LAUNCH(cudaMemsetAsync(window.marks.bits, 0, bytes, stream));
    TRY_LAUNCH(launch(mark_columns, {huge->shares}, stream, *huge, a, b, window));
    return launch_count_marks(stream, window.marks);
}

cudaError_t launch_read_window(cudaStream_t stream, const HugeRows *huge, Csr c, BitWindow window,
                               int32_t *columns)
{
    TRY_LAUNCH(columns == nullptr ? find_starts(stream, *huge, c.cols, window)
                                  : list_columns(stream, *huge, c, window, columns));
    int32_t *total = huge->starts + huge->count;
    return for_each(stream, 1, [=] __device__(int) {
        *window.earlier_marks = marks_before(window, words_in(window));
        *total = static_cast<int32_t>(*window.earlier_marks);
    });
}

cudaError_t launch_huge_lengths(cudaStream_t stream, const HugeRows *huge, int32_t *lengths)
{
    const int32_t *rows = huge->rows;
    const auto *starts = reinterpret_cast<const uint32_t *>(huge->starts);
    return for_each(stream, huge->count, [=] __device__(int32_t index) {
        lengths[rows[index]] = static_cast<int32_t>(starts[index + 1] - starts[index]);
    });
}
