// The sweep kernels. sweep.h defines positions, records, slices, steps and tiles.
//
// A block draws a ticket from an atomic counter, and the ticket names its work. It polls only for
// earlier positions, which belong to its own ticket or to an earlier one. Whoever drew that is
// already running, so the earliest unfinished row can always proceed.
#include "kernels/sweep/band_scan.h"
#include "kernels/sweep/chain.cuh"
#include "kernels/sweep/exchange.cuh"
#include "kernels/sweep/pipeline.cuh"

namespace
{

// The band scan's flag is the word after the ticket counter, so that one fill sets both.
__host__ __device__ int32_t *scan_is_accepted(int32_t *tickets)
{
    return tickets + 1;
}

// A block takes consecutive slices by ticket, one for each warp. A slice's rows are of one level,
// so no warp waits for itself.
template <typename T, typename Stored, int width, int record_size>
__global__ void __launch_bounds__(block_threads)
    sweep_by_level(Sweep<T, Stored, width, record_size> sweep)
{
    static_assert(LEVEL_BLOCK_SLICES == block_warps);
    const int32_t slices = sweep.plan.steps; // By level, a step is one slice.
    for (int64_t first = 0; (first = int64_t{take_ticket(sweep.tickets)} * block_warps) < slices;) {
        if (const int64_t index = first + uniform(warp_in_block()); index < slices) {
            const Slice slice = load_slice(sweep.plan.slices + index);
            LaneWork<T, width, record_size> work =
                sweep.template prepare<false>(slice, sweep.load_indices(slice), INT32_MAX);
            work.entries.subtract_from(work.x);
            add_up_rows(slice.joins, work.x);
            if (is_head(slice)) {
                sweep.finish(work.position, work.row, work.x);
            }
        }
    }
}

// What fits a block's registers and 48 KiB of shared memory.
template <typename T, int width, bool chained>
struct TileLimits {
    static constexpr int warps = width == 1 ? 12 : 8;
    static constexpr int ring = 512;
};

template <typename T, int width>
struct TileLimits<T, width, false> {
    static constexpr int warps = width == 1 ? 32 - 8 * is_widest_v<T> : 16;
    static constexpr int ring = width == 1 ? 2048 : 512;
};

// One warp's view of its tile. With `chained`, rows of a slice may depend on each other.
template <typename T, typename Stored, int width, int record_size, bool chained>
struct Tile {
    using Limits = TileLimits<T, width, chained>;

    const Sweep<T, Stored, width, record_size> &sweep;
    const Pipeline &pipeline;
    RingBuffer<T, width, Limits::ring> ring;
    int32_t first_position;
    T *chain_table;

