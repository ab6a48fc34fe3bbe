// Rows of a product that are short, and come from short rows of B, as in multigrid. A group of
// lanes owns a row, so a warp works on several. The group takes one row of B at a time, a lane an
// entry, into a hash table of columns and sums. Those entries never meet, which needs no atomic
// sums.
#include "kernels/product/product.h"

#include "kernels/common/access.cuh"
#include "kernels/common/shared_memory.cuh"
#include "kernels/product/lookup.cuh"
#include "kernels/product/team.cuh"

namespace
{

constexpr int group_threads = 128;
constexpr int widest_group = 16;
constexpr int32_t vacant = -1;

// One more round may come in before a group sees that it is over its capacity, and still fits.
constexpr int slots_per_lane = 16;
static_assert(GROUP_COLUMNS_PER_LANE + deal_depth < slots_per_lane);
static_assert(GROUP_COLUMNS_PER_LANE * widest_group <= UINT8_MAX);

struct Group {
    int bits; // Of its width.

    [[nodiscard]] __host__ __device__ int width() const
    {
        return 1 << bits;
    }

    [[nodiscard]] __device__ int member() const
    {
        return thread_in_block() & (width() - 1);
    }

    [[nodiscard]] __device__ int first_lane() const
    {
        return lane_id() - member();
    }

    // This group's array in dynamic shared memory.
    template <typename Item>
    [[nodiscard]] __device__ Item *share_of(int bytes) const
    {
        char *first = warp_share(dynamic_shared<char>(), bytes * (WARP >> bits));
        const int offset = bytes * (lane_id() >> bits);
        return reinterpret_cast<Item *>(first + offset);
    }

    [[nodiscard]] __device__ int64_t row() const
    {
        return thread_in_grid() >> bits;
    }

    // A bit for each member that says yes.
    [[nodiscard]] __device__ unsigned poll(bool yes) const
    {
        return (__ballot_sync(all_lanes, yes) >> first_lane()) & lanes_through(width() - 1);
    }

    // For an array that is aligned to 16 bytes, and a multiple of them long.
    template <typename Item>
    __device__ void fill(Item *items, int count, uint32_t pattern) const
    {
        const int vectors = count / static_cast<int>(sizeof(uint4) / sizeof(Item));
#pragma unroll 1
        for (int k = member(); k < vectors; k += width()) {
            reinterpret_cast<uint4 *>(items)[k] = {pattern, pattern, pattern, pattern};
        }
    }

    [[nodiscard]] Grid grid(int32_t rows, size_t bytes_per_row) const
    {
        const int per_block = group_threads >> bits;
        return {divide_up(rows, per_block), group_threads, per_block * bytes_per_row};
    }
};

// A lane's entry in each of a few rows of B. Where a row has no more, the column is vacant.
struct Round {
    int seat; // The lane that brought the first row.
    uint32_t entries[deal_depth];
    int32_t columns[deal_depth];
};

// play(round) for all products of these entries of A, which the group's lanes take a width at a
// time. As a lane seats one entry, foresee(entry) tells it the next, or -1. The warp's groups keep
// step, so one whose play returns false may yet be dealt rounds, which it should pass.
template <typename Foresee, typename Play>
__device__ void deal_rounds(Group group, Csr a, Span entries, Csr b, Foresee foresee, Play play)
{
    struct alignas(16) Rows {
        Span spans[deal_depth];
    };
    __shared__ Rows block_rows[group_threads / deal_depth];
    Rows *rows = warp_share(block_rows, WARP / deal_depth);
    const auto own_entry = [&](int32_t left) {
        return group.member() < left ? entries.end - left + group.member() : -1;
    };
    const auto row_of = [&](int32_t e) { return e >= 0 ? __ldg(a.columns + e) : -1; };
    const auto span_of = [&](int32_t k) { return k >= 0 ? row_span(b, k) : Span{0, 0}; };
    int32_t left = span_length(entries);
    foresee(own_entry(left));
    // Each of these dependent loads starts a turn ahead of the next.
    int32_t later_row = row_of(own_entry(left - group.width()));
    Span next = span_of(row_of(own_entry(left)));
    for (int first = 0; __any_sync(all_lanes, left > 0); left -= deal_depth) {
        if (first == 0) {
            __syncwarp();
            reinterpret_cast<Span *>(rows)[lane_id()] = next;
            foresee(own_entry(left - group.width()));
            __syncwarp();
            next = span_of(later_row);
            later_row = row_of(own_entry(left - 2 * group.width()));
        }
        Round round = {group.first_lane() + first};
        const Rows own = rows[static_cast<unsigned>(round.seat) / deal_depth];
        int32_t longest = 0;
#pragma unroll
        for (const Span &span : own.spans) {
            longest = max(longest, span_length(span));
        }
#pragma unroll 1
        for (int k = group.member(); __any_sync(all_lanes, k < longest); k += group.width()) {
#pragma unroll
            for (int j = 0; j < deal_depth; j++) {
                round.entries[j] = static_cast<uint32_t>(own.spans[j].begin) + k;
                round.columns[j] =
                    k < span_length(own.spans[j]) ? __ldg(b.columns + round.entries[j]) : vacant;
            }
            if (!play(round)) {
                left = longest = 0;
            }
        }
        first = (first + deal_depth) & (group.width() - 1);
    }
}

// Probes follow a sequence of full period, so they reach every slot.
struct ColumnTable {
    int32_t *columns;
    int slots;

