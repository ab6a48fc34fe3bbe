// The sweep kernels. Each polls only for earlier positions, whose tickets are earlier or its own.
#include "kernels/sweep/chain.cuh"
#include "kernels/sweep/exchange.cuh"
#include "kernels/sweep/relay.cuh"

namespace
{

// A block takes consecutive slices by ticket, one for each warp. A slice's rows are of one level,
// so no warp waits for itself.
template <typename T, typename Stored, int width, int depth>
__global__ void __launch_bounds__(block_threads)
    sweep_by_level(Sweep<T, Stored, width, depth> sweep)
{
    static_assert(LEVEL_BLOCK_SLICES == block_warps);
    const int32_t slices = sweep.plan.steps;
    for (int64_t first = 0; (first = int64_t{take_ticket(sweep.tickets)} * block_warps) < slices;) {
        if (const int64_t index = first + uniform(warp_in_block()); index < slices) {
            const Slice slice = load_slice(sweep.plan.slices + index);
            Share<T, width, depth> share =
                sweep.template prepare<false>(slice, sweep.load_lead(slice), INT32_MAX);
            share.terms.subtract_from(share.x);
            add_up_rows(slice.joins, share.x);
            if (is_head(slice)) {
                sweep.finish(share.position, share.row, share.x);
            }
        }
    }
}

// What fits a block's registers and 48 KiB of shared memory.
template <int width, bool chained>
struct TileLimits {
    static constexpr int warps = width == 1 ? 12 : 8;
    static constexpr int ring = 512;
};

template <int width>
struct TileLimits<width, false> {
    static constexpr int warps = width == 1 ? 32 : 16;
    static constexpr int ring = width == 1 ? 2048 : 512;
};

// One warp's view of its tile.
template <typename T, typename Stored, int width, int depth, bool chained>
struct Tile {
    using Limits = TileLimits<width, chained>;

    const Sweep<T, Stored, width, depth> &sweep;
    const Relay &relay;
    Ring<T, width, Limits::ring> ring;
    int32_t first_position;
    T *chain_table;

