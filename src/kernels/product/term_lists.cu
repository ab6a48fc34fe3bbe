// Making the lists of term_lists.h, and a product's values from them.
#include "kernels/product/term_lists.h"

#include "kernels/common/for_each.cuh"
#include "kernels/common/shared_memory.cuh"
#include "kernels/product/terms.cuh"

namespace
{

// The grid strides over the rows.
__global__ void count_searches(Csr a, Csr c, unsigned long long *searches)
{
    unsigned long long own = 0;
    for_own_share(c.rows, [&](int32_t row) {
        const Span target = row_span(c, row);
        const int64_t words =
            target.begin < target.end ? (target.end - 1) / WARP - target.begin / WARP + 1 : 0;
        own += words * row_length(a, row);
    });
    add_to_total(searches, own);
}

// What an entry of A gives to some entries of its row of C, which lie in one word.
__device__ ListedTerm find_term(Csr a, Csr b, Csr c, int32_t entry, Span target)
{
    const Span row = row_span(b, __ldg(a.columns + entry));
    const int32_t last = __ldg(c.columns + target.end - 1);
    ListedTerm term = {0, entry,
                       lower_bound(b.columns, row.begin, row.end, __ldg(c.columns + target.begin))};
    for (int32_t e = term.of_b; e < row.end && __ldg(b.columns + e) <= last; e++) {
        target.begin = lower_bound(c.columns, target.begin, target.end - 1, __ldg(b.columns + e));
        term.mask |= 1U << (target.begin % WARP);
    }
    return term;
}

// A warp owns a word, and tries every entry of A in the rows that the word has a part of.
__global__ void __launch_bounds__(block_threads) list_terms(TermLists lists, Csr a, Csr b, Csr c)
{
    const int64_t word = thread_in_grid() / WARP;
    if (word >= lists.words) {
        return;
    }
    const auto first = static_cast<int32_t>(word * WARP);
    const int32_t past = first + min(WARP, c.nnz - first);
    const int32_t own_row = row_of_entry(c, 0, c.rows, min(first + lane_id(), past - 1));
    int32_t count = 0;
    for (Span target = {first, first}; target.end < past; target.begin = target.end) {
        const int32_t row = __shfl_sync(all_lanes, own_row, target.begin - first);
        target.end = min(past, __ldg(c.offsets + row + 1));
        const Span entries = row_span(a, row);
        for (int32_t left = span_length(entries); left > 0; left -= WARP) {
            const ListedTerm term = lane_id() < left
                                        ? find_term(a, b, c, entries.end - left + lane_id(), target)
                                        : ListedTerm{};
            const unsigned reach = __ballot_sync(all_lanes, term.mask != 0);
            if (term.mask != 0 && lists.terms != nullptr) {
                lists.terms[lists.starts[word] + count + __popc(reach & bits_below(lane_id()))] =
                    term;
            }
            count += __popc(reach);
        }
    }
    if (lists.terms == nullptr && lane_id() == 0) {
        lists.starts[word] = count;
    }
}

// This lane's sum over the terms of a list that a warp takes, at every `stride` of them. Most terms
// of a long list have one bit, so there the lane that reads a term also brings its first value of
// B.
template <bool is_long, typename T>
__device__ T sum_terms(const TypedOperands<T> &operands, const ListedTerm *listed, int count,
                       RowTerm<T> *terms, T *firsts)
{
    constexpr int stride = is_long ? block_threads : WARP;
    const auto own_term = [&](int first) {
        if (first + lane_id() >= count) {
            return RowTerm<T>{};
        }
        const ListedTerm term = listed[first + lane_id()];
        return RowTerm<T>{term.mask, term.of_b - 1U, {read_value(operands.a_values, term.of_a)}};
    };
    T sum = 0;
    RowTerm<T> next = own_term(0);
#pragma unroll 1
    for (int first = 0; first < count; first += stride) {
        __syncwarp();
        terms[lane_id()] = next;
        if (is_long && next.mask != 0) {
            firsts[lane_id()] = read_value(operands.b_values, next.before + 1);
        }
        __syncwarp();
        next = own_term(first + stride);
#pragma unroll 1
        for (int k = 0; k < min(count - first, WARP); k += row_depth) {
            add_row_terms(terms + k, lane_id(), operands.b_values, sum,
                          is_long ? firsts + k : nullptr);
        }
    }
    return sum;
}

// As many as leave each thread the registers for its loads.
template <typename T>
constexpr int resident_threads = sizeof(T) > sizeof(double) ? 1024 : most_resident_threads;

// The first blocks own a long list each, so that their work does not trail behind the rest. They
// add their warps' sums in order. In the others a warp owns a word.
template <typename T>
__global__ void __launch_bounds__(block_threads,
                                  resident_blocks<block_threads>(resident_threads<T>))
    gather_words(TypedOperands<T> operands, TermLists lists, int32_t entries, T *values)
{
    __shared__ RowTerm<T> block_terms[block_threads];
    __shared__ T parts[block_warps][WARP];
    RowTerm<T> *terms = warp_share(block_terms, WARP);
    const int warp = uniform(warp_in_block());
    const int32_t later_block = static_cast<int32_t>(blockIdx.x) - lists.long_count;
    const int32_t word =
        later_block < 0 ? __ldg(lists.long_words + blockIdx.x) : later_block * block_warps + warp;
    if (word >= lists.words) {
        return;
    }
    const Span list = {__ldg(lists.starts + word), __ldg(lists.starts + word + 1)};
    T sum = 0;
    if (later_block < 0) {
        const int skipped = min(warp * WARP, span_length(list));
        const T part = sum_terms<true>(operands, lists.terms + list.begin + skipped,
                                       span_length(list) - skipped, terms, parts[warp]);
        __syncwarp();
        parts[warp][lane_id()] = part;
        __syncthreads();
        if (warp > 0) {
            return;
        }
        for (const auto &of_warp : parts) {
            sum += of_warp[lane_id()];
        }
    } else if (span_length(list) <= LONGEST_WARP_LIST) {
        sum = sum_terms<false>(operands, lists.terms + list.begin, span_length(list), terms,
                               parts[warp]);
    } else {
        return;
    }
    const int64_t entry = int64_t{word} * WARP + lane_id();
    if (entry < entries) {
        stream_value(values + entry, operands.alpha * sum);
    }
}

template <typename T>
cudaError_t gather(cudaStream_t stream, const TermLists &lists, const Operands &operands, Sparse c)
{
    return launch(gather_words<T>, {lists.long_count + divide_up(lists.words, block_warps)}, stream,
                  TypedOperands<T>(operands), lists, c.csr.nnz, static_cast<T *>(c.values));
}

} // namespace

cudaError_t launch_count_searches(cudaStream_t stream, Csr a, Csr c, unsigned long long *searches)
{
    return launch(count_searches, striding_grid(c.rows), stream, a, c, searches);
}

cudaError_t launch_list_terms(cudaStream_t stream, const TermLists *lists, Csr a, Csr b, Csr c)
{
    return launch(list_terms, {divide_up(lists->words, block_warps)}, stream, *lists, a, b, c);
}

cudaError_t launch_find_long_lists(cudaStream_t stream, const TermLists *lists, int32_t *count)
{
    const TermLists all = *lists;
    return for_each(stream, all.words, [=] __device__(int32_t word) {
        if (all.starts[word + 1] - all.starts[word] > LONGEST_WARP_LIST) {
            all.long_words[atomicAdd(count, 1)] = word;
        }
    });
}

cudaError_t launch_gather_by_lists(cudaStream_t stream, const TermLists *lists,
                                   const Operands *operands, Sparse c)
{
    return dispatch(c.type,
                    [&](auto t) { return gather<decltype(t)>(stream, *lists, *operands, c); });
}
