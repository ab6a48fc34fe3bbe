// row_sums.cuh for a matrix of blocks. A team of lanes owns a node, and its members take the
// columns of the node's rows in turn. So one index and one element of x serve a whole column of a
// block, and little but the values comes from memory. No team waits for another.
#ifndef STRATA_KERNELS_SPMV_BLOCK_ROW_SUMS_CUH
#define STRATA_KERNELS_SPMV_BLOCK_ROW_SUMS_CUH

#include "kernels/common/block_sizes.cuh"
#include "kernels/common/row_teams.cuh"
#include "kernels/spmv/row_sums.cuh"

template <typename Value, typename T, int height>
struct BlockRowSums {
    // The columns that a lane has in flight: about 72 bytes, or more where the registers allow.
    static constexpr int batch = std::max<int>(height <= 5 ? 3 : 2, 72 / sizeof(Value) / height);
    static constexpr int padded_height = height <= 2 ? 2 : (height + 3) / 4 * 4;

    RowSums<Value, T> product;
    Csr graph;
    uint32_t width;
    uint32_t reciprocal; // Multiplying by it divides by the width, which is at least 2.
    int team_bits = 0;

    // A team is wide enough to finish its rows, and to take an average node in one batch.
    BlockRowSums(const Blocks &blocks, RowSums<Value, T> scalars)
        : product(scalars), graph(blocks.graph), width(blocks.width),
          reciprocal(UINT32_MAX / width + 1)
    {
        const int64_t columns = int64_t{graph.nnz} * width / graph.rows;
        while (team_bits < warp_bits && (1 << team_bits < height || batch << team_bits < columns)) {
            team_bits++;
        }
    }

    Grid grid() const
    {
        return team_grid(graph, team_bits);
    }

    // The work of the thread at `place` in that grid.
    template <typename Sink>
    __device__ void sum_into(Sink &sink, int64_t place) const
    {
        const RowTeam team = team_at(place, team_bits, graph.rows);
        const int32_t *offsets = product.csr.offsets + team.row * height;
        const Span entries = {__ldg(offsets), __ldg(offsets + height)};
        const Span blocks = {__ldg(graph.offsets + team.row), __ldg(graph.offsets + team.row + 1)};

        // The team's first members each finish one row.
        const bool finishes = team.is_busy && team.member < height;
        const int32_t row = team.row * height + static_cast<int32_t>(team.member);
        if (leads_team(team)) {
            sink.expect(row);
        }
        const auto weight = finishes ? sink.weight_of(row) : 0;

        T sums[padded_height] = {};
        const uint32_t length = span_length(blocks) * width;
        if (length * height == static_cast<uint32_t>(span_length(entries))) {
            add_full_blocks(team, entries.begin, blocks.begin, length, sums);
        } else {
            add_entries(team, offsets, sums);
        }
        const T own = sum_of_own_row(team, sums);
        if (finishes) {
            sink.see_part(weight, own);
            sink.store(row, own);
        }
    }

  private:
    // Member r gets the team's sum of row r. At each step a lane hands half of its rows to a
    // partner, which takes far fewer shuffles than a sum for each row.
    __device__ static T sum_of_own_row(RowTeam team, T (&sums)[padded_height])
    {
#pragma unroll
        for (int half = padded_height / 2; half > 0; half /= 2) {
            const bool keeps_upper = team.member & half;
#pragma unroll
            for (int r = 0; r < half; r++) {
                const T given = keeps_upper ? sums[r] : sums[r + half];
                const T kept = keeps_upper ? sums[r + half] : sums[r];
                sums[r] = kept + __shfl_xor_sync(all_lanes, given, half);
            }
        }
        for (int distance = padded_height; distance < static_cast<int>(team.size); distance *= 2) {
            sums[0] += __shfl_xor_sync(all_lanes, sums[0], distance);
        }
        return sums[0];
    }
    __device__ void add_full_blocks(RowTeam team, int32_t first_entry, int32_t first_block,
                                    uint32_t length, T (&sums)[padded_height]) const
    {
        const Value *values = product.values + first_entry;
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
            T of_x[batch];
#pragma unroll
            for (int k = 0; k < batch; k++) {
                of_x[k] = __ldg(product.x + columns[k]);
            }
#pragma unroll
            for (int k = 0; k < batch; k++) {
#pragma unroll
                for (int r = 0; r < height; r++) {
                    sums[r] = batch_has(team, first, k, length) ? sums[r] + entries[k][r] * of_x[k]
                                                                : sums[r];
                }
            }
        }
    }

    // For a node with a partly filled block, as beside a constraint.
    __device__ void add_entries(RowTeam team, const int32_t *offsets,
                                T (&sums)[padded_height]) const
    {
#pragma unroll
        for (int r = 0; r < height; r++) {
#pragma unroll 1
            for (uint32_t e = offsets[r] + team.member; e < static_cast<uint32_t>(offsets[r + 1]);
                 e += team.size) {
                sums[r] += product.values[e] * product.x[product.csr.columns[e]];
            }
        }
    }
};

// Beside a complex value an index costs little, and so has no kernels to save it.
template <typename T>
bool goes_by_blocks(const SpmvPlan &plan)
{
    return !is_complex_v<T> && plan.blocks.height > 0;
}

// body(sums), with the BlockRowSums for such a plan.
template <typename Value, typename T, typename Body>
cudaError_t with_block_sums(const SpmvPlan &plan, RowSums<Value, T> product, Body body)
{
    if constexpr (is_complex_v<T>) {
        return cudaErrorInvalidValue;
    } else {
        return dispatch_size(plan.blocks.height, [&](auto height) {
            return body(BlockRowSums<Value, T, decltype(height)::value>(plan.blocks, product));
        });
    }
}

constexpr int resident_block_sums = resident_blocks<block_threads>(1024);

template <typename Sums, typename Sink>
__global__ void __launch_bounds__(block_threads, resident_block_sums)
    block_row_sums_kernel(Sums sums, Sink sink)
{
    sums.sum_into(sink, thread_in_grid());
}

// sum_rows_into, by blocks if the plan has them.
template <typename Value, typename T, typename Sink>
cudaError_t multiply_into(cudaStream_t stream, const SpmvPlan &plan, RowSums<Value, T> product,
                          Sink sink)
{
    if (!goes_by_blocks<T>(plan)) {
        return sum_rows_into(stream, plan, product, sink);
    }
    return with_block_sums(plan, product, [&](auto sums) {
        return launch(block_row_sums_kernel<decltype(sums), Sink>, sums.grid(), stream, sums, sink);
    });
}

#endif
