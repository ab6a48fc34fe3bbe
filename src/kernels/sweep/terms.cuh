// What a lane holds in registers during a sweep.
#ifndef STRATA_KERNELS_SWEEP_TERMS_CUH
#define STRATA_KERNELS_SWEEP_TERMS_CUH

#include "kernels/triangular/handoff.cuh"

// One row of the columns that a pass solves.
template <typename T, int width>
struct Row {
    T at[width];

    __device__ bool has_pending() const
    {
        bool any = false;
#pragma unroll
        for (const T value : at) {
            any |= is_pending(value);
        }
        return any;
    }

    __device__ void subtract(T coefficient, const Row &other)
    {
#pragma unroll
        for (int j = 0; j < width; j++) {
            at[j] = fma(-coefficient, other.at[j], at[j]);
        }
    }

    __device__ void scale(T factor)
    {
#pragma unroll
        for (T &value : at) {
            value *= factor;
        }
    }

    __device__ Row from_lane(int lane) const
    {
        Row other;
#pragma unroll
        for (int j = 0; j < width; j++) {
            other.at[j] = __shfl_sync(all_lanes, at[j], lane);
        }
        return other;
    }
};

template <typename Item, int depth>
struct Items {
    Item at[depth];

    // A record's items, in the widest loads that their size allows. They are read once, so they
    // should leave the cache before the results do.
    __device__ static Items stream(const void *records, uint32_t record)
    {
        using Narrow = std::conditional_t<sizeof(Items) % sizeof(int2) == 0, int2, int>;
        using Word = std::conditional_t<sizeof(Items) % sizeof(int4) == 0, int4, Narrow>;
        constexpr int count = sizeof(Items) / sizeof(Word);
        Word words[count];
#pragma unroll
        for (int k = 0; k < count; k++) {
            words[k] = __ldcs(static_cast<const Word *>(records) + int64_t{record} * count + k);
        }
        Items items;
        memcpy(&items, words, sizeof items);
        return items;
    }
};

// A lane's record, and the results that it has been able to gather for it.
template <typename T, int width, int depth>
struct Terms {
    Items<int32_t, depth> needs;
    Items<T, depth> coefficients;
    Row<T, width> known[depth];

    // Widening waits for the load, so it comes as late as it can.
    template <typename Stored>
    __device__ void take(const Items<Stored, depth> &stored)
    {
#pragma unroll
        for (int d = 0; d < depth; d++) {
            coefficients.at[d] = stored.at[d];
        }
    }

    __device__ bool has_pending() const
    {
        bool any = false;
#pragma unroll
        for (const Row<T, width> &result : known) {
            any |= result.has_pending();
        }
        return any;
    }

    __device__ void subtract_from(Row<T, width> &sum) const
    {
#pragma unroll
        for (int d = 0; d < depth; d++) {
            sum.subtract(coefficients.at[d], known[d]);
        }
    }
};

// What a lane must load before it can ask for the rest of its share.
template <int depth>
struct Lead {
    Items<int32_t, depth> needs;
    int32_t b_row;
};

// A lane's share of a slice: its row's result is the sum over its lanes of `x` less `terms`.
template <typename T, int width, int depth>
struct Share {
    Row<T, width> x;
    Terms<T, width, depth> terms;
    int32_t position;
    int32_t row;
};

// Adds up each row's lanes in its head lane, in as few rounds as the widest row needs.
template <typename T, int width>
__device__ void add_up_rows(unsigned joins, Row<T, width> &sum)
{
    unsigned reaches = joins; // The lanes whose row goes on for `distance` more.
#pragma unroll
    for (int distance = 1; distance < WARP; distance *= 2) {
        if (reaches == 0) {
            break;
        }
#pragma unroll
        for (T &value : sum.at) {
            const T above = __shfl_down_sync(all_lanes, value, distance);
            if ((reaches & (1U << lane_id())) != 0) {
                value += above;
            }
        }
        reaches &= reaches >> distance;
    }
}

#endif
