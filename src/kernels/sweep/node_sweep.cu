// The sweep with a triangle of blocks. node_sweep.h has the layout.
//
// A warp owns a slice, for one column of b. Lane c of a node polls for element c of each result
// that the node needs, and multiplies it by that column of the block. One round of shuffles then
// turns the lanes' sums by column into the node's results by row.
//
// Blocks take slices by ticket, in the order of the levels, and a slice's nodes are of one level.
// So a warp waits only for another that is already running.
#include "kernels/common/block_sizes.cuh"
#include "kernels/sweep/node_slice.cuh"
#include "kernels/triangular/handoff.cuh"

namespace
{

template <typename T, typename Stored, int size>
struct NodeSweep {
    // The slots that a lane holds in registers, and polls at once.
    static constexpr int batch = std::clamp(15 / size, 3, 5);

    NodeLayout layout;
    const Stored *coefficients;
    SweepVectors vectors; // With no x, the results stay in the work array alone.
    bool b_is_by_position;
    int32_t *tickets;
    T *work; // Each column's results, by position.

    __device__ void solve(int64_t index, int column) const
    {
        NodeLane lane(layout, size, layout.slices[index], layout.slices[index + 1]);
        T *results = work + int64_t{column} * layout.nodes * size + lane.column;
        const int32_t row = lane.node * size + lane.column;
        const int32_t b_row = b_is_by_position ? lane.position * size + lane.column : row;
        const T b = lane.has_node ? element(vectors.b, b_row, column) : 0;

        T sums[size] = {};
        for (int32_t top = (warp_max(lane.length) + batch - 1) / batch * batch; top > 0;
             top -= batch) {
            add_slots(lane, top, results, sums);
        }
        T x = as<T>(vectors.alpha) * b - sums[0];
#pragma unroll
        for (int k = 1; k < size; k++) {
            x -= __shfl_sync(all_lanes, sums[k],
                             lane_id() - lane.column + lane.row_of_item(size - k));
        }
        if (lane.has_node) {
            publish(results[int64_t{lane.position} * size], x);
            if (vectors.x.values != nullptr) {
                element(vectors.x, row, column) = x;
            }
        }
    }

  private:
    __device__ static T &element(Dense dense, int32_t row, int column)
    {
        return static_cast<T *>(dense.values)[dense_index(dense, row, column)];
    }

    // Adds the products of the `batch` slots below `top`.
    __device__ void add_slots(NodeLane &lane, int32_t top, const T *results, T (&sums)[size]) const
    {
        int32_t sources[batch];
        Stored columns[batch][size];
        T known[batch];
#pragma unroll
        for (int d = 0; d < batch; d++) {
            const bool exists = top - 1 - d < lane.length;
            const SlotItems items = lane.take_slot(top - 1 - d);
            sources[d] = exists ? __ldcs(layout.sources + items.block) : 0;
            known[d] = exists ? pending<T>() : 0;
#pragma unroll
            for (int k = 0; k < size; k++) {
                columns[d][k] =
                    exists ? __ldcs(coefficients + items.first_item + k * items.stride) : 0;
            }
        }
        for (bool waits = true; waits; waits = __any_sync(all_lanes, waits)) {
            waits = false;
#pragma unroll
            for (int d = 0; d < batch; d++) {
                known[d] = is_pending(known[d]) ? peek(results + sources[d] * size) : known[d];
            }
#pragma unroll
            for (const T value : known) {
                waits |= is_pending(value);
            }
        }
#pragma unroll
        for (int d = 0; d < batch; d++) {
#pragma unroll
            for (int k = 0; k < size; k++) {
                sums[k] = fma(T{columns[d][k]}, known[d], sums[k]);
            }
        }
    }
};

// The columns of a slice go to neighbouring warps, which so share its blocks in the cache.
template <typename T, typename Stored, int size>
__global__ void __launch_bounds__(block_threads,
                                  resident_blocks<block_threads>(size <= 5 ? 1024 : 512))
    sweep_by_node(const __grid_constant__ NodeSweep<T, Stored, size> sweep)
{
    const int columns = sweep.vectors.columns;
    const int64_t slices = sweep.layout.slice_count;
    for (int64_t first = 0;
         (first = int64_t{take_ticket(sweep.tickets)} * block_warps) < slices * columns;) {
        const int64_t task = first + uniform(warp_in_block());
        const int64_t turn = columns > 1 ? task / columns : task;
        if (turn < slices) {
            sweep.solve(sweep.layout.schedule.backwards ? slices - 1 - turn : turn,
                        static_cast<int>(task - turn * columns));
        }
    }
}

cudaError_t sweep_alone(cudaStream_t stream, const SweepPlan &plan, SweepVectors vectors)
{
    const TriangularSystem &system = plan.system;
    char *work = work_for(&plan, vectors.columns);
    TRY_LAUNCH(cudaMemsetAsync(work, pending_byte,
                               work_bytes(system.type, system.triangle.csr.rows, vectors.columns),
                               stream));
    return dispatch_real(system.type, system.stored, [&](auto t, auto s) {
        using T = decltype(t);
        using Stored = decltype(s);
        return dispatch_size(system.triangle.block_size, [&](auto b) {
            constexpr int size = decltype(b)::value;
            const NodeSweep<T, Stored, size> sweep = {
                *plan.nodes,
                static_cast<const Stored *>(plan.coefficients),
                vectors,
                plan.before != nullptr,
                reinterpret_cast<int32_t *>(work),
                reinterpret_cast<T *>(work + TICKET_BYTES)};
            return launch(sweep_by_node<T, Stored, size>,
                          {int64_t{plan.level_blocks} * vectors.columns}, stream, sweep);
        });
    });
}

} // namespace

cudaError_t launch_node_sweep(cudaStream_t stream, const SweepPlan *plan, SweepVectors vectors)
{
    if (plan->before != nullptr) {
        TRY_LAUNCH(
            sweep_alone(stream, *plan->before, {vectors.columns, vectors.alpha, vectors.b, {}}));
        vectors.alpha = 1;
        vectors.b = {work_for(plan->before, vectors.columns) + TICKET_BYTES, 1,
                     plan->system.triangle.csr.rows};
    }
    return sweep_alone(stream, *plan, vectors);
}
