// A product's values from the masks of masks.h. A lane owns an entry of C and sums its terms in a
// register, so no two lanes meet.
#include "kernels/product/product.h"

#include "kernels/common/access.cuh"
#include "kernels/common/marks.cuh"
#include "kernels/common/shared_memory.cuh"
#include "kernels/product/terms.cuh"

namespace
{

constexpr int gather_threads = 128;
constexpr int gather_warps = gather_threads / WARP;

// As many as leave each thread the registers for its loads.
template <typename T>
constexpr int resident_row_threads = sizeof(T) > NARROW_VALUE_BYTES ? 640 : 1280;
template <typename T>
constexpr int resident_run_threads = sizeof(T) > NARROW_VALUE_BYTES ? 768 : 1024;

// The rows of a run that a lane sums at once. They share the work on a mask, and their loads of B
// are in flight together.
template <typename T>
constexpr int run_batch = sizeof(T) > NARROW_VALUE_BYTES ? 4 : 8;

// Where an entry of A has got to in its row of B, and how far the next row of B is.
struct alignas(8) Cursor {
    uint32_t last;
    uint32_t stride;
};

// A RowTerm for each row of a batch.
template <typename T, int batch>
struct alignas(16) BatchTerm {
    uint32_t mask;
    uint32_t before;
    uint32_t stride;
    alignas(16) T factors[batch];
};

template <typename T, int batch>
using Term = std::conditional_t<batch == 1, RowTerm<T>, BatchTerm<T, batch>>;

// Consecutive rows with the same masks, of which the spans are the first's.
struct LikeRows {
    Span of_a;
    Span of_c;
    const uint32_t *masks;
    int count;
};

// A warp sums up to `batch` rows for each of its groups of lanes. There are several groups only
// where one is as wide as a row of A and of C.
template <typename T, int batch>
class Gather
{
  public:
    __device__ Gather(const TypedOperands<T> &operands, LikeRows rows, int group_bits,
                      Cursor *cursors, Term<T, batch> *terms)
        : operands(operands), rows(rows), group_bits(group_bits), cursors(cursors + lane_id()),
          terms(terms + (lane_id() - member()))
    {
    }

    __device__ void sum_into(T *values)
    {
        const int length = span_length(rows.of_a);
        const int count = span_length(rows.of_c);
        for (int first_place = 0; first_place < count; first_place += WARP, rows.masks += length) {
            T sums[batch] = {};
#pragma unroll 1
            for (int first = 0; first < length; first += WARP) {
                const Term<T, batch> *past = terms + list_terms(first, first_place == 0);
#pragma unroll 1
                for (const Term<T, batch> *term = terms; term < past;
                     term += batch > 1 ? 1 : row_depth) {
                    add_terms(term, sums);
                }
            }
            const int place = first_place + member();
            T *target = values + rows.of_c.begin + (group() * count + place);
            const int rows_left = place < count ? rows.count - group() : 0;
#pragma unroll
            for (int r = 0; r < batch; r++, target += count << group_bits) {
                if (r << group_bits < rows_left) {
                    stream_value(target, operands.alpha * sums[r]);
                }
            }
        }
    }

  private:
    [[nodiscard]] __device__ int width() const
    {
        return WARP >> group_bits;
    }

    [[nodiscard]] __device__ int member() const
    {
        return static_cast<int>(threadIdx.x) & (width() - 1);
    }

    [[nodiscard]] __device__ int group() const
    {
        return static_cast<int>(threadIdx.x % WARP) >> (warp_bits - group_bits);
    }

    // A value for each row of a batch. Those for rows past the last are never stored, so it is
    // enough that they come from the array, which has `count` values.
    __device__ static void read_batch(const T *values, int32_t count, uint32_t entry,
                                      uint32_t stride, T (&read)[batch])
    {
#pragma unroll
        for (int r = 0; r < batch; r++) {
            entry = batch > 1 ? min(entry + (r > 0 ? stride : 0), count - 1U) : entry;
            read[r] = read_value(values, entry);
        }
    }

    // Lists the entries from `first` on that reach this word of places, and gives their number.
    // Empty masks fill the rest of the list.
    __device__ int list_terms(int first, bool is_first_word)
    {
        const int length = span_length(rows.of_a);
        const int k = first + member();
        Term<T, batch> term = {};
        if (k < length) {
            const uint32_t entry = rows.of_a.begin + k;
            term.mask = __ldg(rows.masks + k);
            read_batch(operands.a_values, operands.a.nnz, entry + group() * length,
                       length << group_bits, term.factors);
            Cursor cursor = {};
            if (is_first_word) {
                const Span span = row_span(operands.b, __ldg(operands.a.columns + entry));
                const uint32_t stride = span_length(span);
                cursor = {span.begin - 1 + group() * stride, stride << group_bits};
            } else {
                cursor = cursors[first];
            }
            cursors[first] = {cursor.last + __popc(term.mask), cursor.stride};
            term.before = cursor.last;
            if constexpr (batch > 1) {
                term.stride = cursor.stride;
            }
        }
        const unsigned reach =
            __ballot_sync(all_lanes, term.mask != 0) & lanes_through(width() - 1);
        const int earlier = __popc(reach & bits_below(member()));
        __syncwarp();
        terms[term.mask != 0 ? earlier : width() - 1 - (member() - earlier)] = term;
        __syncwarp();
        return __popc(reach);
    }

