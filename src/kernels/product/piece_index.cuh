// A block's map from the columns of a piece to their places.
#ifndef STRATA_KERNELS_PRODUCT_PIECE_INDEX_CUH
#define STRATA_KERNELS_PRODUCT_PIECE_INDEX_CUH

#include "kernels/product/lookup.cuh"
#include "kernels/product/product.h"

// Equal parts of a range of columns.
struct Buckets {
    static constexpr int count = 2048; // With more, a processor would hold one block fewer.

    int32_t least;
    uint32_t scale;

    __device__ explicit Buckets(Span range)
        : least(range.begin), scale(UINT32_MAX / max(span_length(range), count) * count)
    {
    }

    [[nodiscard]] __device__ uint32_t of(int32_t column) const
    {
        return __umulhi(column - least, scale);
    }
};

// A search starts at the first place of the column's bucket, and covers a short window. Where
// columns crowd into few buckets, it starts again over the whole piece.
template <int threads>
struct PieceIndex {
    static constexpr int window = 8;
    static_assert(PIECE_CAPACITY % threads == 0 && PIECE_CAPACITY <= UINT16_MAX);

    int32_t sorted[PIECE_CAPACITY + window];
    uint16_t firsts[Buckets::count]; // Unset for an empty bucket, which no product asks for.

    // It is ready after the block's next barrier.
    __device__ void build(const int32_t *columns, int count, Buckets buckets)
    {
        int32_t own[PIECE_CAPACITY / threads];
#pragma unroll
        for (int j = 0; j < PIECE_CAPACITY / threads; j++) {
            const int k = j * threads + thread_in_block();
            own[j] = k < count ? __ldcs(columns + k) : no_column;
        }
#pragma unroll
        for (int j = 0; j < PIECE_CAPACITY / threads; j++) {
            sorted[j * threads + thread_in_block()] = own[j];
        }
        if (thread_in_block() < window) {
            sorted[PIECE_CAPACITY + thread_in_block()] = no_column;
        }
        __syncthreads();
#pragma unroll 4
        for (int k = thread_in_block(); k < count; k += threads) {
            const uint32_t bucket = buckets.of(sorted[k]);
            if (k == 0 || buckets.of(sorted[k - 1]) != bucket) {
                firsts[bucket] = static_cast<uint16_t>(k);
            }
        }
    }

    // For columns that are in the piece. The whole warp makes the call.
    __device__ void look_up(const int32_t (&columns)[deal_depth], int count, Buckets buckets,
                            int (&places)[deal_depth]) const
    {
        bool misses = false;
#pragma unroll
        for (int j = 0; j < deal_depth; j++) {
            places[j] = firsts[buckets.of(columns[j])];
#pragma unroll
            for (int half = window / 2; half > 0; half /= 2) {
                places[j] += sorted[places[j] + half] <= columns[j] ? half : 0;
            }
            misses |= sorted[places[j]] != columns[j];
        }
        if (__any_sync(all_lanes, misses)) {
            search_all(sorted, count, columns, places);
        }
    }
};

#endif