    // A result is near if it is sure to be in the ring buffer when this step's turn comes, and far
    // if it must be polled for in global memory. `meanwhile` runs just before the wait for the
    // turn.
    template <typename Meanwhile>
    __device__ void solve(Slice slice, const RecordIndices<record_size> &indices,
                          Meanwhile meanwhile) const
    {
        // Any slot further back may be overwritten by another slice of the same step.
        const int32_t window = Limits::ring - WARP * sweep.plan.step_slices;
        const int32_t near = max(first_position, slice.first_position - window);
        LaneWork<T, width, record_size> work = sweep.template prepare<true>(slice, indices, near);
        const std::conditional_t<chained, Chain<T>, NoChain> chain(slice, work.entries,
                                                                   chain_table);

        unsigned slots[record_size];
        bool is_near[record_size];
#pragma unroll
        for (int d = 0; d < record_size; d++) {
            const int32_t source = work.entries.sources.at[d];
            is_near[d] = source >= near && (!chained || source < slice.first_position);
            slots[d] = ring.slot_of(source);
        }
        const unsigned own_slot = ring.slot_of(work.position);
        const bool has_result = is_head(slice);
        meanwhile();

        pipeline.wait_turn();
#pragma unroll
        for (int d = 0; d < record_size; d++) {
            if (is_near[d]) {
                work.entries.known[d] = ring.read(slots[d]);
            }
        }
        work.entries.subtract_from(work.x);
        add_up_rows(slice.joins, work.x);
        chain.substitute(work.x);
        if (has_result) {
            ring.write(own_slot, work.x);
        }
        pipeline.signal_next();

        if (has_result) {
            sweep.finish(work.position, work.row, work.x);
        }
    }
};

// A block owns a tile, by ticket, and its warps form a software pipeline over the tile's steps.
// Each warp gets its slice ready while earlier steps run: it loads the entries, and polls for the
// far results, which come from other tiles or from long before. When its turn comes it has only to
// read the near ones from shared memory, add, and write. Only that much is on the critical path.
//
// A step waits only for earlier steps and earlier tiles, and those never wait for it.
template <typename T, typename Stored, int width, int record_size, bool chained>
__global__ void __launch_bounds__(TileLimits<T, width, chained>::warps *WARP, 1)
    sweep_by_tile(Sweep<T, Stored, width, record_size> sweep)
{
    const SweepPlan &plan = sweep.plan;
    if (plan.band_scan != nullptr && *scan_is_accepted(sweep.tickets) != 0) {
        return;
    }
    const int32_t index = take_ticket(sweep.tickets);
    const Pipeline pipeline(plan.step_slices);
    Tile<T, Stored, width, record_size, chained> tile = {
        sweep, pipeline, {}, index * plan.tile_rows, nullptr};
    if constexpr (chained) {
        tile.chain_table = Chain<T>::template new_table<TileLimits<T, width, chained>::warps>();
    }

    pipeline.run_tile(
        plan, index, [&](Slice slice) { return sweep.load_indices(slice); },
        [&](Slice slice, const RecordIndices<record_size> &indices, auto meanwhile) {
            tile.solve(slice, indices, meanwhile);
        });
}

template <bool chained, typename T, typename Stored, int width, int record_size>
cudaError_t launch_tiles(cudaStream_t stream, const Sweep<T, Stored, width, record_size> &sweep)
{
    const SweepPlan &plan = sweep.plan;
    static_assert(TileLimits<T, width, chained>::warps >= 2 * MAX_STEP_SLICES,
                  "a pipeline needs two groups");
    const int groups =
        std::min(Pipeline::max_groups, TileLimits<T, width, chained>::warps / plan.step_slices);
    return launch(sweep_by_tile<T, Stored, width, record_size, chained>,
                  {plan.tiles, groups * plan.step_slices * WARP}, stream, sweep);
}

template <typename T, typename Stored, int width, int record_size = MAX_RECORD_SIZE>
cudaError_t sweep_columns(cudaStream_t stream, const SweepPlan &plan, SweepVectors vectors)
{
    if constexpr (record_size > MIN_RECORD_SIZE) {
        if (plan.record_size < record_size) {
            return sweep_columns<T, Stored, width, record_size - 1>(stream, plan, vectors);
        }
    }
    char *work = work_for(&plan, width);
    const Sweep<T, Stored, width, record_size> sweep = {plan, vectors, as<T>(vectors.alpha),
                                                        reinterpret_cast<int32_t *>(work),
                                                        reinterpret_cast<T *>(work + TICKET_BYTES)};
    const size_t bytes = work_bytes(plan.system.type, plan.system.triangle.csr.rows, width);
    TRY_LAUNCH(cudaMemsetAsync(work, pending_byte, bytes, stream));
    if (plan.kind == SWEEP_BY_LEVEL) {
        return launch(sweep_by_level<T, Stored, width, record_size>, {plan.level_blocks}, stream,
                      sweep);
    }
    if (plan.band_scan != nullptr) {
        TRY_LAUNCH(launch_scan_band(stream, &plan, vectors, scan_is_accepted(sweep.tickets)));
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
        vectors.b = {work_for(plan.before, width) + TICKET_BYTES, width, 1};
    }
    return sweep_columns<T, Stored, width>(stream, plan, vectors);
}

template <typename T, typename Stored>
cudaError_t sweep_typed(cudaStream_t stream, const SweepPlan &plan, SweepVectors vectors)
{
    constexpr int width = is_complex_v<T> ? 1 : SWEEP_WIDTH;
    return vectors.columns == 1 ? sweep_linked<T, Stored, 1>(stream, plan, vectors)
                                : sweep_linked<T, Stored, width>(stream, plan, vectors);
}

} // namespace

cudaError_t launch_sweep(cudaStream_t stream, const SweepPlan *plan, SweepVectors vectors)
{
    return dispatch(plan->system.type, plan->system.stored, [&](auto t, auto s) {
        return sweep_typed<decltype(t), decltype(s)>(stream, *plan, vectors);
    });
}
