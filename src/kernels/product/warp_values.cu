// The values of a product's middling rows, whose columns are known. Each product looks up its place
// in the row, and is added there in shared memory. Products from one row of B never meet, so those
// rows take turns, which needs no atomic sums and fixes their order.
#include "kernels/product/product.h"

#include "kernels/common/access.cuh"
#include "kernels/common/shared_memory.cuh"
#include "kernels/product/lookup.cuh"
#include "kernels/product/team.cuh"

namespace
{

// Shared memory holds no more, so each may have 64 registers. Wide values need 80, and blocks of
// half the size to fit in sm_75's shared memory.
template <typename T>
constexpr int resident_threads = sizeof(T) > NARROW_VALUE_BYTES ? 768 : 1024;
template <typename T>
constexpr int warps = sizeof(T) > NARROW_VALUE_BYTES ? block_warps / 2 : block_warps;
template <typename T>
constexpr int threads = warps<T> * WARP;

// A warp's places for copies of short rows' sums. More would take cache from B's rows.
constexpr int least_room = 256;

// For rows of A and C up to this length, searching the columns is quicker than hashing them first.
constexpr int longest_searched = 64;

// A warp's map from columns to places. It hashes groups of 16 columns, each with a mask of those
// present and the place of the first. A row with too many groups keeps its columns, to search.
struct alignas(16) Directory {
    static constexpr int slots = WARP_ROW_CAPACITY / 2;
    static constexpr int max_groups = slots * 5 / 8; // A fuller table needs long probes.
    static constexpr int group_width = 16;

    struct alignas(8) Slot {
        int32_t key;
        uint32_t place_and_mask;
    };
    union {
        Slot table[slots];
        int32_t sorted[WARP_ROW_CAPACITY];
    };

    // The group's last column, so never 0, which marks a vacant slot.
    __device__ static int32_t key_of(int32_t column)
    {
        return column | (group_width - 1);
    }

    __device__ static int home_of(int32_t key)
    {
        return hash_slot<slots, group_width>(key);
    }

    __device__ static bool can_hash(const int32_t *columns, int count)
    {
        if (count <= max_groups) {
            return true;
        }
        int groups = 0;
#pragma unroll 2
        for (int k = lane_id() + 1; k < count; k += WARP) {
            groups += (__ldg(columns + k) ^ __ldg(columns + k - 1)) >= group_width;
        }
        return warp_total(groups) < max_groups;
    }

    __device__ void hash(const int32_t *columns, int count)
    {
        fill_shared<WarpTeam>(table, 0);
        for (int first = 0; first < count; first += WARP) {
            const int place = min(first + lane_id(), count - 1);
            const int32_t column = __ldg(columns + place);
            const int32_t key = key_of(column);
            const bool leads = __shfl_up_sync(all_lanes, key, 1) != key || lane_id() == 0;
            const unsigned later = __ballot_sync(all_lanes, leads) >> lane_id() >> 1;
            uint32_t present = 1U << (column & (group_width - 1));
#pragma unroll
            for (int distance = 1; distance < group_width; distance *= 2) {
                const uint32_t more = __shfl_down_sync(all_lanes, present, distance);
                present |= (later & bits_below(distance)) == 0 ? more : 0;
            }
            __syncwarp();
            if (leads) {
                insert(key, place, present);
            }
        }
    }

    // A group that straddles two of the warp's steps comes twice.
    __device__ void insert(int32_t key, int place, uint32_t mask)
    {
        int slot = home_of(key);
        int32_t found = atomicCAS(&table[slot].key, 0, key);
        while (found != 0 && found != key) {
            slot = (slot + 1) & (slots - 1);
            found = atomicCAS(&table[slot].key, 0, key);
        }
        table[slot].place_and_mask |= found == 0 ? mask | place << group_width : mask;
    }

