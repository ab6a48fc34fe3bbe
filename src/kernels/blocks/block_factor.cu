// Incomplete factorization by blocks. A team of lanes owns a node, and holds its rows as a dense
// panel. For each block of L in turn it polls for that earlier node's blocks of U, whose values are
// their own flags, and subtracts their products. It then inverts its diagonal block, and publishes
// the panel times that inverse.
//
// A warp's nodes are of one level, and blocks take slices by ticket in the order of the levels. So
// a team waits only for another warp that is already running, and every path publishes all its
// values.
#include "kernels/blocks/blocks.h"

#include "kernels/blocks/small_inversion.cuh"
#include "kernels/common/block_sizes.cuh"
#include "kernels/common/row_teams.cuh"
#include "kernels/common/shared_memory.cuh"
#include "kernels/triangular/handoff.cuh"

namespace
{

struct Job {
    BlockFactorPlan plan;
    Elimination elimination;
    NodeElimination nodes;
};

__device__ void prefetch_near(const void *address)
{
    asm volatile("prefetch.global.L1 [%0];" ::"l"(address));
}

// A team's view of its node. A `fixed_size` of 0 stands for any size. A team with no node has an
// empty panel, and idles along.
template <typename T, int fixed_size>
struct Panel {
    static constexpr int polls = fixed_size > 0 ? fixed_size : LARGEST_TUNED_BLOCK;

    const Job &job;
    RowTeam team;
    Span blocks; // In the graph.
    int32_t diagonal;
    int32_t width;
    T *tableau;
    T *values;

    __device__ Panel(const Job &given, RowTeam own, T *shared_room) : job(given), team(own)
    {
        const int32_t *offsets = job.nodes.graph.offsets + team.row;
        blocks = {offsets[0], offsets[team.is_busy ? 1 : 0]};
        diagonal = team.is_busy ? job.nodes.splits[team.row] : blocks.begin;
        width = span_length(blocks) * size();
        const int64_t earlier_blocks = blocks.begin + int64_t{TABLEAU_BLOCKS} * team.row;
        tableau = span_length(blocks) + TABLEAU_BLOCKS <= job.plan.room_blocks || !team.is_busy
                      ? shared_room
                      : static_cast<T *>(job.plan.spill) + earlier_blocks * area();
        values = tableau + TABLEAU_BLOCKS * area();
    }

    __device__ void load() const
    {
        // The searches below then find their indices in the nearest cache.
        const Csr graph = job.nodes.graph;
        for (int32_t e = blocks.begin + member(); e < diagonal; e += lanes()) {
            const int32_t k = graph.columns[e];
            prefetch_near(graph.offsets + k + 1);
            prefetch_near(graph.columns + job.nodes.splits[k]);
        }
        const Elimination &elimination = job.elimination;
        const auto *input = static_cast<const T *>(elimination.input);
        const int32_t first_entry = blocks.begin * area();
        constexpr int loads_in_flight = 8;
        for (int32_t first = member(); first < width * size(); first += loads_in_flight * lanes()) {
            T loaded[loads_in_flight];
#pragma unroll
            for (int j = 0; j < loads_in_flight; j++) {
                const int32_t k = first + j * lanes();
                const int32_t source =
                    k < width * size() ? source_of(elimination.sources, first_entry + k) : -1;
                loaded[j] = source >= 0 ? __ldcs(input + source) : 0;
            }
#pragma unroll
            for (int j = 0; j < loads_in_flight; j++) {
                if (first + j * lanes() < width * size()) {
                    values[first + j * lanes()] = loaded[j];
                }
            }
        }
        teams_meet();
        for (int i = member(); i < size() && team.is_busy; i += lanes()) {
            T &entry = block_at(diagonal)[i * width + i];
            entry = as<T>(shifted_diagonal(elimination.rule, entry));
            if (is_complex_v<T> && elimination.conjugates_upper) {
                for (T *right = &entry + 1; right < values + (i + 1) * width; right++) {
                    *right = conjugate(*right);
                }
            }
        }
    }

    __device__ void eliminate() const
    {
        for (int32_t e = blocks.begin; __any_sync(all_lanes, e < diagonal); e++) {
            teams_meet();
            if (e < diagonal) {
                subtract_upper_row(e);
            }
        }
        teams_meet();
    }

    __device__ Inversion inversion() const
    {
        return {Scalar<T>::tag,
                size(),
                {block_at(diagonal), width, 1},
                tableau,
                job.elimination.rule,
                job.elimination.log,
                job.nodes.pivots,
                false};
    }

    // U goes first, since later nodes are waiting for it.
    __device__ void publish_divided() const
    {
        const int32_t past_diagonal = (diagonal - blocks.begin + 1) * size();
        T *factors = static_cast<T *>(job.elimination.factors) + blocks.begin * area();
        for (int32_t turn = member(); turn < width; turn += lanes()) {
            const int32_t j = turn + past_diagonal - (turn + past_diagonal < width ? 0 : width);
            publish_column(factors + j, values + j, turn - (width - size()));
        }
        for (int k = member(); k < area() && team.is_busy; k += lanes()) {
            static_cast<T *>(job.nodes.inverses)[int64_t{team.row} * area() + k] =
                inverse(k % size(), k / size());
        }
    }

  private:
    __device__ int size() const
    {
        return fixed_size > 0 ? fixed_size : job.nodes.size;
    }

    __device__ int area() const
    {
        return size() * size();
    }

    __device__ int member() const
    {
        return static_cast<int>(team.member);
    }

    __device__ int lanes() const
    {
        return static_cast<int>(team.size);
    }

    __device__ T *block_at(int32_t entry) const
    {
        return values + (entry - blocks.begin) * size();
    }