    __device__ void add_terms(const Term<T, batch> *listed, T (&sums)[batch]) const
    {
        if constexpr (batch > 1) {
            const uint4 header = *reinterpret_cast<const uint4 *>(listed);
            const int32_t bits = bits_through(header.x, member());
            if (bits < 0) {
                T of_b[batch];
                read_batch(operands.b_values, operands.b.nnz, header.y + __popc(bits), header.z,
                           of_b);
#pragma unroll
                for (int r = 0; r < batch; r++) {
                    sums[r] = plus_product(sums[r], listed->factors[r], of_b[r]);
                }
            }
        } else {
            add_row_terms(listed, member(), operands.b_values, sums[0]);
        }
    }

    const TypedOperands<T> &operands;
    LikeRows rows;
    int group_bits;
    Cursor *cursors;
    Term<T, batch> *terms;
};

// Asks L2 for the items of a span.
template <typename Item>
__device__ void prefetch_span(const Item *items, Span span)
{
    constexpr int per_sector = 32 / sizeof(Item);
#pragma unroll 1
    for (int k = lane_id() * per_sector; k < span_length(span); k += WARP * per_sector) {
        prefetch(items + span.begin + k);
    }
}

// The rows of a warp, which are consecutive.
__device__ Span own_rows(int32_t rows, int per_warp)
{
    const int64_t first =
        (int64_t{blockIdx.x} * gather_warps + uniform(warp_in_block())) * per_warp;
    return {static_cast<int32_t>(min(first, int64_t{rows})),
            static_cast<int32_t>(min(first + per_warp, int64_t{rows}))};
}

// Rows of the group bin have up to so many words of places, and most the smaller number.
constexpr int few_words = 3;
constexpr int most_words = 5;
static_assert(GROUP_COLUMNS_PER_LANE * 16 <= most_words * WARP);

// An entry of A with all its masks.
template <typename T>
struct alignas(16) WholeTerm {
    struct alignas(16) Head {
        alignas(sizeof(T)) T factor;
        uint32_t before;
        uint32_t mask;
    } head;
    uint2 later_masks[most_words / 2];
};

// Adds `depth` entries of A in order to a lane's places, one in each word. They share the reading
// of the term, which costs as much as the loads from B do.
template <int words, int depth, typename T>
__device__ void add_whole_terms(const WholeTerm<T> *terms, const T *b_values, T (&sums)[words])
{
    typename WholeTerm<T>::Head heads[depth];
    T of_b[depth][words];
    bool is_reached[depth][words];
#pragma unroll
    for (int j = 0; j < depth; j++) {
        heads[j] = read_whole(&terms[j].head);
        uint32_t masks[words] = {heads[j].mask};
#pragma unroll
        for (int w = 1; w < words; w += 2) {
            const uint2 pair = terms[j].later_masks[w / 2];
            masks[w] = pair.x;
            masks[w + 1] = pair.y;
        }
#pragma unroll
        for (int w = 0; w < words; w++) {
            const int32_t bits = bits_through(masks[w], lane_id());
            is_reached[j][w] = bits < 0;
            if (bits < 0) {
                of_b[j][w] = read_value(b_values, heads[j].before + __popc(bits));
            }
            heads[j].before += __popc(masks[w]);
        }
    }
#pragma unroll
    for (int j = 0; j < depth; j++) {
#pragma unroll
        for (int w = 0; w < words; w++) {
            if (is_reached[j][w]) {
                sums[w] = plus_product(sums[w], heads[j].factor, of_b[j][w]);
            }
        }
    }
}

template <int words, int depth, typename T>
__device__ void sum_row(const TypedOperands<T> &operands, LikeRows row, WholeTerm<T> *terms,
                        T *values)
{
    const int length = span_length(row.of_a);
    const int count = span_length(row.of_c);
    T sums[words] = {};
#pragma unroll 1
    for (int first = 0; first < length; first += WARP) {
        const int k = first + lane_id();
        uint32_t masks[words] = {};
        typename WholeTerm<T>::Head head = {};
        if (k < length) {
            const int32_t b_row = __ldg(operands.a.columns + (row.of_a.begin + k));
#pragma unroll
            for (int w = 0; w < words; w++) {
                masks[w] = w * WARP < count ? __ldg(row.masks + (w * length + k)) : 0;
            }
            head = {read_value(operands.a_values, row.of_a.begin + k),
                    __ldg(operands.b.offsets + b_row) - 1U, masks[0]};
        }
        __syncwarp();
        terms[lane_id()].head = head;
#pragma unroll
        for (int w = 1; w < words; w += 2) {
            terms[lane_id()].later_masks[w / 2] = {masks[w], masks[w + 1]};
        }
        __syncwarp();
#pragma unroll 1
        for (int j = 0; j < min(length - first, WARP); j += depth) {
            add_whole_terms<words, depth>(terms + j, operands.b_values, sums);
        }
    }
#pragma unroll
    for (int w = 0; w < words; w++) {
        if (w * WARP + lane_id() < count) {
            stream_value(values + row.of_c.begin + (w * WARP + lane_id()),
                         operands.alpha * sums[w]);
        }
    }
}

// A warp owns a few rows, each with masks of its own or none, and takes them in turn.
template <typename T>
__global__ void __launch_bounds__(gather_threads,
                                  resident_blocks<gather_threads>(resident_row_threads<T>))
    gather_rows(TypedOperands<T> operands, PlaceMasks masks, int per_warp, Csr c, T *values)
{
    __shared__ WholeTerm<T> block_terms[gather_threads];
    WholeTerm<T> *terms = warp_share(block_terms, WARP);
    const Span own = own_rows(c.rows, per_warp);
    const Span words = {__ldg(masks.starts + own.begin), __ldg(masks.starts + own.end)};
    const Span entries = {__ldg(operands.a.offsets + own.begin),
                          __ldg(operands.a.offsets + own.end)};
    if (span_length(entries) <= span_length(words)) {
        prefetch_span(masks.words, words);
        prefetch_span(operands.a.columns, entries);
        prefetch_span(operands.a_values, entries);
    }
    for (int32_t k = own.begin; k < own.end; k++) {
        const int32_t start = __ldg(masks.starts + k);
        const LikeRows row = {row_span(operands.a, k), row_span(c, k), masks.words + start, 1};
        if (start == __ldg(masks.starts + k + 1)) {
            continue;
        }
        if (span_length(row.of_c) <= few_words * WARP) {
            sum_row<few_words, 2>(operands, row, terms, values);
        } else {
            sum_row<most_words, 1>(operands, row, terms, values);
        }
    }
}

// A warp owns a few rows within a word of marks, and takes each run's part of them in batches.
template <typename T>
__global__ void __launch_bounds__(gather_threads,
                                  resident_blocks<gather_threads>(resident_run_threads<T>))
    gather_runs(TypedOperands<T> operands, PlaceMasks masks, int per_warp, Csr c, T *values)
{
    constexpr int batch = run_batch<T>;
    constexpr int most_group_bits = 2;
    __shared__ Cursor block_cursors[gather_warps * LONGEST_MASKED_ROW];
    __shared__ Term<T, batch> block_terms[gather_threads];
    Cursor *cursors = warp_share(block_cursors, LONGEST_MASKED_ROW);
    Term<T, batch> *terms = warp_share(block_terms, WARP);
    const Span own = own_rows(c.rows, per_warp);
    const uint32_t heads = __ldg(masks.heads.bits + own.begin / WARP);
    const int32_t earlier_runs = __ldg(masks.heads.ranks + own.begin / WARP);
    prefetch_span(operands.a_values,
                  {__ldg(operands.a.offsets + own.begin), __ldg(operands.a.offsets + own.end)});
    for (int32_t row = own.begin; row < own.end;) {
        const int32_t run = earlier_runs + __popc(heads & lanes_through(row % WARP)) - 1;
        const unsigned later_heads = heads >> (row % WARP) >> 1;
        LikeRows rows = {
            row_span(operands.a, row), row_span(c, row), masks.words + __ldg(masks.starts + run),
            min(own.end - row, later_heads != 0 ? lowest_lane(later_heads) + 1 : WARP)};
        if (rows.count == 1) {
            Gather<T, 1>(operands, rows, 0, cursors, reinterpret_cast<Term<T, 1> *>(terms))
                .sum_into(values);
        } else {
            const int longest = max(span_length(rows.of_a), span_length(rows.of_c));
            const int group_bits =
                min(most_group_bits, highest_lane(max(WARP / max(longest, 1), 1)));
            rows.count = min(rows.count, batch << group_bits);
            Gather<T, batch>(operands, rows, group_bits, cursors, terms).sum_into(values);
        }
        row += rows.count;
    }
}

template <typename T>
cudaError_t gather(cudaStream_t stream, const PlaceMasks &masks, const Operands &operands, Sparse c)
{
    // A warp takes more rows only while that leaves several times as many warps as a GPU holds.
    constexpr int least_warps = 1 << 15;
    constexpr int most_single_rows = 8;
    const bool by_runs = masks.heads.bits != nullptr;
    int per_warp = by_runs ? run_batch<T> : 1;
    while (per_warp < (by_runs ? WARP : most_single_rows) &&
           c.csr.rows / (2 * per_warp) >= least_warps) {
        per_warp *= 2;
    }
    return launch(by_runs ? gather_runs<T> : gather_rows<T>,
                  {divide_up(c.csr.rows, int64_t{per_warp} * gather_warps), gather_threads}, stream,
                  TypedOperands<T>(operands), masks, per_warp, c.csr, static_cast<T *>(c.values));
}

} // namespace

cudaError_t launch_gather_by_masks(cudaStream_t stream, const PlaceMasks *masks,
                                   const Operands *operands, Sparse c)
{
    return dispatch(c.type,
                    [&](auto t) { return gather<decltype(t)>(stream, *masks, *operands, c); });
}
