// DILU. Only the pivots come from a recurrence, so a row needs one value of each row that it names:
//
//     d(i) = a(i,i) - the sum over k < i of a(i,k) / d(k) * felt(k,i).
#include "kernels/factor/factoring.cuh"

namespace
{

// Groups of `lanes` lanes take a row each. One with no work has empty spans.
template <typename T>
struct DiagonalRow {
    const Factoring<T> &matrix;
    T *upper_sums;
    int lanes;
    int32_t row;
    Span lower;
    Span upper;

    __device__ int member() const
    {
        return lane_id() & (lanes - 1);
    }

    __device__ T copy_upper() const
    {
        T sum = 0;
        for (int32_t left = span_length(upper) - member(); left > 0; left -= lanes) {
            const T value = matrix.original(upper.end - left);
            *matrix.slot(upper.end - left) = value;
            sum += value;
        }
        return warp_sum(sum, lanes);
    }

    __device__ T divide_lower() const
    {
        T sum = 0;
        for (int32_t left = span_length(lower) - member(); left > 0; left -= lanes) {
            const int32_t e = lower.end - left;
            const int32_t k = matrix.column(e);
            const T *pivot = matrix.pivot(k);
            const T seen = peek(pivot);
            const T value = matrix.original(e);
            const int32_t mirror = find_sorted(matrix.csr.columns, matrix.splits[k] + 1,
                                               matrix.csr.offsets[k + 1], row);
            const T across = mirror >= 0 ? matrix.original(mirror) : T{0};
            const T upper_sum = matrix.relaxation != 0 ? await(upper_sums + k, pending<T>()) : T{0};
            const auto felt = as<T>(felt_by_pivot(matrix.relaxation, across, upper_sum));
            const T multiplier = value / await(pivot, seen);
            *matrix.slot(e) = multiplier;
            sum = fma(multiplier, felt, sum);
        }
        return warp_sum(sum, lanes);
    }

    __device__ void factor(bool is_own) const
    {
        const bool leads = is_own && member() == 0;
        const T diagonal = leads ? matrix.original(lower.end) : T{0};
        const T upper_sum = copy_upper();
        if (leads && matrix.relaxation != 0) {
            publish(upper_sums[row], upper_sum);
        }
        const T taken = divide_lower();
        if (leads) {
            matrix.settle_pivot(row, matrix.shifted(diagonal) - taken);
        }
    }
};

// The tasks, and the argument for progress, are those of factor.cu. A long row is done by the task
// of its diagonal entry.
template <typename T>
__global__ void __launch_bounds__(FACTOR_THREADS)
    factor_diagonal(FactorPlan plan, Factoring<T> matrix)
{
    for_own_tasks(plan, [&](FactorTask task) {
        const bool is_entry = task.extent < 0;
        const int lanes = is_entry ? WARP : WARP / rows_per_task(plan.row_capacity);
        const int group = lane_id() / lanes;
        const int32_t row =
            matrix.schedule.rows[task.position + (is_entry ? 0 : min(group, task.extent - 1))];
        const int32_t diagonal = matrix.splits[row];
        const Span span = {matrix.csr.offsets[row], matrix.csr.offsets[row + 1]};
        const bool is_own = is_entry
                                ? ~task.extent == diagonal
                                : group < task.extent && span_length(span) <= plan.row_capacity;
        const DiagonalRow<T> work = {matrix,
                                     static_cast<T *>(plan.upper_sums),
                                     lanes,
                                     row,
                                     {is_own ? span.begin : diagonal, diagonal},
                                     {is_own ? diagonal + 1 : span.end, span.end}};
        work.factor(is_own);
    });
}

template <typename T>
cudaError_t factor(cudaStream_t stream, const FactorPlan &plan, const Elimination &elimination)
{
    return launch(factor_diagonal<T>, {plan.blocks, FACTOR_THREADS}, stream, plan,
                  Factoring<T>{elimination});
}

} // namespace

cudaError_t launch_factor_diagonal(cudaStream_t stream, const FactorPlan *plan,
                                   Elimination elimination)
{
    TRY_LAUNCH(cudaMemsetAsync(plan->upper_sums, pending_byte,
                               value_bytes(elimination.type, elimination.csr.rows), stream));
    return dispatch(elimination.type,
                    [&](auto t) { return factor<decltype(t)>(stream, *plan, elimination); });
}