    __device__ T inverse(int i, int j) const
    {
        return tableau[(2 * i + 1) * size() + j];
    }

    // `in_diagonal` is the column's place in the diagonal block, and otherwise negative.
    __device__ void publish_column(T *out, const T *column, int32_t in_diagonal) const
    {
        // The compiler would load these again after each value that is published.
        T held[polls];
#pragma unroll
        for (int k = 0; k < polls; k++) {
            const int32_t row = k * width;
            held[k] = fixed_size > 0 ? column[row] : 0;
        }
#pragma unroll
        for (int i = 0; i < size(); i++) {
            T sum = 0;
#pragma unroll
            for (int k = 0; k < size(); k++) {
                const int32_t row = k * width;
                sum += inverse(i, k) * (fixed_size > 0 ? held[k] : column[row]);
            }
            const int32_t row = i * width;
            publish(out[row], in_diagonal >= 0 ? T(in_diagonal == i) : sum);
            if (job.nodes.stored != Scalar<T>::tag && magnitude(Scalar<T>::tag, sum) > FLT_MAX) {
                log_failure(job.elimination.log, team.row * size() + i);
            }
        }
    }

    // A lane takes one column of one block of U.
    __device__ void subtract_upper_row(int32_t entry) const
    {
        const Csr graph = job.nodes.graph;
        const int32_t k = graph.columns[entry];
        const int32_t upper_width = row_length(graph, k) * size();
        const RowMatch match =
            match_rows(&job.nodes, job.elimination.diagonal_only, team.row, entry);
        for (int32_t item = member(); item < span_length(match.walked) * size(); item += lanes()) {
            const BlockUpdate update = find_update(graph, match, item / size());
            if (update.target >= 0) {
                const int64_t start =
                    block_row({graph, size(), size(), nullptr}, k, update.upper, 0);
                subtract_column(block_at(entry),
                                static_cast<const T *>(job.elimination.factors) + start +
                                    item % size(),
                                upper_width, block_at(update.target) + item % size());
            }
        }
    }

    // target -= left upper, for one column of each of the outer two.
    __device__ void subtract_column(const T *__restrict__ left, const T *upper, int32_t upper_width,
                                    T *__restrict__ target) const
    {
        for (int first = 0; first < size(); first += polls) {
            T known[polls];
            for (bool waits = true; waits;) {
                waits = false;
#pragma unroll
                for (int k = 0; k < polls; k++) {
                    known[k] = first + k < size() ? peek(upper + (first + k) * upper_width) : 0;
                }
#pragma unroll
                for (const T value : known) {
                    waits |= is_pending(value);
                }
            }
#pragma unroll
            for (int i = 0; i < size(); i++) {
                const int32_t row = i * width;
                T rest = target[row];
#pragma unroll
                for (int k = 0; k < polls; k++) {
                    rest -= first + k < size() ? left[row + first + k] * known[k] : 0;
                }
                target[row] = rest;
            }
        }
    }
};

template <typename T, int fixed_size>
__global__ void
__launch_bounds__(block_threads,
                  resident_blocks<block_threads>(fixed_size > 5 || is_widest_v<T> ? 768 : 1024))
    factor_nodes(const __grid_constant__ Job job)
{
    const BlockFactorPlan &plan = job.plan;
    const int bits = plan.team_bits;
    T *room = dynamic_shared<T>() +
              (thread_in_block() >> bits) * plan.room_blocks * job.nodes.size * job.nodes.size;
    for (int64_t first = 0;
         (first = int64_t{take_ticket(plan.tickets)} * plan.warps) < plan.slices.count;) {
        if (const int64_t slice = first + uniform(warp_in_block()); slice < plan.slices.count) {
            const int32_t start = plan.slices.starts[slice];
            RowTeam team = team_at(lane_id(), bits, plan.slices.starts[slice + 1] - start);
            team.row = job.elimination.schedule.rows[start + team.row];
            const Panel<T, fixed_size> panel(job, team, room);
            Inversion inversion = panel.inversion();
            panel.load();
            panel.eliminate();
            if constexpr (fixed_size > 0) {
                invert_small_block<T, fixed_size>(&inversion, team);
            } else {
                invert_block(&inversion, team);
            }
            panel.publish_divided();
            check_inverse(&inversion, team);
        }
    }
}

template <typename T>
cudaError_t factor(cudaStream_t stream, const Job &job)
{
    const BlockFactorPlan &plan = job.plan;
    const int32_t size = job.nodes.size;
    const int threads = plan.warps * WARP;
    const Grid grid = {plan.grid, threads,
                       sizeof(T) * size * size * plan.room_blocks * (threads >> plan.team_bits)};
    TRY_LAUNCH(cudaMemsetAsync(plan.tickets, pending_byte, sizeof *plan.tickets, stream));
    TRY_LAUNCH(cudaMemsetAsync(job.elimination.factors, pending_byte,
                               sizeof(T) * job.elimination.csr.nnz, stream));
    if constexpr (!is_complex_v<T>) {
        if (size <= LARGEST_TUNED_BLOCK) {
            return dispatch_size(size, [&](auto s) {
                return launch(factor_nodes<T, decltype(s)::value>, grid, stream, job);
            });
        }
    }
    return launch(factor_nodes<T, 0>, grid, stream, job);
}

} // namespace

cudaError_t launch_block_factor(cudaStream_t stream, const BlockFactorPlan *plan,
                                const Elimination *elimination, const NodeElimination *nodes)
{
    return dispatch(elimination->type, [&](auto t) {
        return factor<decltype(t)>(stream, {*plan, *elimination, *nodes});
    });
}
