// How the kernels of a product find a column: by search, by rank or by hash.
#ifndef STRATA_KERNELS_PRODUCT_LOOKUP_CUH
#define STRATA_KERNELS_PRODUCT_LOOKUP_CUH

#include "kernels/product/team.cuh"

// Each column's place among ascending ones, or else a neighbour's. The searches overlap.
__device__ inline void search_all(const int32_t *sorted, int count,
                                  const int32_t (&columns)[deal_depth], int (&places)[deal_depth])
{
#pragma unroll
    for (int &place : places) {
        place = 0;
    }
    for (int half = count / 2; half > 0; count -= half, half = count / 2) {
#pragma unroll
        for (int j = 0; j < deal_depth; j++) {
            places[j] += sorted[places[j] + half] <= columns[j] ? half : 0;
        }
    }
}

// How many distinct items are below `own`. They are read four at a time, so a few more must follow,
// above them all.
constexpr int rank_padding = 3;

__device__ inline uint32_t rank_among(const int32_t *items, int count, int32_t own)
{
    uint32_t rank = 0;
#pragma unroll 2
    for (int first = 0; first < count; first += 4) {
        const int4 others = *reinterpret_cast<const int4 *>(items + first);
        for (const int32_t other : {others.x, others.y, others.z, others.w}) {
            rank += static_cast<uint32_t>(other - own) >> 31;
        }
    }
    return rank;
}

constexpr uint32_t golden_multiplier = 0x9E3779B1U;

// Spreads keys that are multiples of `spacing` apart over a table, by the golden ratio. Both
// numbers are powers of two.
template <int slots, int spacing = 1>
__device__ int hash_slot(int32_t key)
{
    constexpr uint32_t multiplier = golden_multiplier / spacing | 1;
    return static_cast<int>(static_cast<uint32_t>(key) * multiplier /
                            static_cast<uint32_t>(0x100000000 / slots));
}

#endif