    __device__ static uint32_t first_probe(int32_t column)
    {
        return static_cast<uint32_t>(column) * golden_multiplier;
    }

    __device__ static uint32_t next_probe(uint32_t probe)
    {
        return probe * golden_multiplier + golden_multiplier;
    }

    // Gives the column's slot, and counts it if this lane took it. The whole warp makes the call,
    // and probes in step, which costs less than parting ways.
    __device__ uint32_t claim(int32_t column, int &taken) const
    {
        uint32_t probe = first_probe(column);
        uint32_t slot = 0;
        bool misses = column != vacant;
#pragma unroll 1
        do {
            slot = __umulhi(probe, slots);
            const int32_t held = misses ? atomicCAS(columns + slot, vacant, column) : 0;
            taken += held == vacant;
            misses = misses && held != vacant && held != column;
            probe = misses ? next_probe(probe) : probe;
        } while (__any_sync(all_lanes, misses));
        return slot;
    }

    [[nodiscard]] __device__ uint32_t slot_of(int32_t column) const
    {
        uint32_t probe = first_probe(column);
        while (columns[__umulhi(probe, slots)] != column) {
            probe = next_probe(probe);
        }
        return __umulhi(probe, slots);
    }
};

// A group counts its row, and moves it to this bin if it fits.
__global__ void __launch_bounds__(group_threads)
    count_grouped(Symbolic symbolic, Group group, int32_t most_entries)
{
    const int capacity = GROUP_COLUMNS_PER_LANE << group.bits;
    const auto row = static_cast<int32_t>(group.row());
    bool fits = group.row() < symbolic.a.rows && symbolic.bins[row] != BIN_MERGE &&
                symbolic.offsets[row] <= capacity;
    const Span entries = fits ? row_span(symbolic.a, row) : Span{0, 0};
    fits = fits && span_length(entries) <= most_entries;
    if (!__any_sync(all_lanes, fits)) {
        return;
    }
    const int slots = slots_per_lane << group.bits;
    const ColumnTable table = {group.share_of<int32_t>(slots * int{sizeof(int32_t)}), slots};
    group.fill(table.columns, slots, static_cast<uint32_t>(vacant));
    int taken = 0;
    const auto play = [&](const Round &round) {
#pragma unroll
        for (const int32_t column : round.columns) {
            table.claim(fits ? column : vacant, taken);
        }
        if (__any_sync(all_lanes, taken > GROUP_COLUMNS_PER_LANE)) {
            fits = warp_sum(taken, group.width()) <= capacity && fits;
        }
        return fits;
    };
    deal_rounds(
        group, symbolic.a, fits ? entries : Span{0, 0}, symbolic.b.csr, [](int32_t) {}, play);
    const int count = warp_sum(taken, group.width());
    if (fits && group.member() == 0) {
        symbolic.bins[row] = BIN_GROUP;
        symbolic.offsets[row] = count;
    }
}

template <typename T>
struct SumTable : ColumnTable {
    T *sums;

    __device__ void add(const T *factors, const T *b_values, const Round &round) const
    {
        T values[deal_depth] = {};
#pragma unroll
        for (int j = 0; j < deal_depth; j++) {
            if (round.columns[j] != vacant) {
                values[j] = read_value(b_values, round.entries[j]);
            }
        }
        int taken = 0;
#pragma unroll
        for (int j = 0; j < deal_depth; j++) {
            const uint32_t slot = claim(round.columns[j], taken);
            if (round.columns[j] != vacant) {
                add_product(sums + slot, factors[round.seat + j], values[j]);
            }
            __syncwarp();
        }
    }

    // Moves the entries to the front, which ends their use as a table.
    __device__ void compact(Group group) const
    {
        int count = 0;
#pragma unroll 1
        for (int slot = group.member(); slot < slots; slot += group.width()) {
            const int32_t column = columns[slot];
            const T sum = sums[slot];
            const unsigned held = group.poll(column != vacant);
            __syncwarp();
            if (column != vacant) {
                const int place = count + __popc(held & bits_below(group.member()));
                columns[place] = column;
                sums[place] = sum;
            }
            count += __popc(held);
        }
        __syncwarp();
    }

