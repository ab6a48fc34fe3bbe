// ILU(0) of a graph with no triangles, such as a 5-point or 7-point stencil's, is DILU (Pommerell
// 1992): only the pivots come from a recurrence,
//
//     d(i) = a(i,i) - the sum over k < i of a(i,k) / d(k) * a(k,i).
//
// That has the shape of a sweep with L, so it runs on that sweep's tiles, whose hand-offs are
// several times quicker than a task's. The argument for progress is that of sweep.cu.
#include "kernels/factor/factoring.cuh"
#include "kernels/sweep/pack.cuh"
#include "kernels/sweep/pipeline.cuh"

namespace
{

// The recurrence's inputs, laid out as the sweep is. a(i,k) sits in the sweep's coefficients until
// l(i,k) replaces it. The others borrow the array of the factors, which is written last.
template <typename T>
struct Recurrence {
    SweepPlan plan;
    Factoring<T> matrix;
    T *pivots; // By row.

    __device__ T *lowers() const
    {
        return static_cast<T *>(plan.coefficients);
    }

    // a(k,i). Where there is none, 0 would spread a NaN, so it is marked as pending.
    __device__ T *mirrors() const
    {
        return matrix.slot(0);
    }

    __device__ T *diagonals() const
    {
        return mirrors() + int64_t{plan.records} * plan.record_size;
    }

    __device__ T *results() const
    {
        return reinterpret_cast<T *>(static_cast<char *>(plan.work) + TICKET_BYTES);
    }
};

// A warp owns a slice. Each stage loads for all of a record's entries at once.
template <typename T, int record_size>
__global__ void pack_recurrence(Recurrence<T> recurrence)
{
    const SweepPlan &plan = recurrence.plan;
    const Factoring<T> &matrix = recurrence.matrix;
    const Slice slice = own_slice(plan);
    if (thread_in_grid() == 0) {
        *static_cast<int32_t *>(plan.work) = -1;
    }
    if (!has_row(slice)) {
        return;
    }
    const int32_t row = plan.rows[own_position(slice)];
    const T diagonal = matrix.original(__ldg(matrix.splits + row));
    const Dependencies dependencies = Dependencies::of(plan.system.triangle, row);
    const int32_t nearest = nearest_in_record(plan, slice, dependencies, lane_id());
    int32_t mirrors[record_size];
    T lowers[record_size];
    Span uppers[record_size];
#pragma unroll
    for (int d = 0; d < record_size; d++) {
        const int32_t entry = dependencies.entry(max(nearest - d, 0));
        const int32_t k = matrix.column(entry);
        uppers[d] = {__ldg(matrix.splits + k) + 1, __ldg(matrix.csr.offsets + k + 1)};
        lowers[d] = matrix.original(entry);
    }
#pragma unroll
    for (int d = 0; d < record_size; d++) {
        // In a stencil, the nearest entry's mirror is the first in its row of U, and so on.
        const int32_t guess =
            min(uppers[d].begin + dependencies.count - 1 - nearest + d, uppers[d].end - 1);
        mirrors[d] = matrix.column(guess) == row ? guess : -1;
    }
#pragma unroll
    for (int d = 0; d < record_size; d++) {
        if (mirrors[d] < 0 && d <= nearest) {
            mirrors[d] = find_sorted(matrix.csr.columns, uppers[d].begin, uppers[d].end, row);
        }
    }
    T values[record_size];
#pragma unroll
    for (int d = 0; d < record_size; d++) {
        values[d] = matrix.original(max(mirrors[d], 0));
    }
    const int64_t slot = int64_t{slice.first_record + lane_id()} * record_size;
    const T absent = matrix.diagonal_only ? T{0} : pending<T>();
#pragma unroll
    for (int d = 0; d < record_size; d++) {
        const bool exists = d <= nearest && mirrors[d] >= 0;
        recurrence.lowers()[slot + d] = d <= nearest ? lowers[d] : T{0};
        recurrence.mirrors()[slot + d] =
            exists ? publishable(matrix.right_of_diagonal(values[d])) : absent;
    }
    if (is_head(slice)) {
        recurrence.diagonals()[own_position(slice)] = matrix.shifted(diagonal);
        recurrence.results()[own_position(slice)] = pending<T>();
    }
}

// A pivot and its reciprocal. Whoever makes the pivot inverts it, once for all who need it.
template <typename T>
using Pivot = Row<T, 2>;

template <typename T>
__device__ Pivot<T> with_reciprocal(T pivot)
{
    return {{pivot, T{1} / pivot}};
}

// With the correction, a quotient that can be exact is, so two equal rows leave a pivot of 0.
template <typename T>
__device__ T divide(T value, const Pivot<T> &pivot)
{
    const T estimate = value * pivot.at[1];
    return fma(fma(-estimate, pivot.at[0], value), pivot.at[1], estimate);
}

template <typename T>
constexpr int tile_warps = is_widest_v<T> ? 16 : 32;

// One warp's view of its tile.
template <typename T, int record_size>
struct PivotTile {
    using Sources = Items<int32_t, record_size>;
    using Values = Items<T, record_size>;
    static constexpr int ring_size = is_widest_v<T> ? 1024 : 2048;

