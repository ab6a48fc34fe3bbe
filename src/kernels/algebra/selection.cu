// A thread owns an index or an entry, and waits for no other.
#include "kernels/algebra/selection.h"

#include "kernels/common/findings.cuh"
#include "kernels/common/for_each.cuh"
#include "kernels/common/marks.cuh"

cudaError_t launch_find_repeat(cudaStream_t stream, const int32_t *set, int32_t count,
                               const int32_t *places, Findings *findings)
{
    return for_each(stream, count, [=] __device__(int32_t k) {
        if (places[set[k]] != k) {
            note_first(findings, set[k]);
        }
    });
}

cudaError_t launch_mark_selected(cudaStream_t stream, Csr csr, const int32_t *entry_rows,
                                 Selection selection, Marks marks)
{
    return mark_where(stream, marks, [=] __device__(int32_t e) {
        return is_selected(selection, entry_rows[e], csr.columns[e]);
    });
}

cudaError_t launch_list_selected(cudaStream_t stream, Csr csr, const int32_t *entry_rows,
                                 Selection selection, Marks marks, Triplets listed)
{
    return for_each(stream, csr.nnz, [=] __device__(int32_t e) {
        if (is_marked(marks, e)) {
            const int32_t k = mark_rank(marks, e);
            listed.rows[k] = selection.row_places[entry_rows[e]];
            listed.columns[k] = selection.column_places[csr.columns[e]];
            listed.positions[k] = e;
        }
    });
}
