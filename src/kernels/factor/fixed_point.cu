// The passes of fixed_point.h, in one launch that ends when they settle.
//
// A pass has two stages: it sums each entry's terms, and then updates the entries. A stage is cut
// into shares, which blocks take by ticket. A share waits until all of the stage before are done.
// Whoever drew those is already running, however few blocks the GPU has room for.
#include "kernels/common/arrivals.cuh"
#include "kernels/common/for_each.cuh"
#include "kernels/common/largest_blocks.cuh"
#include "kernels/factor/factoring.cuh"

namespace
{

// Large, since one entry may have most of the terms.
constexpr int sum_threads = 1024;

template <typename T>
__device__ bool have_same_bits(T first, T second)
{
    uint32_t words[2][sizeof(T) / sizeof(uint32_t)];
    memcpy(words[0], &first, sizeof first);
    memcpy(words[1], &second, sizeof second);
    bool same = true;
    for (size_t k = 0; k < sizeof(T) / sizeof(uint32_t); k++) {
        same &= words[0][k] == words[1][k];
    }
    return same;
}

template <typename T>
struct Passes : FixedPoint {
    Factoring<T> matrix;

    __device__ bool sums_by_term() const
    {
        return sum_count < matrix.csr.nnz;
    }

    // For an entry that has terms.
    __device__ T &sum_slot(int32_t entry) const
    {
        return static_cast<T *>(sums)[sums_by_term() ? term_offsets[entry] : entry];
    }

    __device__ T sum(int32_t entry) const
    {
        return sums_by_term() && term_offsets[entry] == term_offsets[entry + 1] ? T{0}
                                                                                : sum_slot(entry);
    }

    // Pass 0 makes the first guess, with no terms.
    __device__ bool is_needed(int32_t pass) const
    {
        return pass <= __ldcg(&progress->changing_passes);
    }

    __device__ T add_term(int32_t index, T sum) const
    {
        const FactorTerm term = terms[index];
        return fma(*matrix.slot(term.lower), *matrix.slot(term.upper), sum);
    }

    // Without the replacement of a small one.
    __device__ T raw_pivot(int32_t entry) const
    {
        return matrix.shifted(matrix.original(entry)) - sum(entry);
    }

    __device__ T pivot(int32_t row) const
    {
        return replace_small_pivot(matrix.rule, nullptr, row,
                                   raw_pivot(__ldg(matrix.splits + row)));
    }

