// A thread owns a row, an entry or a key, and waits for no other.
#include "kernels/matrix/reorder.h"

#include "kernels/common/access.cuh"
#include "kernels/common/for_each.cuh"
#include "kernels/common/warp.cuh"

namespace
{

// The grid strides over the rows.
__global__ void count_joined(TrianglePart lower, TrianglePart upper, int32_t rows, int32_t *lengths,
                             unsigned long long *total)
{
    unsigned long long own = 0;
    for_own_share(rows, [&](int32_t row) {
        const int64_t length = joined_length(lower, upper, row);
        lengths[row] = static_cast<int32_t>(length);
        own += length;
    });
    add_to_total(total, own);
}

// The entry across the diagonal from (i, j). Where row i is long and has no gaps, as in a band or a
// dense matrix, row j is tried as if it had none either.
__device__ int32_t guess_mirror(Csr csr, int32_t i, int32_t j)
{
    constexpr int longest_searched = 64;
    const Span own = {csr.offsets[i], csr.offsets[i + 1]};
    const Span other = {csr.offsets[j], csr.offsets[j + 1]};
    if (min(span_length(own), span_length(other)) > longest_searched &&
        csr.columns[own.end - 1] - csr.columns[own.begin] < span_length(own)) {
        const int32_t before = i - csr.columns[other.begin];
        if (before >= 0 && before < span_length(other) && csr.columns[other.begin + before] == i) {
            return other.begin + before;
        }
    }
    return find_sorted(csr.columns, other.begin, other.end, i);
}

} // namespace

cudaError_t launch_make_keys(cudaStream_t stream, const int32_t *rows, const int32_t *columns,
                             TripletKeys triplets)
{
    return for_each(stream, triplets.count, [=] __device__(int32_t k) {
        triplets.keys[k] = (static_cast<uint64_t>(rows[k]) << triplets.column_bits) |
                           static_cast<uint64_t>(columns[k]);
    });
}

cudaError_t launch_flag_new_keys(cudaStream_t stream, TripletKeys triplets, int32_t *flags)
{
    return for_each(stream, triplets.count, [=] __device__(int32_t k) {
        flags[k] = k == 0 || triplets.keys[k] != triplets.keys[k - 1];
    });
}

cudaError_t launch_merge_keys(cudaStream_t stream, TripletKeys triplets,
                              const int32_t *entry_numbers, int32_t rows, int32_t *offsets,
                              int32_t *columns, int32_t *starts)
{
    TRY_LAUNCH(for_each(stream, int64_t{rows} + 1, [=] __device__(int64_t row) {
        const uint64_t first_key = static_cast<uint64_t>(row) << triplets.column_bits;
        offsets[row] = entry_numbers[partition_point(
            {0, triplets.count}, [&](int32_t k) { return triplets.keys[k] < first_key; })];
    }));
    return for_each(stream, int64_t{triplets.count} + 1, [=] __device__(int64_t k) {
        const int32_t entry = entry_numbers[k];
        const bool begins_entry = k < triplets.count && entry_numbers[k + 1] > entry;
        if (begins_entry) {
            const uint64_t column_mask = (uint64_t{1} << triplets.column_bits) - 1;
            columns[entry] = static_cast<int32_t>(triplets.keys[k] & column_mask);
        }
        if (starts != nullptr && (begins_entry || k == triplets.count)) {
            starts[entry] = static_cast<int32_t>(k);
        }
    });
}

cudaError_t launch_find_offsets(cudaStream_t stream, const int32_t *sorted_keys, int32_t count,
                                int32_t key_count, int32_t *offsets)
{
    return for_each(stream, int64_t{key_count} + 1, [=] __device__(int64_t key) {
        offsets[key] = lower_bound(sorted_keys, 0, count, static_cast<int32_t>(key));
    });
}

cudaError_t launch_find_mirrors(cudaStream_t stream, Csr csr, int32_t *mirrors, int32_t *unmatched)
{
    return for_each_entry(stream, csr, [=] __device__(int32_t row, int32_t e) {
        // A stale flag only costs a search.
        if (*unmatched == 0) {
            const int32_t mirror = guess_mirror(csr, row, csr.columns[e]);
            mirrors[e] = mirror;
            if (mirror < 0) {
                *unmatched = 1;
            }
        }
    });
}

cudaError_t launch_pick(cudaStream_t stream, const int32_t *items, const int32_t *positions,
                        int32_t count, int32_t *picked)
{
    return for_each(stream, count, [=] __device__(int32_t k) { picked[k] = items[positions[k]]; });
}

cudaError_t launch_count_joined(cudaStream_t stream, TrianglePart lower, TrianglePart upper,
                                int32_t rows, int32_t *lengths, unsigned long long *total)
{
    return launch(count_joined, striding_grid(rows), stream, lower, upper, rows, lengths, total);
}

cudaError_t launch_fill_joined(cudaStream_t stream, TrianglePart lower, TrianglePart upper,
                               Csr joined, int32_t *columns, int32_t *sources)
{
    return for_each_entry(stream, joined, [=] __device__(int32_t row, int32_t e) {
        const Span first = part_row(lower, row);
        const int32_t place = e - joined.offsets[row];
        if (place < span_length(first)) {
            columns[e] = lower.triangle.csr.columns[first.begin + place];
            sources[e] = source_of(lower.sources, first.begin + place);
        } else if (place == span_length(first) && part_inserts(lower, row)) {
            columns[e] = row;
            sources[e] = -1;
        } else {
            const int32_t taken = part_row(upper, row).end - (joined.offsets[row + 1] - e);
            columns[e] = upper.triangle.csr.columns[taken];
            sources[e] = source_of(upper.sources, taken);
        }
    });
}