    // Lists the compacted entries by column, in the room behind them.
    __device__ const uint8_t *sort(Group group, int count) const
    {
        auto *order = reinterpret_cast<uint8_t *>(columns + count + rank_padding);
        if (group.member() < rank_padding) {
            columns[count + group.member()] = no_column;
        }
        __syncwarp();
#pragma unroll 1
        for (int k = group.member(); k < count; k += group.width()) {
            order[rank_among(columns, count, columns[k])] = static_cast<uint8_t>(k);
        }
        __syncwarp();
        return order;
    }
};

// With NULL columns, C has them already, and only its values are written.
template <typename T>
__global__ void __launch_bounds__(group_threads)
    fill_grouped(TypedOperands<T> operands, const uint8_t *bins, Group group, int slots, Csr c,
                 int32_t *columns, T *values)
{
    const auto row = static_cast<int32_t>(group.row());
    const bool owned = group.row() < c.rows && bins[row] == BIN_GROUP;
    if (!__any_sync(all_lanes, owned)) {
        return;
    }
    const Span target = owned ? row_span(c, row) : Span{0, 0};
    const Span entries = owned ? row_span(operands.a, row) : Span{0, 0};
    T *sums = aligned_whole(group.share_of<T>(slots * int{sizeof(T) + sizeof(int32_t)}));
    const SumTable<T> table = {{reinterpret_cast<int32_t *>(sums + slots), slots}, sums};
    group.fill(table.columns, slots, static_cast<uint32_t>(vacant));
    group.fill(table.sums, slots, 0);
    alignas(sizeof(T)) __shared__ T block_factors[group_threads];
    T *factors = aligned_whole(warp_share(block_factors, WARP));
    T next_factor = 0;
    deal_rounds(
        group, operands.a, entries, operands.b,
        [&](int32_t e) {
            factors[lane_id()] = next_factor;
            next_factor = value_or_zero<T>(operands.a_values, e);
        },
        [&](const Round &round) {
            table.add(factors, operands.b_values, round);
            return true;
        });

    const int count = span_length(target);
    if (columns == nullptr) {
#pragma unroll 2
        for (int k = group.member(); k < count; k += group.width()) {
            const uint32_t slot = table.slot_of(__ldg(c.columns + target.begin + k));
            stream_value(values + target.begin + k, operands.alpha * sums[slot]);
        }
        return;
    }
    table.compact(group);
    const uint8_t *order = table.sort(group, count);
#pragma unroll 1
    for (int k = group.member(); k < count; k += group.width()) {
        columns[target.begin + k] = table.columns[order[k]];
        if (values != nullptr) {
            stream_value(values + target.begin + k, operands.alpha * sums[order[k]]);
        }
    }
}

template <typename T>
cudaError_t fill_groups(cudaStream_t stream, const ProductPlan &plan, const Operands &operands,
                        Sparse c, int32_t *columns)
{
    // The longest row leaves its table half empty, unless that would cost resident warps.
    const Group group = {plan.group_bits};
    const auto steps =
        static_cast<int>(divide_up(2 * plan.longest_group_row + rank_padding, widest_group));
    const int slots = std::min(steps * widest_group, slots_per_lane << group.bits);
    return launch(fill_grouped<T>, group.grid(c.csr.rows, slots * (sizeof(T) + sizeof(int32_t))),
                  stream, TypedOperands<T>(operands), plan.bins, group, slots, c.csr, columns,
                  static_cast<T *>(c.values));
}

} // namespace

cudaError_t launch_count_grouped(cudaStream_t stream, const Symbolic *symbolic, int group_bits)
{
    // A group takes a row's entries one after another, which only many other rows can hide.
    constexpr int rows_per_entry = 32;
    constexpr int limit_for_few_rows = 64;
    constexpr int limit_for_many_rows = 1024;
    const int32_t most_entries =
        std::clamp(symbolic->a.rows / rows_per_entry, limit_for_few_rows, limit_for_many_rows);
    const Group group = {group_bits};
    return launch(count_grouped,
                  group.grid(symbolic->a.rows, sizeof(int32_t) * slots_per_lane * group.width()),
                  stream, *symbolic, group, most_entries);
}

cudaError_t launch_fill_grouped(cudaStream_t stream, const ProductPlan *plan,
                                const Operands *operands, Sparse c, int32_t *columns)
{
    return dispatch(c.type, [&](auto t) {
        return fill_groups<decltype(t)>(stream, *plan, *operands, c, columns);
    });
}