    __device__ void look_up(const int32_t (&columns)[deal_depth], int (&places)[deal_depth]) const
    {
        Slot found[deal_depth];
        bool misses = false;
#pragma unroll
        for (int j = 0; j < deal_depth; j++) {
            found[j] = table[home_of(key_of(columns[j]))];
            misses |= found[j].key != key_of(columns[j]);
        }
        if (misses) {
#pragma unroll
            for (int j = 0; j < deal_depth; j++) {
                const int32_t key = key_of(columns[j]);
                for (int slot = home_of(key); found[j].key != key;) {
                    slot = (slot + 1) & (slots - 1);
                    found[j] = table[slot];
                }
            }
        }
#pragma unroll
        for (int j = 0; j < deal_depth; j++) {
            places[j] =
                static_cast<int>(found[j].place_and_mask >> group_width) +
                __popc(found[j].place_and_mask & bits_below(columns[j] & (group_width - 1)));
        }
    }
};

// A row of B, and the entry of A that multiplies it.
template <typename T>
struct alignas(16) Source {
    int32_t begin;
    int32_t length;
    alignas(sizeof(T)) T factor; // Padding after it would be copied a byte at a time.
};

// Where B's rows are short, a warp splits into groups of lanes. Each takes other rows, and adds
// them into its own copy of the sums.
struct Groups {
    static constexpr int most_bits = 3;
    static_assert(deal_depth << most_bits == WARP);

    int bits;

    // The split that takes the fewest instructions for such rows of B, of those whose copies fit.
    __device__ static Groups choose(int32_t rows, int32_t longest, int count, int room)
    {
        constexpr int copies_per_step = 16;
        const int bits = lane_id() & most_bits;
        const int steps = (((min(rows, WARP) - 1) / deal_depth >> bits) + 1) *
                          (((longest - 1) >> (warp_bits - bits)) + 1);
        const int cost = steps * (min(rows - 1, WARP_ENTRY_LIMIT) / WARP + 1) * copies_per_step +
                         ((count / WARP + 1) << bits);
        const int key = count << bits <= room ? cost << 2 | bits : INT32_MAX;
        return {-warp_max(-key) & most_bits};
    }

    [[nodiscard]] __device__ int count() const
    {
        return 1 << bits;
    }

    [[nodiscard]] __device__ int width() const
    {
        return WARP >> bits;
    }

    [[nodiscard]] __device__ int own() const
    {
        return lane_id() >> (warp_bits - bits);
    }
};

template <typename T>
struct WarpRow {
    Directory directory;
    Source<T> sources[WARP];

    // A group of `width` lanes takes one entry each from a few rows of B. Idle lanes look up
    // `any_column`.
    template <typename Locate>
    __device__ static void add_rows(const TypedOperands<T> &operands, const Source<T> *first,
                                    int width, int32_t any_column, Locate locate, T *sums)
    {
        struct Bits {
            uint4 vectors[sizeof(Source<T>) / sizeof(uint4)];
        };
        Source<T> rows[deal_depth];
        int32_t longest = 0;
#pragma unroll
        for (int j = 0; j < deal_depth; j++) {
            const Bits bits = reinterpret_cast<const Bits *>(first)[j];
            memcpy(&rows[j], &bits, sizeof bits);
            longest = max(longest, rows[j].length);
        }
        int32_t columns[deal_depth] = {any_column, any_column, any_column, any_column};
        T values[deal_depth] = {};
        int k = lane_id() & (width - 1);
#pragma unroll 1
        do {
#pragma unroll
            for (int j = 0; j < deal_depth; j++) {
                const uint32_t entry = static_cast<uint32_t>(rows[j].begin) + k;
                if (k < rows[j].length) {
                    columns[j] = __ldg(operands.b.columns + entry);
                    values[j] = read_value(operands.b_values, entry);
                }
            }
            int places[deal_depth];
            locate(columns, places);
#pragma unroll
            for (int j = 0; j < deal_depth; j++) {
                if (k < rows[j].length) {
                    add_product(sums + places[j], rows[j].factor, values[j]);
                }
                __syncwarp();
            }
            k += width;
        } while (__any_sync(all_lanes, k < longest));
    }

    __device__ static Source<T> source_of(const TypedOperands<T> &operands, Span entries,
                                          int32_t left)
    {
        if (lane_id() >= left) {
            return {};
        }
        const int32_t entry = entries.end - left + lane_id();
        const Span span = row_span(operands.b, __ldg(operands.a.columns + entry));
        return {span.begin, span_length(span), __ldg(operands.a_values + entry)};
    }

