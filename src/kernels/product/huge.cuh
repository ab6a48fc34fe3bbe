// How a block finds its part of a huge row.
#ifndef STRATA_KERNELS_PRODUCT_HUGE_CUH
#define STRATA_KERNELS_PRODUCT_HUGE_CUH

#include "kernels/product/huge.h"
#include "kernels/product/team.cuh"

using HugeTeam = BlockTeam<block_threads>;

// Which of `count` runs holds an item, given where each begins.
__device__ inline int32_t run_of(const int32_t *firsts, int32_t count, int32_t item)
{
    return lower_bound(firsts, 1, count, item + 1) - 1;
}

struct HugePart {
    int32_t index; // Among the huge rows.
    RowShare share;
};

__device__ inline HugePart whole_segment(const HugeRows &huge, Csr a, int32_t segment)
{
    const int32_t index = run_of(huge.first_segments, huge.count, segment);
    Span entries = row_span(a, huge.rows[index]);
    entries.begin += (segment - huge.first_segments[index]) * SEGMENT_LENGTH;
    entries.end = entries.begin + min(span_length(entries), int32_t{SEGMENT_LENGTH});
    return {index, {entries}};
}

__device__ inline HugePart own_part(const HugeRows &huge, Csr a)
{
    const auto block = static_cast<int32_t>(blockIdx.x);
    const int32_t segment = run_of(huge.first_shares, huge.segments, block);
    HugePart part = whole_segment(huge, a, segment);
    part.share.turn = block - huge.first_shares[segment];
    part.share.turns = huge.first_shares[segment + 1] - huge.first_shares[segment];
    return part;
}

#endif
