// What a lane holds in registers during a sweep.
#ifndef STRATA_KERNELS_SWEEP_RECORD_CUH
#define STRATA_KERNELS_SWEEP_RECORD_CUH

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

template <typename Item, int record_size>
struct Items {
    Item at[record_size];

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
template <typename T, int width, int record_size>
struct Record {
    Items<int32_t, record_size> sources;
    Items<T, record_size> coefficients;
    Row<T, width> known[record_size];

    // Widening waits for the load, so it comes as late as it can.
    template <typename Stored>
    __device__ void take(const Items<Stored, record_size> &stored)
    {
#pragma unroll
        for (int d = 0; d < record_size; d++) {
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
        for (int d = 0; d < record_size; d++) {
            sum.subtract(coefficients.at[d], known[d]);
        }
    }
};

// The indices that a lane must load before it knows where the rest of its data is.
template <int record_size>
struct RecordIndices {
    Items<int32_t, record_size> sources;
    int32_t b_row;
};

// A lane's part of a slice. Its row's result is the sum, over the row's lanes, of `x` less the
// products in `entries`.
template <typename T, int width, int record_size>
struct LaneWork {
    Row<T, width> x;
    Record<T, width, record_size> entries;
    int32_t position;
    int32_t row;
};

// A segmented reduction: adds up each row's lanes in its first, the head lane, in as few rounds as
// the widest row needs.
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
