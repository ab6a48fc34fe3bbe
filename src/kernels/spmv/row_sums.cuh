// The product of a sparse matrix and a vector, as the body of any kernel that needs one.
#ifndef STRATA_KERNELS_SPMV_ROW_SUMS_CUH
#define STRATA_KERNELS_SPMV_ROW_SUMS_CUH

#include "kernels/common/access.cuh"
#include "kernels/common/aligned.cuh"
#include "kernels/spmv/chunks.cuh"

constexpr int loads_per_thread = 8;
constexpr int chunk_threads = SPMV_CHUNK_CAPACITY / loads_per_thread;
constexpr int offsets_per_sector = 8;

// As many as leave each thread the registers for all its loads at once.
template <typename T>
constexpr int resident_chunks =
    resident_blocks<chunk_threads>(most_resident_threads / (is_widest_v<T> ? 2 : 1));

// A row that would keep its lanes for longer than this many additions goes to the whole warp.
constexpr int serial_limit = 32;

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
    T sum = 0;
    for (int k = begin; k < end; k += stride) {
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
    for (unsigned waiting = __ballot_sync(all_lanes, is_long && member == 0); waiting != 0;
         waiting &= waiting - 1) {
        const int owner = lowest_lane(waiting);
        const T total =
            warp_sum(sum_strided(products, __shfl_sync(all_lanes, span.begin, owner) + lane_id(),
                                 __shfl_sync(all_lanes, span.end, owner), WARP));
        sum = lane_id() == owner ? total : sum;
    }
    return sum;
}

// Threads past the end repeat the last entry, so that no load needs a guard.
template <bool aligned, typename Value, typename T, typename Sink>
__device__ void stage_products(const RowSums<Value, T> &product, const Sink &sink, SpmvCut from,
                               int count, int rows, T *products)
{
    const auto entry = [&](int j) {
        return from.entry + min(j * chunk_threads + thread_in_block(), count - 1);
    };
    int32_t columns[loads_per_thread];
    Value values[loads_per_thread];
    T of_x[loads_per_thread];
#pragma unroll
    for (int j = 0; j < loads_per_thread; j++) {
        columns[j] = __ldcs(product.csr.columns + entry(j));
    }
#pragma unroll
    for (int j = 0; j < loads_per_thread; j++) {
        values[j] = __ldcs(aligned_if<aligned>(product.values + entry(j)));
    }
    // The offsets have no registers to wait in, so they wait in the cache. A loop here also keeps
    // the compiler from waiting for x before all the loads above have started.
#pragma unroll 1
    for (int k = thread_in_block() * offsets_per_sector; k < rows;
         k += chunk_threads * offsets_per_sector) {
        prefetch(product.csr.offsets + from.row + k);
        sink.expect(from.row + k);
    }
#pragma unroll
    for (int j = 0; j < loads_per_thread; j++) {
        of_x[j] = __ldg(aligned_if<aligned>(product.x + columns[j]));
    }
#pragma unroll
    for (int j = 0; j < loads_per_thread; j++) {
        products[j * chunk_threads + thread_in_block()] =
            T{conjugate_if(product.conjugates, values[j])} * of_x[j];
    }
}

// The block's first two warps take the shared rows at its two ends.
template <typename T, typename Sink>
__device__ void finish_shared_rows(const SpmvPlan &plan, const Chunk &chunk, Csr csr, Sink &sink)
{
    __threadfence();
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
    const int lane_bits = min(warp_bits, highest_lane(max(1, chunk_threads / rows)));
    const auto row_span = [&](int local_row) {
        const int32_t *offsets = csr.offsets + from.row + local_row;
        return local_row < rows ? Span{__ldg(offsets) - from.entry, __ldg(offsets + 1) - from.entry}
                                : Span{0, 0};
    };
    const auto row_weight = [&](int local_row) {
        return local_row < rows ? sink.weight_of(from.row + local_row) : 0;
    };
    int local_row = thread_in_block() >> lane_bits;
    const int rows_per_pass = chunk_threads >> lane_bits;
    if (count > 0 && is_widest_v<T> && is_aligned(product.values) && is_aligned(product.x)) {
        stage_products<is_widest_v<T>>(product, sink, from, count, rows, products);
    } else if (count > 0) {
        stage_products<false>(product, sink, from, count, rows, products);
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
