// A thread owns an entry, and waits for no other.
#include "kernels/factor/fill.h"

#include "kernels/common/for_each.cuh"
#include "kernels/common/marks.cuh"
#include "kernels/common/primitives.h"

cudaError_t launch_bound_product(cudaStream_t stream, Csr a, Csr b, int32_t *longest,
                                 unsigned long long *total)
{
    TRY_LAUNCH(for_each_entry(stream, a, [=] __device__(int32_t row, int32_t e) {
        atomicMax(longest + row, row_length(b, a.columns[e]));
    }));
    return launch_add_up(stream, longest, a.rows, total);
}

cudaError_t launch_mark_difference(cudaStream_t stream, Csr a, Csr b, Marks marks)
{
    TRY_LAUNCH(cudaMemsetAsync(marks.bits, 0, sizeof *marks.bits * mark_words(a.nnz), stream));
    return for_each_entry(stream, a, [=] __device__(int32_t row, int32_t e) {
        if (find_entry(b, row, a.columns[e]) < 0) {
            add_mark(marks, e);
        }
    });
}

cudaError_t launch_copy_marked(cudaStream_t stream, Marks marks, const int32_t *items,
                               int32_t *marked)
{
    return for_each(stream, marks.count, [=] __device__(int32_t k) {
        if (is_marked(marks, k)) {
            marked[mark_rank(marks, k)] = items[k];
        }
    });
}

cudaError_t launch_locate(cudaStream_t stream, Sourced pattern, bool mirrors, Csr wider,
                          int32_t *sources)
{
    return for_each_entry(stream, wider, [=] __device__(int32_t row, int32_t e) {
        sources[e] = source_at(pattern, mirrors, row, wider.columns[e]);
    });
}
