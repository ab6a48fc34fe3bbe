// What a lane holds in registers during a sweep.
#ifndef STRATA_KERNELS_SWEEP_RECORD_CUH
#define STRATA_KERNELS_SWEEP_RECORD_CUH

#include "kernels/triangular/handoff.cuh"

// One row of the columns that a pass solves.
template <typename T, int width>
struct Row {
    static constexpr int per_access = 16 / sizeof(T);

    T at[width];

    // `results` has such a row for each position.
    __device__ void peek_at(const T *results, int32_t position)
    {
        const T *slots = results + int64_t{position} * width;
        if constexpr (width == 1) {
            at[0] = peek(slots);
        } else {
#pragma unroll
            for (int j = 0; j < width; j += per_access) {
                const auto values = peek_16_bytes(slots + j);
                memcpy(at + j, &values, sizeof values);
            }
        }
    }

    __device__ void publish_at(T *results, int32_t position) const
    {
        T *slots = results + int64_t{position} * width;
        if constexpr (width == 1) {
            publish(slots[0], at[0]);
        } else {
#pragma unroll
            for (int j = 0; j < width; j += per_access) {
                publish_16_bytes(slots[j], at + j);
            }
        }
    }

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

    // Asks for the results that come from positions below `near`, without waiting for them.
    __device__ void look_far(const T *results, int32_t near)
    {
#pragma unroll
        for (int d = 0; d < record_size; d++) {
            // Padding, at -1, compares as the largest unsigned number.
            if (static_cast<uint32_t>(sources.at[d]) < static_cast<uint32_t>(near)) {
                known[d].peek_at(results, sources.at[d]);
            }
        }
    }

    // Polls only for those that were still pending, since every poll slows the others down. The
    // whole warp calls it.
    __device__ void await_far(const T *results)
    {
        while (__any_sync(all_lanes, has_pending())) {
#pragma unroll
            for (int d = 0; d < record_size; d++) {
                if (known[d].has_pending()) {
                    known[d].peek_at(results, sources.at[d]);
                }
            }
        }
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
