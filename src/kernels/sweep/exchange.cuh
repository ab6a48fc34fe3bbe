// What every kind of sweep does with a slice: load it, gather far results, and publish it.
#ifndef STRATA_KERNELS_SWEEP_EXCHANGE_CUH
#define STRATA_KERNELS_SWEEP_EXCHANGE_CUH

#include "kernels/common/access.cuh"
#include "kernels/sweep/record.cuh"
#include "kernels/sweep/slice.cuh"

// The coefficients are of type Stored, which may be narrower than T.
template <typename T, typename Stored, int width, int record_size>
struct Sweep {
    using Values = Row<T, width>;

    SweepPlan plan;
    SweepVectors vectors; // With no x, the results stay in the work array alone.
    T alpha;
    int32_t *tickets;
    T *results;

    // An empty slice gives the first record's, which is of no use but exists.
    __device__ RecordIndices<record_size> load_indices(Slice slice) const
    {
        const int lane = working_lane(slice);
        const int32_t position = slice.first_position + row_of_lane(slice, lane);
        return {Items<int32_t, record_size>::stream(plan.sources, slice.first_record + lane),
                __ldg((plan.b_positions != nullptr ? plan.b_positions : plan.rows) + position)};
    }

    // Loads the rest of a slice that is not empty, and waits for what it needs from positions below
    // `near`.
    template <bool may_prefetch>
    __device__ LaneWork<T, width, record_size>
    prepare(Slice slice, const RecordIndices<record_size> &indices, int32_t near) const
    {
        LaneWork<T, width, record_size> work = {};
        if (slice.records > WARP) {
            subtract_further_records(slice, work.x);
        }
        work.entries.sources = indices.sources;
        work.entries.look_far(results, near);
        const int lane = working_lane(slice);
        work.position = slice.first_position + row_of_lane(slice, lane);
        work.row = __ldg(plan.rows + work.position);
        const auto coefficients =
            Items<Stored, record_size>::stream(plan.coefficients, slice.first_record + lane);
        const auto *inverses = static_cast<const T *>(plan.inverse_diagonal);
        const T inverse = inverses != nullptr ? __ldg(inverses + work.position) : T{1};
        Values b = {};
#pragma unroll
        for (int j = 0; j < width; j++) {
            if (has_column(j)) {
                b.at[j] = element(vectors.b, indices.b_row, j);
            }
        }
        if (may_prefetch && plan.prefetches) {
            prefetch_ahead(slice.first_record + lane, work.position, indices.b_row);
        }
        work.entries.await_far(results);
        work.entries.take(coefficients);
        if (is_head(slice)) {
            b.scale(alpha);
            work.x.subtract(-inverse, b);
        }
        return work;
    }

    __device__ void finish(int32_t position, int32_t row, const Values &x) const
    {
        x.publish_at(results, position);
#pragma unroll
        for (int j = 0; j < width; j++) {
            if (has_column(j) && vectors.x.values != nullptr) {
                element(vectors.x, row, j) = x.at[j];
            }
        }
    }

  private:
    __device__ bool has_column(int j) const
    {
        return width == 1 || j < vectors.columns;
    }

    __device__ static T &element(Dense dense, int32_t row, int j)
    {
        return static_cast<T *>(dense.values)[dense_index(dense, static_cast<uint32_t>(row), j)];
    }

    // Any load of a multiprocessor's that misses L2 slows its polls too. A tile therefore asks L2
    // for what it will read in a few rounds, and for the slots that it will write, which the next
    // tile polls.
    __device__ void prefetch_ahead(uint32_t record, int32_t position, int32_t b_row) const
    {
        constexpr int32_t distance = 1024; // Records or positions: a round of a full block.
        constexpr int32_t rows_ahead = 24; // Into the next cache line of b.
        const Triangle &triangle = plan.system.triangle;
        const int32_t last = triangle.csr.rows - 1;
        const int64_t entry =
            int64_t{record + min(plan.records - 1 - record, distance + distance / 2)} * record_size;
        prefetch(plan.sources + entry);
        prefetch(static_cast<const Stored *>(plan.coefficients) + entry);
        position += min(last - position, distance);
        prefetch(plan.rows + position);
        prefetch(results + int64_t{position} * width);
        if (plan.inverse_diagonal != nullptr) {
            prefetch(static_cast<const T *>(plan.inverse_diagonal) + position);
        }
        if (plan.b_positions != nullptr) {
            // The sweep before ran the other way.
            prefetch(plan.b_positions + position);
            prefetch(&element(vectors.b, b_row - min(b_row, distance), 0));
        } else if (width > 1 || b_row % 4 == 0) {
            b_row += triangle.side == STRATA_LOWER ? min(last - b_row, rows_ahead)
                                                   : -min(b_row, rows_ahead);
            prefetch(&element(vectors.b, b_row, 0));
        }
    }

    // Those of a long row past the first WARP, farthest first. Each round's needs are loaded during
    // the round before, so that a round takes one trip to memory.
    __device__ void subtract_further_records(Slice slice, Values &sum) const
    {
        const uint32_t own = slice.first_record + lane_id();
        Items<int32_t, record_size> sources =
            Items<int32_t, record_size>::stream(plan.sources, own + slice.records - WARP);
#pragma unroll 1
        for (int32_t first = slice.records - WARP; first > 0; first -= WARP) {
            Record<T, width, record_size> entries = {sources, {}, {}};
            entries.look_far(results, INT32_MAX);
            const auto coefficients =
                Items<Stored, record_size>::stream(plan.coefficients, own + first);
            sources = Items<int32_t, record_size>::stream(plan.sources, own + first - WARP);
            entries.await_far(results);
            entries.take(coefficients);
            entries.subtract_from(sum);
        }
    }
};

#endif