    // Rows are not known here, but an entry comes after the diagonal of its column's row exactly if
    // it is below the diagonal.
    __device__ T next_value(int32_t entry) const
    {
        const int32_t column = matrix.column(entry);
        const int32_t diagonal = __ldg(matrix.splits + column);
        const T original = matrix.original(entry);
        if (entry < diagonal) {
            return matrix.right_of_diagonal(original) - sum(entry);
        }
        return entry == diagonal ? pivot(column) : (original - sum(entry)) / pivot(column);
    }
};

// body(entry) for this thread's entries in one of a stage's shares.
template <typename T, typename Body>
__device__ void for_entries(const Passes<T> &passes, int32_t share, Body body)
{
    const auto count = static_cast<uint32_t>(passes.matrix.csr.nnz);
#pragma unroll 1
    for (uint32_t e = share * sum_threads + threadIdx.x; e < count;
         e += passes.shares * sum_threads) {
        body(static_cast<int32_t>(e));
    }
}

// The block sums one long entry after another.
template <typename T>
__device__ void sum_long_entries(const Passes<T> &passes, int32_t share)
{
#pragma unroll 1
    for (int32_t k = share; k < passes.long_count; k += passes.shares) {
        const int32_t e = passes.long_entries[k];
        const int32_t end = passes.term_offsets[e + 1];
        T sum = 0;
#pragma unroll 8
        for (int32_t left = end - passes.term_offsets[e] - thread_in_block(); left > 0;
             left -= sum_threads) {
            sum = passes.add_term(end - left, sum);
        }
        sum = block_sum(sum);
        if (threadIdx.x == 0) {
            passes.sum_slot(e) = sum;
        }
    }
}

template <typename T>
__device__ void sum_short_entries(const Passes<T> &passes, int32_t share)
{
    for_entries(passes, share, [&](int32_t e) {
        const Span span = {passes.term_offsets[e], passes.term_offsets[e + 1]};
        if (span_length(span) > 0 && span_length(span) <= THREAD_TERMS) {
            T sum = 0;
            for (int32_t index = span.begin; index < span.end; index++) {
                sum = passes.add_term(index, sum);
            }
            passes.sum_slot(e) = sum;
        }
    });
}

// Whether this thread changed any.
template <typename T>
__device__ bool update_entries(const Passes<T> &passes, int32_t share, bool is_first)
{
    bool has_changed = is_first;
    for_entries(passes, share, [&](int32_t e) {
        const T value = passes.next_value(e);
        if (is_first || !have_same_bits(value, *passes.matrix.slot(e))) {
            *passes.matrix.slot(e) = value;
            has_changed = true;
        }
    });
    return has_changed;
}

// A block returns at its first ticket past the last pass. The grid has no more blocks than a stage
// has shares, so none draws a ticket that would wait for one of those.
template <typename T>
__global__ void __launch_bounds__(sum_threads, is_widest_v<T> ? 1 : resident_largest_blocks())
    run_passes(const __grid_constant__ Passes<T> passes)
{
    FixedPointProgress &progress = *passes.progress;
    const int32_t long_shares = min(passes.long_count, passes.shares);
    const int32_t sum_shares = long_shares + passes.shares;
    for (;;) {
        // This counter starts at 0, and not at -1.
        const int32_t ticket = take_ticket(&progress.tickets) - 1;
        const int32_t pass = ticket / (sum_shares + passes.shares);
        const int32_t place = ticket % (sum_shares + passes.shares);
        const bool updates = place >= sum_shares;
        const int32_t share = updates ? place - sum_shares : place;
        if (threadIdx.x == 0) {
            await_arrivals(progress.finished_shares, ticket - share);
        }
        if (__syncthreads_or(threadIdx.x == 0 && !passes.is_needed(pass)) != 0 ||
            pass == passes.passes) {
            return;
        }
        bool has_changed = false;
        if (updates) {
            has_changed = update_entries(passes, share, pass == 0);
        } else if (pass > 0 && share < long_shares) {
            sum_long_entries(passes, share);
        } else if (pass > 0) {
            sum_short_entries(passes, share - long_shares);
        }
        has_changed = __syncthreads_or(has_changed) != 0;
        if (threadIdx.x == 0) {
            if (has_changed) {
                atomicMax(&progress.changing_passes, pass + 1);
            }
            arrive(progress.finished_shares);
        }
    }
}

// Checks the pivots if the passes settled, and otherwise readies the tasks. The grid strides.
template <typename T>
__global__ void __launch_bounds__(sum_threads)
    conclude(Passes<T> passes, uint32_t *tickets, int32_t task_count)
{
    const Factoring<T> &matrix = passes.matrix;
    const bool has_converged = !passes.is_needed(passes.passes);
    if (thread_in_grid() == 0) {
        *tickets = has_converged ? task_count : UINT32_MAX;
    }
    if (!has_converged) {
        for_own_share(matrix.csr.nnz, [&](int32_t e) { *matrix.slot(e) = pending<T>(); });
        return;
    }
    for_own_share(matrix.csr.rows, [&](int32_t row) {
        const T raw = passes.raw_pivot(matrix.splits[row]);
        check_pivot(matrix.rule, matrix.log, row,
                    replace_small_pivot(matrix.rule, matrix.log, row, raw));
    });
}

template <typename T>
cudaError_t iterate(cudaStream_t stream, const FactorPlan &plan, const Elimination &elimination)
{
    const Passes<T> passes = {plan.fixed_point, {elimination}};
    const Grid grid = {passes.shares, sum_threads};
    TRY_LAUNCH(cudaMemsetAsync(passes.progress, 0, sizeof *passes.progress, stream));
    TRY_LAUNCH(
        cudaMemsetAsync(passes.sums, 0, value_bytes(elimination.type, passes.sum_count), stream));
    TRY_LAUNCH(launch(run_passes<T>, grid, stream, passes));
    return launch(conclude<T>, grid, stream, passes, plan.tickets, plan.task_count);
}

} // namespace

cudaError_t launch_fixed_point(cudaStream_t stream, const FactorPlan *plan, Elimination elimination)
{
    return dispatch(elimination.type,
                    [&](auto t) { return iterate<decltype(t)>(stream, *plan, elimination); });
}