    // `meanwhile` runs just before the wait for the baton.
    template <typename Meanwhile>
    __device__ void solve(Slice slice, const Lead<depth> &lead, Meanwhile meanwhile) const
    {
        // Any slot further back may be overwritten by another slice of the same step.
        const int32_t window = Limits::ring - WARP * sweep.plan.step_slices;
        const int32_t near = max(first_position, slice.first_position - window);
        Share<T, width, depth> share = sweep.template prepare<true>(slice, lead, near);
        const std::conditional_t<chained, Chain<T>, NoChain> chain(slice, share.terms, chain_table);

        unsigned slots[depth];
        bool is_near[depth];
#pragma unroll
        for (int d = 0; d < depth; d++) {
            const int32_t need = share.terms.needs.at[d];
            is_near[d] = need >= near && (!chained || need < slice.first_position);
            slots[d] = ring.slot_of(need);
        }
        const unsigned own_slot = ring.slot_of(share.position);
        const bool has_result = is_head(slice);
        meanwhile();

        relay.take();
#pragma unroll
        for (int d = 0; d < depth; d++) {
            if (is_near[d]) {
                share.terms.known[d] = ring.read(slots[d]);
            }
        }
        share.terms.subtract_from(share.x);
        add_up_rows(slice.joins, share.x);
        chain.substitute(share.x);
        if (has_result) {
            ring.write(own_slot, share.x);
        }
        relay.pass();

        if (has_result) {
            sweep.finish(share.position, share.row, share.x);
        }
    }
};

// A block owns a tile, by ticket. Each warp gets its slice ready while earlier steps run: it loads
// the entries and waits for the far results, which come from other tiles or from long before. With
// the baton it then has only to read the near ones from the ring, add, and write.
//
// A step waits only for earlier steps and earlier tiles, and those never wait for it.
template <typename T, typename Stored, int width, int depth, bool chained>
__global__ void __launch_bounds__(TileLimits<width, chained>::warps *WARP, 1)
    sweep_by_tile(Sweep<T, Stored, width, depth> sweep)
{
    const SweepPlan &plan = sweep.plan;
    const int32_t index = take_ticket(sweep.tickets);
    const Relay relay(plan.step_slices);
    Tile<T, Stored, width, depth, chained> tile = {
        sweep, relay, {}, index * plan.tile_rows, nullptr};
    if constexpr (chained) {
        tile.chain_table = Chain<T>::template new_table<TileLimits<width, chained>::warps>();
    }

    const int64_t first_step = int64_t{plan.tile_steps[index]} + relay.group;
    const int32_t end_step = plan.tile_steps[index + 1];
    if (relay.next == 0) {
        relay.pass();
    }
    int64_t step = uniform(first_step);
    while (step < uniform(end_step)) {
        // Each lane fetches the slice of one of the warp's next steps.
        const int64_t fetched_step = step + int64_t{lane_id()} * relay.groups;
        const Slice fetched =
            fetched_step < end_step
                ? load_slice(plan.slices + fetched_step * plan.step_slices + relay.member)
                : Slice{};
        const int turns = __popc(__ballot_sync(all_lanes, fetched_step < end_step));
        Lead<depth> lead = sweep.load_lead(slice_from_lane(fetched, 0));
        // Unrolled, two leads take turns in two sets of registers. A copy would wait for its load.
#pragma unroll 2
        for (int turn = 0; turn < turns; turn++) {
            const Slice slice = slice_from_lane(fetched, turn);
            const auto look_ahead = [&] {
                lead = sweep.load_lead(slice_from_lane(fetched, turn + 1));
            };
            if (slice.records > 0) {
                tile.solve(slice, lead, look_ahead);
            } else {
                look_ahead();
                relay.take();
                relay.pass();
            }
        }
        step += int64_t{turns} * relay.groups;
    }
    // No barrier may be left half full.
    if (step == end_step) {
        relay.take();
    }
}

template <bool chained, typename T, typename Stored, int width, int depth>
cudaError_t launch_tiles(cudaStream_t stream, const Sweep<T, Stored, width, depth> &sweep)
{
    const SweepPlan &plan = sweep.plan;
    static_assert(TileLimits<width, chained>::warps >= 2 * MAX_STEP_SLICES,
                  "a relay needs two groups");
    const int groups =
        std::min(Relay::max_groups, TileLimits<width, chained>::warps / plan.step_slices);
    return launch(sweep_by_tile<T, Stored, width, depth, chained>,
                  {plan.tiles, groups * plan.step_slices * WARP}, stream, sweep);
}

template <int width>
char *work_of(const SweepPlan &plan)
{
    return static_cast<char *>(width == 1 ? plan.work : plan.wide_work);
}

template <typename T, typename Stored, int width, int depth = MAX_DEPTH>
cudaError_t sweep_columns(cudaStream_t stream, const SweepPlan &plan, SweepVectors vectors)
{
    if constexpr (depth > MIN_DEPTH) {
        if (plan.depth < depth) {
            return sweep_columns<T, Stored, width, depth - 1>(stream, plan, vectors);
        }
    }
    char *work = work_of<width>(plan);
    const Sweep<T, Stored, width, depth> sweep = {plan, vectors, static_cast<T>(vectors.alpha),
                                                  reinterpret_cast<int32_t *>(work),
                                                  reinterpret_cast<T *>(work + TICKET_BYTES)};
    const size_t bytes = work_bytes(plan.system.type, plan.system.triangle.csr.rows, width);
    TRY_LAUNCH(cudaMemsetAsync(work, pending_byte, bytes, stream));
    if (plan.kind == SWEEP_BY_LEVEL) {
        return launch(sweep_by_level<T, Stored, width, depth>, {plan.level_blocks}, stream, sweep);
    }
    return plan.kind == SWEEP_BY_TILE ? launch_tiles<false>(stream, sweep)
                                      : launch_tiles<true>(stream, sweep);
}

template <typename T, typename Stored, int width>
cudaError_t sweep_linked(cudaStream_t stream, const SweepPlan &plan, SweepVectors vectors)
{
    if (plan.before != nullptr) {
        const SweepVectors first = {vectors.columns, vectors.alpha, vectors.b, {}};
        TRY_LAUNCH((sweep_columns<T, Stored, width>(stream, *plan.before, first)));
        vectors.alpha = 1;
        vectors.b = {work_of<width>(*plan.before) + TICKET_BYTES, width, 1};
    }
    return sweep_columns<T, Stored, width>(stream, plan, vectors);
}

template <typename T, typename Stored = T>
cudaError_t sweep_typed(cudaStream_t stream, const SweepPlan &plan, SweepVectors vectors)
{
    return vectors.columns == 1 ? sweep_linked<T, Stored, 1>(stream, plan, vectors)
                                : sweep_linked<T, Stored, SWEEP_WIDTH>(stream, plan, vectors);
}

} // namespace

cudaError_t launch_sweep(cudaStream_t stream, const SweepPlan *plan, SweepVectors vectors)
{
    return plan->system.narrow ? sweep_typed<double, float>(stream, *plan, vectors)
                               : BY_TYPE(plan->system.type, sweep_typed, stream, *plan, vectors);
}
