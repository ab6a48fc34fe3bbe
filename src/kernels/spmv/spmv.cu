// The cuts between chunks, and y = alpha A x + beta y.
#include "kernels/common/access.cuh"
#include "kernels/common/for_each.cuh"
#include "kernels/spmv/block_row_sums.cuh"

namespace
{

template <typename T>
struct ScaledSum : RowSink {
    T *y;
    T alpha;
    T beta;

    __device__ void store(int32_t row, T sum) const
    {
        y[row] = beta != 0 ? alpha * sum + beta * y[row] : alpha * sum;
    }
};

// The place of a row's first entry in the merged sequence.
__device__ int64_t merged_place(Csr csr, int32_t row)
{
    return int64_t{csr.offsets[row]} + row;
}

__device__ SpmvCut find_cut(Csr csr, int64_t place)
{
    const int32_t row = partition_point(
        {0, csr.rows}, [&](int32_t r) { return merged_place(csr, r + 1) <= place; });
    const bool moves = row == csr.rows || place - merged_place(csr, row) <= SPMV_SHORT_ROW;
    return {row, moves ? csr.offsets[row] : static_cast<int32_t>(place - row), !moves, 0};
}

template <typename T>
cudaError_t spmv(cudaStream_t stream, const SpmvPlan &plan, const Spmv &given)
{
    const RowSums<T, T> product = {given.csr, static_cast<const T *>(given.values),
                                   static_cast<const T *>(given.x), given.conjugates};
    const ScaledSum<T> sink = {
        {}, static_cast<T *>(given.y), as<T>(given.alpha), as<T>(given.beta)};
    return multiply_into(stream, plan, product, sink);
}

} // namespace

cudaError_t launch_cut_spmv(cudaStream_t stream, Csr csr, const SpmvPlan *plan)
{
    SpmvCut *cuts = plan->cuts;
    return for_each(stream, plan->chunks + 1, [=] __device__(int32_t chunk) {
        cuts[chunk] = find_cut(csr, int64_t{chunk} * SPMV_CHUNK_LENGTH);
    });
}

cudaError_t launch_spmv(cudaStream_t stream, const SpmvPlan *plan, const Spmv *product)
{
    return dispatch(product->type,
                    [&](auto t) { return spmv<decltype(t)>(stream, *plan, *product); });
}
