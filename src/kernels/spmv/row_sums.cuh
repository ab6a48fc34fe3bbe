// The product of a sparse matrix and a vector, as the body of any kernel that needs one.
#ifndef STRATA_KERNELS_SPMV_ROW_SUMS_CUH
#define STRATA_KERNELS_SPMV_ROW_SUMS_CUH

#include "kernels/common/access.cuh"
#include "kernels/common/aligned.cuh"
#include "kernels/spmv/chunks.cuh"

constexpr int offsets_per_sector = 8;

// As many as leave each thread the registers for all its loads at once.
template <typename T>
constexpr int resident_chunks =
    resident_blocks<chunk_threads>(most_resident_threads / (is_widest_v<T> ? 2 : 1));

// A row that would keep its lanes for longer than this many additions goes to the whole warp.
constexpr int serial_limit = 32;
// The warp takes such rows in turn, each at about the cost of that limit. So where it has this
// many, those within as many times the limit stay with their own lanes after all.
constexpr int many_long_rows = 4;

// A x, where the values may be narrower than the vector.
template <typename Value, typename T>
struct RowSums {
    Csr csr;
    const Value *values;
    const T *x;
    bool conjugates = false; // The values.
};

// What becomes of the sums. A type derived from this one adds store(row, sum), which is called once
// for each row, and may replace these.
struct RowSink {
    // Sees a chunk's part of a row's sum, in a thread that the pattern alone decides, with what
    // weight_of loaded for that row some time before.
    template <typename T>
    __device__ void see_part(int /*weight*/, T /*part*/)
    {
    }

    __device__ static int weight_of(int32_t /*row*/)
    {
        return 0;
    }

    // Names every eighth row early, so that what `store` reads can be prefetched.
    __device__ void expect(int32_t /*row*/) const
    {
    }
};

template <typename T>
__device__ T sum_strided(const T *products, int begin, int end, int stride)
{
    constexpr int in_flight = 4;
    T sum = 0;
    int k = begin;
#pragma unroll 1
    for (; k + (in_flight - 1) * stride < end; k += in_flight * stride) {
#pragma unroll
        for (int j = 0; j < in_flight; j++) {
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): no thread has a negative number.
            sum += products[k + j * stride];
        }
    }
#pragma unroll 1
    for (; k < end; k += stride) {
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): no thread has a negative number.
        sum += products[k];
    }
    return sum;
}

// Each group of `lanes` lanes sums the products in its span.
template <typename T>
__device__ T sum_rows(const T *products, Span span, int lanes)
{
    const int member = lane_id() & (lanes - 1);
    const bool is_long = span_length(span) > serial_limit * lanes;
    T sum =
        warp_sum(sum_strided(products, span.begin + member, is_long ? 0 : span.end, lanes), lanes);
    unsigned waiting = __ballot_sync(all_lanes, is_long && member == 0);
    if (__popc(waiting) >= many_long_rows) {
        const bool stays = is_long && span_length(span) <= many_long_rows * serial_limit * lanes;
        sum += warp_sum(sum_strided(products, span.begin + member, stays ? span.end : 0, lanes),
                        lanes);
        waiting &= ~__ballot_sync(all_lanes, stays);
    }
    for (; waiting != 0; waiting &= waiting - 1) {
        const int owner = lowest_lane(waiting);
        const T total =
            warp_sum(sum_strided(products, __shfl_sync(all_lanes, span.begin, owner) + lane_id(),
                                 __shfl_sync(all_lanes, span.end, owner), WARP));
        sum = lane_id() == owner ? total : sum;
    }
    return sum;
}

// The column that the low bits stand for. Each lane brings the start of one window.
__device__ inline int32_t decode(uint32_t code, int32_t window)
{
    return __shfl_sync(all_lanes, window, static_cast<int>(code >> SPMV_WINDOW_BITS)) +
           static_cast<int32_t>(code & bits_below(SPMV_WINDOW_BITS));
}

// A thread's share of a chunk's `count` items. Past their end it repeats the last, so that no load
// needs a guard. Only one warp has to work that out.
template <bool aligned, typename Item>
__device__ void load_share(const Item *items, int count, Item (&share)[loads_per_thread])
{
    const int first = first_own_entry();
    if (__all_sync(all_lanes, first + (loads_per_thread - 1) * WARP < count)) {
        items += first;
#pragma unroll
        for (int j = 0; j < loads_per_thread; j++) {
            share[j] = __ldcs(aligned_if<aligned>(items + j * WARP));
        }
    } else {
#pragma unroll
        for (int j = 0; j < loads_per_thread; j++) {
            share[j] = __ldcs(aligned_if<aligned>(items + min(first + j * WARP, count - 1)));
        }
    }
}