    __device__ void compute(const TypedOperands<T> &operands, int32_t row, const int32_t *columns,
                            int count, int room, T *sums, T *values)
    {
        const Span entries = row_span(operands.a, row);
        Source<T> source = source_of(operands, entries, span_length(entries));
        const bool hashed = max(count, span_length(entries)) > longest_searched &&
                            Directory::can_hash(columns, count);
        if (hashed) {
            directory.hash(columns, count);
        }
#pragma unroll 1
        for (int k = lane_id(); !hashed && k < count; k += WARP) {
            directory.sorted[k] = __ldg(columns + k);
        }
        const Groups groups =
            Groups::choose(span_length(entries), max(1, warp_max(source.length)), count, room);
#pragma unroll 1
        for (int k = lane_id(); k < count << groups.bits; k += WARP) {
            sums[k] = 0;
        }
        const auto locate = [&](const int32_t (&wanted)[deal_depth], int (&places)[deal_depth]) {
            if (hashed) {
                directory.look_up(wanted, places);
            } else {
                search_all(directory.sorted, count, wanted, places);
            }
        };
        const int32_t any_column = __ldg(columns);
        for (int32_t left = span_length(entries); left > 0; left -= WARP) {
            __syncwarp();
            sources[lane_id()] = source;
            __syncwarp();
            source = source_of(operands, entries, left - WARP);
#pragma unroll 1
            for (int k = 0; k < min(left, WARP); k += deal_depth << groups.bits) {
                add_rows(operands, sources + k + groups.own() * deal_depth, groups.width(),
                         any_column, locate, sums + groups.own() * count);
            }
        }
#pragma unroll 1
        for (int k = lane_id(); k < count; k += WARP) {
            T sum = sums[k];
#pragma unroll 1
            for (int copy = 1; copy < groups.count(); copy++) {
                sum += sums[copy * count + k];
            }
            stream_value(values + k, operands.alpha * sum);
        }
        __syncwarp();
    }
};

// A warp owns a few rows, and takes them in turn.
template <typename T>
__global__ void __launch_bounds__(threads<T>, resident_blocks<threads<T>>(resident_threads<T>))
    sum_by_warp(TypedOperands<T> operands, const uint8_t *bins, WarpRows<warps<T>> rows, int room,
                Csr c, T *values)
{
    __shared__ WarpRow<T> states[warps<T>];
    WarpRow<T> &state = *warp_share(states, 1);
    T *sums = aligned_whole(warp_share(dynamic_shared<T>(), room));
    rows.for_own([&](int32_t row) {
        const Span target = row_span(c, row);
        const int count = span_length(target);
        const int bin = bins[row];
        if (bin <= BIN_GROUP || bin == BIN_HUGE || count == 0 || count > WARP_ROW_CAPACITY) {
            return;
        }
        state.compute(operands, row, c.columns + target.begin, count, room, sums,
                      values + target.begin);
    });
}

template <typename T>
cudaError_t warp_values(cudaStream_t stream, const ProductPlan &plan, const Operands &given,
                        Sparse c)
{
    const TypedOperands<T> operands(given);
    T *values = static_cast<T *>(c.values);
    if (plan.longest_warp_row == 0) {
        return cudaSuccess;
    }
    const WarpRows<warps<T>> rows(c.csr.rows);
    constexpr size_t bytes_per_place = warps<T> * sizeof(T);
    TRY_LAUNCH(allow_shared_bytes(sum_by_warp<T>, WARP_ROW_CAPACITY * bytes_per_place));
    const int room = std::max(plan.longest_warp_row, least_room);
    return launch(sum_by_warp<T>, {rows.blocks(), threads<T>, room * bytes_per_place}, stream,
                  operands, plan.bins, rows, room, c.csr, values);
}

} // namespace

cudaError_t launch_warp_values(cudaStream_t stream, const ProductPlan *plan,
                               const Operands *operands, Sparse c)
{
    return dispatch(c.type,
                    [&](auto t) { return warp_values<decltype(t)>(stream, *plan, *operands, c); });
}
