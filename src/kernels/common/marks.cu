// A thread owns a word or a row, and waits for no other.
#include "kernels/common/for_each.cuh"
#include "kernels/common/marks.cuh"

cudaError_t launch_count_marks(cudaStream_t stream, Marks marks)
{
    return for_each(stream, mark_words(marks.count),
                    [=] __device__(int32_t word) { marks.ranks[word] = __popc(marks.bits[word]); });
}

cudaError_t launch_rank_offsets(cudaStream_t stream, Marks marks, Csr csr, int32_t *offsets)
{
    return for_each(stream, int64_t{csr.rows} + 1, [=] __device__(int64_t row) {
        offsets[row] = mark_rank(marks, csr.offsets[row]);
    });
}