template <bool aligned, typename Value, typename T, typename Sink>
__device__ void stage_products(const SpmvPlan &plan, const RowSums<Value, T> &product,
                               const Sink &sink, SpmvCut from, int count, int rows, T *products)
{
    const bool is_coded = plan.codes != nullptr && from.codes >= 0;
    int32_t columns[loads_per_thread];
    Value values[loads_per_thread];
    T of_x[loads_per_thread];
    // The codes and the window wait in the columns' registers.
    if (is_coded) {
        const int4 pairs =
            __ldcs(reinterpret_cast<const int4 *>(plan.codes) +
                   (static_cast<uint32_t>(from.codes) * chunk_threads + threadIdx.x));
        columns[0] = pairs.x;
        columns[2] = pairs.y;
        columns[4] = pairs.z;
        columns[6] = pairs.w;
        columns[1] = __ldg(plan.windows + (blockIdx.x * SPMV_WINDOWS + threadIdx.x % WARP));
    } else {
        load_share<false>(product.csr.columns + from.entry, count, columns);
    }
    load_share<aligned>(product.values + from.entry, count, values);
    // The offsets have no registers to wait in, so they wait in the cache. A loop here also keeps
    // the compiler from waiting for x before all the loads above have started.
#pragma unroll 1
    for (int k = thread_in_block() * offsets_per_sector; k < rows;
         k += chunk_threads * offsets_per_sector) {
        prefetch(product.csr.offsets + (from.row + k));
        sink.expect(from.row + k);
    }
    if (is_coded) {
        const int32_t window = columns[1];
#pragma unroll
        for (int j = 0; j < loads_per_thread; j += 2) {
            const auto pair = static_cast<uint32_t>(columns[j]);
            columns[j] = decode(pair, window);
            columns[j + 1] = decode(pair >> code_bits, window);
        }
    }
#pragma unroll
    for (int j = 0; j < loads_per_thread; j++) {
        of_x[j] = __ldg(aligned_if<aligned>(product.x + columns[j]));
    }
    // Or the compiler, short of registers, may wait for one load of x before it starts the next.
    __syncwarp();
#pragma unroll
    for (int j = 0; j < loads_per_thread; j++) {
        products[first_own_entry() + j * WARP] =
            T{conjugate_if(product.conjugates, values[j])} * of_x[j];
    }
}

// Asks L2 for the items that lie `distance` beyond a span, as far as the array's `count` goes. Both
// ends are rounded down, so spans that meet leave no gap. Earlier GPUs lack the instruction.
template <typename Item>
__device__ void prefetch_beyond([[maybe_unused]] const Item *items, uint32_t count, Span span,
                                uint32_t distance)
{
    const uint32_t first = span.begin + distance;
    const uint32_t past = min(span.end + distance, count);
    if (first < past) {
#if __CUDA_ARCH__ >= 900
        constexpr size_t unit = 16;
        const size_t begin = __cvta_generic_to_global(items + first) & ~(unit - 1);
        const size_t end = __cvta_generic_to_global(items + past) & ~(unit - 1);
        if (begin < end) {
            asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(begin),
                         "r"(static_cast<uint32_t>(end - begin)));
        }
#endif
    }
}

// A processor has too little room for all the loads that the memory bus needs in flight. So each
// block asks L2 for as much as it reads itself, further on.
template <typename Value, typename T>
__device__ void prefetch_later_chunk(const SpmvPlan &plan, const Chunk &chunk,
                                     const RowSums<Value, T> &product)
{
    const SpmvLead lead = plan.lead;
    const Csr csr = product.csr;
    const Span entries = {chunk.from.entry, chunk.to.entry};
    const auto index = static_cast<int32_t>(blockIdx.x);
    prefetch_beyond(product.values, csr.nnz, entries, lead.entries);
    prefetch_beyond(csr.offsets, csr.rows, {chunk.from.row, chunk.to.row}, lead.rows);
    prefetch_beyond(plan.cuts, plan.chunks, {index, index + 1}, lead.chunks);
    if (plan.codes != nullptr && chunk.from.codes >= 0) {
        using Windows = int32_t[SPMV_WINDOWS];
        using Codes = SpmvCodes[chunk_threads];
        prefetch_beyond(reinterpret_cast<const Windows *>(plan.windows), plan.chunks,
                        {index, index + 1}, lead.chunks);
        prefetch_beyond(reinterpret_cast<const Codes *>(plan.codes), lead.coded_chunks,
                        {chunk.from.codes, chunk.from.codes + 1}, lead.chunks);
    } else {
        prefetch_beyond(csr.columns, csr.nnz, entries, lead.entries);
    }
}

