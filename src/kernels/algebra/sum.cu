// The sum of two matrices, as a merge of their rows cut into equal chunks. No block waits for
// another.
#include "kernels/algebra/sum.h"

#include "kernels/algebra/operands.cuh"
#include "kernels/common/access.cuh"
#include "kernels/common/for_each.cuh"

namespace
{

constexpr int steps_per_thread = SUM_CHUNK_LENGTH / block_threads;

// The place of a row's first item in the sequence.
__device__ int64_t row_place(Csr a, Csr b, int32_t row)
{
    return int64_t{row} + __ldg(a.offsets + row) + __ldg(b.offsets + row);
}

// Gives their row to the cuts that fall in it, or after the last.
__device__ void cut_row(const SumPlan &plan, Csr a, Csr b, int32_t row)
{
    const int64_t past =
        row < a.rows ? divide_up(row_place(a, b, row + 1), SUM_CHUNK_LENGTH) : plan.chunks + 1;
    for (int64_t chunk = divide_up(row_place(a, b, row), SUM_CHUNK_LENGTH); chunk < past; chunk++) {
        plan.cuts[chunk].row = row;
    }
}

// The cut after `place` items, known to lie in one of the rows `first` to `last`.
__device__ SumCut find_cut(Csr a, Csr b, int64_t place, int32_t first, int32_t last)
{
    const int32_t row =
        partition_point({first, last}, [&](int32_t r) { return row_place(a, b, r + 1) <= place; });
    if (row == a.rows) {
        return {row, a.nnz, b.nnz};
    }
    const Span in_a = row_span(a, row);
    const Span in_b = row_span(b, row);
    const int64_t entries = place - row;
    const Span choices = {static_cast<int32_t>(max(int64_t{in_a.begin}, entries - in_b.end)),
                          static_cast<int32_t>(min(int64_t{in_a.end}, entries - in_b.begin))};
    const int32_t next_a = partition_point(choices, [&](int32_t e) {
        return __ldg(a.columns + e) <= __ldg(b.columns + (entries - e - 1));
    });
    return {row, next_a, static_cast<int32_t>(entries - next_a)};
}

// The entries that make one of C's, counted from the chunk's start, or -1.
struct alignas(4) Pick {
    int16_t a;
    int16_t b;
};

// What a thread finds in its stretch of the sequence. Bit j of each mask is about step j.
struct Stretch {
    int32_t first_row;
    unsigned entries = 0;
    unsigned row_ends = 0;
    Pick picks[steps_per_thread];
};

// Up to so many chunks, searching all rows takes less time than a launch to narrow the search.
constexpr int few_chunks = 32;

// Where this thread's stretch begins.
__device__ SumCut own_cut(const SumPlan &plan, Csr a, Csr b)
{
    const Span rows = plan.chunks > few_chunks
                          ? Span{plan.cuts[blockIdx.x].row, plan.cuts[blockIdx.x + 1].row}
                          : Span{0, a.rows};
    return find_cut(a, b, thread_in_grid() * steps_per_thread, rows.begin, rows.end);
}

__device__ Stretch walk_stretch(Csr a, Csr b, SumCut from, SumCut at)
{
    Stretch stretch = {at.row};
    if (at.row == a.rows) {
        return stretch;
    }
    int32_t end_a = __ldg(a.offsets + at.row + 1);
    int32_t end_b = __ldg(b.offsets + at.row + 1);
    int32_t taken = at.a > __ldg(a.offsets + at.row) ? __ldg(a.columns + at.a - 1) : -1;
#pragma unroll
    for (int j = 0; j < steps_per_thread; j++) {
        const int32_t in_a = at.a < end_a ? __ldg(a.columns + at.a) : no_column;
        const int32_t in_b = at.b < end_b ? __ldg(b.columns + at.b) : no_column;
        const int32_t column = min(in_a, in_b);
        stretch.picks[j] = {static_cast<int16_t>(in_a == column ? at.a - from.a : -1),
                            static_cast<int16_t>(in_b == column ? at.b - from.b : -1)};
        if (column != no_column) {
            stretch.entries |= column != taken ? 1U << j : 0;
            at.a += in_a == column;
            at.b += in_a != column;
        } else if (at.row < a.rows) {
            stretch.row_ends |= 1U << j;
            if (++at.row < a.rows) {
                end_a = __ldg(a.offsets + at.row + 1);
                end_b = __ldg(b.offsets + at.row + 1);
            }
        }
        taken = column;
    }
    return stretch;
}

// A block owns a chunk, and completes its cut.
__global__ void __launch_bounds__(block_threads) count_chunks(SumPlan plan, Csr a, Csr b)
{
    const SumCut at = own_cut(plan, a, b);
    const int count = block_sum(__popc(walk_stretch(a, b, at, at).entries));
    if (threadIdx.x == 0) {
        plan.cuts[blockIdx.x].a = at.a;
        plan.cuts[blockIdx.x].b = at.b;
        plan.starts[blockIdx.x] = count;
    }
}

__device__ int32_t start_of_chunk(const SumPlan &plan)
{
    if (plan.chunks > FEW_SUM_CHUNKS) {
        return plan.starts[blockIdx.x];
    }
    int32_t earlier = 0;
#pragma unroll
    for (unsigned first = 0; first < FEW_SUM_CHUNKS; first += block_threads) {
        earlier += first + threadIdx.x < blockIdx.x ? plan.starts[first + threadIdx.x] : 0;
    }
    return block_prefix(earlier).total;
}

// A block owns a chunk, and each thread merges a stretch of it. The picks pass through shared
// memory, so that the values are read and written in whole lines.
template <typename T>
__global__ void __launch_bounds__(block_threads)
    fill_chunks(SumPlan plan, TypedOperands<T> operands, int32_t *offsets, int32_t *columns,
                T *values)
{
    __shared__ Pick picks[SUM_CHUNK_LENGTH];
    const SumCut from = plan.cuts[blockIdx.x];
    const Stretch stretch =
        walk_stretch(operands.a, operands.b, from, own_cut(plan, operands.a, operands.b));
    const int32_t start = start_of_chunk(plan);
    const Prefix prefix = block_prefix(__popc(stretch.entries));
    int place = prefix.before;
    int32_t row = stretch.first_row;
#pragma unroll
    for (int j = 0; j < steps_per_thread; j++) {
        if (has_lane(stretch.entries, j)) {
            picks[place++] = stretch.picks[j];
        } else if (offsets != nullptr && has_lane(stretch.row_ends, j)) {
            offsets[++row] = start + place;
        }
    }
    if (offsets != nullptr && thread_in_grid() == 0) {
        offsets[0] = 0;
    }
    __syncthreads();

#pragma unroll 4
    for (int k = thread_in_block(); k < prefix.total; k += block_threads) {
        const Pick pick = picks[k];
        if (values != nullptr) {
            const T of_a =
                pick.a >= 0 ? operands.alpha * read_value(operands.a_values + from.a, pick.a) : 0;
            const T of_b =
                pick.b >= 0 ? operands.beta * read_value(operands.b_values + from.b, pick.b) : 0;
            aligned_whole(values)[start + k] = of_a + of_b;
        }
        if (columns != nullptr) {
            columns[start + k] = __ldg(pick.a >= 0 ? operands.a.columns + from.a + pick.a
                                                   : operands.b.columns + from.b + pick.b);
        }
    }
}

template <typename T>
cudaError_t fill_sum(cudaStream_t stream, const SumPlan &plan, const Operands &operands,
                     int32_t *offsets, int32_t *columns, void *values)
{
    return launch(fill_chunks<T>, {plan.chunks}, stream, plan, TypedOperands<T>(operands), offsets,
                  columns, static_cast<T *>(values));
}

} // namespace

cudaError_t launch_count_sum(cudaStream_t stream, const SumPlan *plan, Csr a, Csr b)
{
    const SumPlan cut = *plan;
    const int64_t rows = cut.chunks > few_chunks ? int64_t{a.rows} + 1 : 0;
    TRY_LAUNCH(for_each(stream, rows, [=] __device__(int64_t row) {
        cut_row(cut, a, b, static_cast<int32_t>(row));
    }));
    return launch(count_chunks, {cut.chunks}, stream, cut, a, b);
}

cudaError_t launch_fill_sum(cudaStream_t stream, const SumPlan *plan, const Operands *operands,
                            int32_t *offsets, int32_t *columns, void *values)
{
    return dispatch(operands->a.type, [&](auto t) {
        return fill_sum<decltype(t)>(stream, *plan, *operands, offsets, columns, values);
    });
}