    const Recurrence<T> &recurrence;
    const Pipeline &pipeline;
    RingBuffer<T, 2, ring_size> ring;
    int32_t first_position;

    template <typename Meanwhile>
    __device__ void solve(Slice slice, Sources sources, Meanwhile meanwhile) const
    {
        const SweepPlan &plan = recurrence.plan;
        const Factoring<T> &matrix = recurrence.matrix;
        const int32_t window = ring_size - WARP * plan.step_slices;
        const int32_t near = max(first_position, slice.first_position - window);
        const uint32_t record = slice.first_record + working_lane(slice);
        const int32_t position = slice.first_position + row_of_lane(slice, working_lane(slice));
        const bool has_result = is_head(slice);
        const int32_t row = __ldg(plan.rows + position);
        Values lowers = Values::stream(recurrence.lowers(), record);
        const Values mirrors = Values::stream(recurrence.mirrors(), record);
        Row<T, 1> pivot = {has_result ? __ldg(recurrence.diagonals() + position) : T{0}};
        meanwhile();

        // Padding has the pivot 1, as near entries do until the warp's turn comes.
        Record<T, 1, record_size> far = {sources, {}, {}};
#pragma unroll
        for (Row<T, 1> &result : far.known) {
            result = {T{1}};
        }
        far.look_far(recurrence.results(), near);
        far.await_far(recurrence.results());
        Pivot<T> known[record_size];
        unsigned slots[record_size];
#pragma unroll
        for (int d = 0; d < record_size; d++) {
            known[d] = with_reciprocal(far.known[d].at[0]);
            slots[d] = ring.slot_of(sources.at[d]);
        }
        const unsigned own_slot = ring.slot_of(position);

        pipeline.wait_turn();
#pragma unroll
        for (int d = 0; d < record_size; d++) {
            if (sources.at[d] >= near) {
                known[d] = ring.read(slots[d]);
            }
        }
#pragma unroll
        for (int d = 0; d < record_size; d++) {
            lowers.at[d] = divide(lowers.at[d], known[d]);
            if (!is_pending(mirrors.at[d])) {
                pivot.at[0] = fma(-lowers.at[d], mirrors.at[d], pivot.at[0]);
            }
        }
        add_up_rows(slice.joins, pivot);
        const Pivot<T> made = with_reciprocal(
            has_result ? replace_small_pivot(matrix.rule, matrix.log, row, pivot.at[0]) : T{1});
        if (has_result) {
            ring.write(own_slot, made);
        }
        pipeline.signal_next();

        if (has_result) {
            publish(recurrence.results()[position], made.at[0]);
            recurrence.pivots[row] = made.at[0];
        }
#pragma unroll
        for (int d = 0; d < record_size; d++) {
            if (has_row(slice)) {
                recurrence.lowers()[int64_t{record} * record_size + d] = lowers.at[d];
            }
        }
    }
};

// A block owns a tile, by ticket.
template <typename T, int record_size>
__global__ void __launch_bounds__(tile_warps<T> *WARP, 1) sweep_pivots(Recurrence<T> recurrence)
{
    using Tile = PivotTile<T, record_size>;
    const SweepPlan &plan = recurrence.plan;
    const int32_t index = take_ticket(static_cast<int32_t *>(plan.work));
    const Pipeline pipeline(plan.step_slices);
    const Tile tile = {recurrence, pipeline, {}, index * plan.tile_rows};
    pipeline.run_tile(
        plan, index,
        [&](Slice slice) {
            return Tile::Sources::stream(plan.sources, slice.first_record + working_lane(slice));
        },
        [&](Slice slice, const typename Tile::Sources &sources, auto meanwhile) {
            tile.solve(slice, sources, meanwhile);
        });
}

constexpr int thread_entries = 4;

// A thread owns a few entries, whose loads are in flight together.
template <typename T>
__global__ void write_factors(Factoring<T> matrix, const T *pivots)
{
    const int64_t first = int64_t{blockIdx.x} * thread_entries * block_threads + threadIdx.x;
    int32_t entries[thread_entries];
    int32_t columns[thread_entries];
    T values[thread_entries];
#pragma unroll
    for (int j = 0; j < thread_entries; j++) {
        entries[j] = static_cast<int32_t>(
            min(first + int64_t{j} * block_threads, int64_t{matrix.csr.nnz} - 1));
        columns[j] = matrix.column(entries[j]);
        values[j] = matrix.original(entries[j]);
    }
    int32_t diagonals[thread_entries];
    T column_pivots[thread_entries];
#pragma unroll
    for (int j = 0; j < thread_entries; j++) {
        diagonals[j] = __ldg(matrix.splits + columns[j]);
        column_pivots[j] = __ldg(pivots + columns[j]);
    }
    // An entry is below the diagonal exactly if it comes after its column's pivot.
#pragma unroll
    for (int j = 0; j < thread_entries; j++) {
        const Pivot<T> pivot = with_reciprocal(column_pivots[j]);
        T value = entries[j] < diagonals[j] ? matrix.right_of_diagonal(values[j])
                                            : divide(values[j], pivot);
        if (entries[j] == diagonals[j]) {
            value = pivot.at[0];
            check_pivot(matrix.rule, matrix.log, columns[j], value);
        }
        if (first + int64_t{j} * block_threads < matrix.csr.nnz) {
            *matrix.slot(entries[j]) = value;
        }
    }
}

template <typename T, int record_size = MAX_RECORD_SIZE>
cudaError_t find_pivots(cudaStream_t stream, const Recurrence<T> &recurrence)
{
    const SweepPlan &plan = recurrence.plan;
    if constexpr (record_size > MIN_RECORD_SIZE) {
        if (plan.record_size < record_size) {
            return find_pivots<T, record_size - 1>(stream, recurrence);
        }
    }
    TRY_LAUNCH(launch(pack_recurrence<T, record_size>, slice_grid(plan), stream, recurrence));
    const int groups = std::min(Pipeline::max_groups, tile_warps<T> / plan.step_slices);
    return launch(sweep_pivots<T, record_size>, {plan.tiles, groups * plan.step_slices * WARP},
                  stream, recurrence);
}

template <typename T>
cudaError_t factor(cudaStream_t stream, const Recurrence<T> &recurrence)
{
    TRY_LAUNCH(find_pivots(stream, recurrence));
    const int32_t nnz = recurrence.matrix.csr.nnz;
    return launch(write_factors<T>, {divide_up(nnz, int64_t{thread_entries} * block_threads)},
                  stream, recurrence.matrix, recurrence.pivots);
}

} // namespace

cudaError_t launch_sweep_pivots(cudaStream_t stream, const FactorPlan *plan,
                                Elimination elimination)
{
    return dispatch(elimination.type, [&](auto t) {
        using T = decltype(t);
        return factor<T>(stream,
                         {*plan->lower_sweep, {elimination}, static_cast<T *>(plan->pivots)});
    });
}