// The block's first two warps take the shared rows at its two ends.
template <typename T, typename Sink>
__device__ void finish_shared_rows(const SpmvPlan &plan, const Chunk &chunk, Csr csr, Sink &sink)
{
    __syncthreads();
    const int32_t row = warp_in_block() < 2 ? chunk.shared_row(warp_in_block()) : -1;
    if (row >= 0) {
        finish_shared_row<T>(plan, csr, row, 1,
                             [&](int, Wide<T> sum) { sink.store(row, static_cast<T>(sum)); });
    }
}

// A block owns a chunk. It streams the entries' products into shared memory, fully coalesced, and
// then sums them by row, with as many lanes a row as the block can spare.
template <typename Value, typename T, typename Sink>
__device__ void sum_chunk_rows(const SpmvPlan &plan, const Chunk &chunk,
                               const RowSums<Value, T> &product, Sink &sink)
{
    alignas(sizeof(T)) __shared__ T products[SPMV_CHUNK_CAPACITY];
    const Csr csr = product.csr;
    const SpmvCut from = chunk.from;
    const int count = chunk.to.entry - from.entry;

    // The row at the far cut counts too: it has entries here if it is shared.
    const int rows = chunk.to.row - from.row + (chunk.to.row < csr.rows);
    const int lane_bits = min(warp_bits, max(0, __clz(rows - 1) - __clz(chunk_threads - 1)));
    // As read-only loads, the first of these would be put off until after the barrier.
    const auto row_span = [&](int local_row) {
        const int32_t *offsets = csr.offsets + (from.row + local_row);
        return local_row < rows ? Span{offsets[0] - from.entry, offsets[1] - from.entry}
                                : Span{0, 0};
    };
    const auto row_weight = [&](int local_row) {
        return local_row < rows ? sink.weight_of(from.row + local_row) : 0;
    };
    int local_row = thread_in_block() >> lane_bits;
    const int rows_per_pass = chunk_threads >> lane_bits;
    if (threadIdx.x == chunk_threads - 1 && plan.lead.chunks > 0) {
        prefetch_later_chunk(plan, chunk, product);
    }
    const bool has_entries = __any_sync(all_lanes, first_own_entry() < count);
    if (has_entries && is_widest_v<T> && is_aligned(product.values) && is_aligned(product.x)) {
        stage_products<is_widest_v<T>>(plan, product, sink, from, count, rows, products);
    } else if (has_entries) {
        stage_products<false>(plan, product, sink, from, count, rows, products);
    }
    Span span = row_span(local_row);
    auto weight = row_weight(local_row);
    __syncthreads();

    const bool leads = (thread_in_block() & ((1 << lane_bits) - 1)) == 0;
    while (__any_sync(all_lanes, local_row < rows)) {
        const Span next = row_span(local_row + rows_per_pass);
        const auto next_weight = row_weight(local_row + rows_per_pass);
        const T sum =
            sum_rows(products, {max(span.begin, 0), min(span.end, count)}, 1 << lane_bits);
        if (leads && local_row < rows) {
            const int32_t row = from.row + local_row;
            if (span.begin >= 0 && row < chunk.to.row) {
                sink.see_part(weight, sum);
                sink.store(row, sum);
            } else if (span.begin < count) {
                sink.see_part(weight, sum);
                *shares_at<T>(plan, blockIdx.x, span.begin < 0 ? 0 : 1) = sum;
                fence_shares();
            }
        }
        local_row += rows_per_pass;
        span = next;
        weight = next_weight;
    }

    if (from.is_shared || chunk.to.is_shared) {
        finish_shared_rows<T>(plan, chunk, csr, sink);
    }
}

template <typename Value, typename T, typename Sink>
__global__ void __launch_bounds__(chunk_threads, resident_chunks<T>)
    row_sums_kernel(SpmvPlan plan, RowSums<Value, T> product, Sink sink)
{
    sum_chunk_rows(plan, Chunk(plan, blockIdx.x), product, sink);
}

template <typename Value, typename T, typename Sink>
cudaError_t sum_rows_into(cudaStream_t stream, const SpmvPlan &plan, RowSums<Value, T> product,
                          Sink sink)
{
    return launch(row_sums_kernel<Value, T, Sink>, {plan.chunks, chunk_threads}, stream, plan,
                  product, sink);
}

#endif
