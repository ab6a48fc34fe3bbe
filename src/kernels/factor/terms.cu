// The terms of each entry of an ILU(0), as fixed_point.h defines them. A thread owns an entry or a
// candidate, and none waits for another.
#include "kernels/common/for_each.cuh"
#include "kernels/common/primitives.h"
#include "kernels/factor/fixed_point.h"

namespace
{

// For l(i,k): the rest of its own row, and row k of U. For any other entry both are empty.
struct RowPair {
    Span rest = {};
    Span upper = {};

    __device__ RowPair(const Candidates &candidates, int32_t row, int32_t entry)
    {
        const Csr &csr = candidates.csr;
        if (const int32_t k = csr.columns[entry]; k < row) {
            rest = {entry + 1, csr.offsets[row + 1]};
            upper = {candidates.splits[k] + 1, csr.offsets[k + 1]};
        }
    }
};

} // namespace

cudaError_t launch_count_candidates(cudaStream_t stream, Candidates candidates,
                                    unsigned long long *total)
{
    const int32_t nnz = candidates.csr.nnz;
    TRY_LAUNCH(for_each_entry(stream, candidates.csr, [=] __device__(int32_t row, int32_t e) {
        const RowPair pair(candidates, row, e);
        candidates.starts[e] = min(span_length(pair.rest), span_length(pair.upper));
    }));
    return launch_add_up(stream, candidates.starts, nnz, total);
}

cudaError_t launch_match_candidates(cudaStream_t stream, Candidates candidates)
{
    const Csr csr = candidates.csr;
    const Csr by_entry = {csr.nnz, 0, candidates.count, candidates.starts, nullptr};
    return for_each_entry(stream, by_entry, [=] __device__(int32_t e, int32_t candidate) {
        const RowPair pair(candidates, row_of_entry(csr, 0, csr.rows, e), e);
        const bool walks_upper = span_length(pair.upper) < span_length(pair.rest);
        const Span searched = walks_upper ? pair.rest : pair.upper;
        const int32_t walked =
            (walks_upper ? pair.upper : pair.rest).begin + (candidate - candidates.starts[e]);
        const int32_t found =
            find_sorted(csr.columns, searched.begin, searched.end, csr.columns[walked]);
        const int32_t target = walks_upper ? found : walked;
        candidates.targets[candidate] = found >= 0 ? target : csr.nnz;
        candidates.terms[candidate] = {e, walks_upper ? walked : found};
    });
}

cudaError_t launch_index_terms(cudaStream_t stream, Candidates candidates, const int32_t *sorted,
                               FixedPoint fixed_point, TermCounts *counts)
{
    const int32_t nnz = candidates.csr.nnz;
    return for_each(stream, int64_t{nnz} + 1, [=] __device__(int64_t index) {
        const auto e = static_cast<int32_t>(index);
        const int32_t first = lower_bound(sorted, 0, candidates.count, e);
        fixed_point.term_offsets[e] = first;
        if (e == nnz) {
            counts->terms = first;
        } else if (candidates.count - first > THREAD_TERMS && sorted[first + THREAD_TERMS] == e) {
            fixed_point.long_entries[atomicAdd(&counts->long_entries, 1)] = e;
        }
    });
}

cudaError_t launch_gather_terms(cudaStream_t stream, const FactorTerm *from, const int32_t *order,
                                int32_t count, FactorTerm *terms)
{
    return for_each(stream, count, [=] __device__(int32_t k) { terms[k] = from[order[k]]; });
}
