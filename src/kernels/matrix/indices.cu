// A thread owns an index or a row, and waits for no other.
#include "kernels/matrix/indices.h"

#include "common/contract/pattern_ops.h"
#include "kernels/common/findings.cuh"
#include "kernels/common/for_each.cuh"

cudaError_t launch_narrow(cudaStream_t stream, Indices indices, int64_t last, bool are_offsets,
                          int32_t *narrowed, Findings *invalid)
{
    return for_each(stream, indices.count, [=] __device__(int64_t k) {
        if (!index_is_valid(indices, k, last, are_offsets)) {
            note_first(invalid, k);
        } else if (narrowed != nullptr) {
            narrowed[k] = static_cast<int32_t>(index_at(indices, k) - indices.base);
        }
    });
}

cudaError_t launch_widen(cudaStream_t stream, const int32_t *indices, int64_t count,
                         strata_index width, int32_t base, void *widened)
{
    return for_each(stream, count, [=] __device__(int64_t k) {
        set_index(widened, width, k, int64_t{indices[k]} + base);
    });
}

cudaError_t launch_find_disorder(cudaStream_t stream, Csr csr, Findings *disorder)
{
    return for_each_entry(stream, csr, [=] __device__(int32_t row, int32_t e) {
        if (e > csr.offsets[row] && csr.columns[e] <= csr.columns[e - 1]) {
            note_first(disorder, e);
        }
    });
}

cudaError_t launch_expand_rows(cudaStream_t stream, Csr csr, int32_t *entry_rows)
{
    return for_each_entry(stream, csr,
                          [=] __device__(int32_t row, int32_t e) { entry_rows[e] = row; });
}

cudaError_t launch_split_rows(cudaStream_t stream, Csr csr, int32_t *splits, Findings *missing)
{
    return for_each(stream, csr.rows, [=] __device__(int32_t row) {
        splits[row] = lower_bound(csr.columns, csr.offsets[row], csr.offsets[row + 1], row);
        if (row < csr.cols && diagonal_entry(csr, splits, row) < 0) {
            note_first(missing, row);
            atomicAdd(&missing->count_less_one, 1ULL);
        }
    });
}

cudaError_t launch_compare(cudaStream_t stream, const int32_t *first, const int32_t *second,
                           int64_t count, Findings *differences)
{
    return for_each(stream, count, [=] __device__(int64_t k) {
        if (first[k] != second[k]) {
            note_first(differences, k);
        }
    });
}
