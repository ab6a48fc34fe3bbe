// A step of the cycle whose matrix is made of blocks. A team of lanes owns a row of blocks, and its
// members take that row's columns in turn. So one index and one element of x serve a whole column
// of a block, and little but the values comes from memory. No team waits for another.
#include "kernels/multigrid/multigrid.h"

#include "common/multigrid/rows.h"
#include "kernels/common/row_teams.cuh"

namespace
{

// The values that a lane has in flight.
constexpr int loads_in_flight = 18;

// Blocks are at least two wide, so this fits 32 bits. Multiplying by it divides any row's length.
uint32_t reciprocal_of(int32_t width)
{
    return UINT32_MAX / static_cast<uint32_t>(width) + 1;
}

template <typename Value, typename T, int height>
__global__ void __launch_bounds__(block_threads, resident_blocks<block_threads>(1024))
    block_step_kernel(CycleStep step, int team_bits, uint32_t reciprocal)
{
    constexpr int batch = loads_in_flight / height;
    const Csr graph = step.blocks.graph;
    const uint32_t width = step.blocks.width;
    const RowTeam team = team_at(thread_in_grid(), team_bits, graph.rows);
    const int32_t first_block = graph.offsets[team.row];
    const uint32_t length = team.is_busy ? (graph.offsets[team.row + 1] - first_block) * width : 0;
    const Value *values =
        static_cast<const Value *>(step.blocks.values) + first_block * width * height;
    const auto *x = static_cast<const T *>(step.input.vector);

    // The team's first members each finish one row.
    const bool finishes = team.is_busy && team.member < height;
    const int32_t row = team.row * height + static_cast<int32_t>(team.member);
    const double addends = finishes ? sum_addends(&step, Scalar<T>::tag, row) : 0;

    T sums[height] = {};
    for (uint32_t first = team.member; first < length; first += batch * team.size) {
        uint32_t columns[batch];
        Value entries[batch][height];
#pragma unroll
        for (int k = 0; k < batch; k++) {
            const uint32_t place = batch_entry(team, first, k, length);
            const uint32_t block = __umulhi(place, reciprocal);
            columns[k] = (__ldg(graph.columns + first_block + block) - block) * width + place;
#pragma unroll
            for (int r = 0; r < height; r++) {
                entries[k][r] = __ldg(values + r * length + place);
            }
        }
#pragma unroll
        for (int k = 0; k < batch; k++) {
            const T factor = batch_has(team, first, k, length) ? __ldg(x + columns[k]) : 0;
#pragma unroll
            for (int r = 0; r < height; r++) {
                sums[r] += entries[k][r] * factor;
            }
        }
    }
    T own = 0;
#pragma unroll
    for (int r = 0; r < height; r++) {
        const T sum = warp_sum(sums[r], static_cast<int>(team.size));
        own = team.member == r ? sum : own;
    }
    if (finishes) {
        finish_step(&step, Scalar<T>::tag, row, addends, own);
    }
}

// A team is wide enough to finish its rows, and to take an average row in one batch.
template <typename Value, typename T, int height>
cudaError_t block_step(cudaStream_t stream, const CycleStep &step)
{
    const Csr graph = step.blocks.graph;
    const int64_t columns = int64_t{graph.nnz} * step.blocks.width / graph.rows;
    int bits = 0;
    while (bits < warp_bits && (1 << bits < height || loads_in_flight / height << bits < columns)) {
        bits++;
    }
    return launch(block_step_kernel<Value, T, height>, team_grid(graph, bits), stream, step, bits,
                  reciprocal_of(step.blocks.width));
}

} // namespace

cudaError_t launch_block_step(cudaStream_t stream, const CycleStep *step)
{
    return dispatch(step->type, step->matrix.type, [&](auto t, auto s) {
        using T = decltype(t);
        using Value = decltype(s);
        switch (step->blocks.height) {
        case 2:
            return block_step<Value, T, 2>(stream, *step);
        case 3:
            return block_step<Value, T, 3>(stream, *step);
        default:
            return block_step<Value, T, 6>(stream, *step);
        }
    });
}
