// The kernels of band_scan.h. No block waits for another.
#include "kernels/sweep/band_scan.h"

#include "kernels/common/access.cuh"
#include "kernels/common/for_each.cuh"
#include "kernels/triangular/pivot.cuh"

namespace
{

// Parts are few, so each warp has a block, and they spread over the processors.
constexpr int part_threads = WARP;

// An entry of G up to this size costs about one digit.
constexpr double largest_transfer = 16;

template <typename T>
struct Band : BandScan {
    TriangularSystem system;

    __device__ T value(int32_t entry) const
    {
        return static_cast<const T *>(system.values)[source_of(system.sources, entry)];
    }

    __device__ T diagonal(int32_t row) const
    {
        return system.unit_diagonal ? T{1} : value(system.triangle.splits[row]);
    }

    __device__ T *column(int64_t turn) const
    {
        return static_cast<T *>(band) + turn * width;
    }

    __device__ T &transfer(int64_t part, int from, int to) const
    {
        return static_cast<T *>(transfers)[(part * width + from) * width + to];
    }

    __device__ T &carry(int64_t right_side, int64_t part, int row) const
    {
        return static_cast<T *>(carries)[(right_side * parts + part) * width + row];
    }

    // Column by column through a part, by a warp, which returns the next part's carry. A lane sums
    // one of the next 32 rows, and moves on to the row 32 later once its own is solved.
    template <typename Read, typename Write>
    __device__ T substitute(int64_t part, T sum, Read read, Write write) const
    {
        constexpr int batch = is_widest_v<T> ? WARP / 2 : WARP;
        const int64_t end = (part + 1) * part_rows;
        T coming = read(end - part_rows + lane_id());
        for (int64_t first = end - part_rows; first < end; first += WARP) {
            sum += coming;
            if (first + WARP < end) {
                coming = read(first + WARP + lane_id());
                prefetch(column(first + WARP + lane_id()));
            }
            T result = 0;
#pragma unroll 1
            for (int from = 0; from < WARP; from += batch) {
                T entries[batch];
#pragma unroll
                for (int k = 0; k < batch; k++) {
                    const int below = (lane_id() - from - k - 1) & (WARP - 1);
                    entries[k] = below < width ? __ldg(column(first + from + k) + below) : T{0};
                }
#pragma unroll
                for (int k = 0; k < batch; k++) {
                    const bool is_due = lane_id() == from + k;
                    const T x = __shfl_sync(all_lanes, sum, from + k);
                    result = is_due ? sum : result;
                    sum = fma(-entries[k], x, is_due ? T{0} : sum);
                }
            }
            write(first + lane_id(), result);
        }
        return sum;
    }
};

// A warp owns one column of a part's G.
template <typename T>
__global__ void __launch_bounds__(part_threads) find_transfers(Band<T> band)
{
    const int64_t part = blockIdx.x / band.width;
    const auto from = static_cast<int>(blockIdx.x % band.width);
    const T carry = band.substitute(
        part, lane_id() == from ? 1 : 0, [](int64_t) { return T{0}; }, [](int64_t, T) {});
    if (lane_id() < band.width) {
        band.transfer(part, from, lane_id()) = carry;
    }
}

// A warp owns a part of one right side: first to find y, and after the scan again to write x.
template <typename T>
__global__ void __launch_bounds__(part_threads)
    solve_parts(Band<T> band, SweepVectors vectors, bool writes, const int32_t *is_accepted)
{
    if (*is_accepted == 0) {
        return;
    }
    const Triangle triangle = band.system.triangle;
    const int64_t part = blockIdx.x % band.parts;
    const int64_t right_side = blockIdx.x / band.parts;
    const T alpha = as<T>(vectors.alpha);
    const auto row_of = [&](int64_t turn) {
        return substitution_order(triangle, static_cast<int32_t>(turn));
    };
    const auto element = [&](Dense dense, int32_t row) -> T & {
        return static_cast<T *>(dense.values)[dense_index(dense, row, right_side)];
    };
    const bool has_carry = lane_id() < band.width;
    const T carry = band.substitute(
        part, writes && has_carry ? band.carry(right_side, part, lane_id()) : T{0},
        [&](int64_t turn) -> T {
            if (turn >= triangle.csr.rows) {
                return T{0};
            }
            const T b = alpha * element(vectors.b, row_of(turn));
            return b * (T{1} / band.diagonal(row_of(turn)));
        },
        [&](int64_t turn, T x) {
            if (writes && turn < triangle.csr.rows) {
                element(vectors.x, row_of(turn)) = x;
            }
        });
    if (!writes && has_carry) {
        band.carry(right_side, part, lane_id()) = carry;
    }
}

// A block owns a right side, a warp a row of every G, and a lane a column.
template <typename T>
__global__ void __launch_bounds__(MAX_BAND_WIDTH *WARP)
    scan_carries(Band<T> band, int32_t *is_accepted)
{
    constexpr int batch = is_widest_v<T> ? 4 : 8;
    __shared__ T carries[2][MAX_BAND_WIDTH];
    const int row = warp_in_block();
    const bool has_column = lane_id() < band.width;
    T own = 0;
    bool is_sound = true;
    for (int32_t first = 0; first < band.parts; first += batch) {
        T transfers[batch];
        T alone[batch];
#pragma unroll
        for (int k = 0; k < batch; k++) {
            const int32_t part = min(first + k, band.parts - 1);
            transfers[k] = has_column ? band.transfer(part, lane_id(), row) : T{0};
            alone[k] = lane_id() == 0 ? band.carry(blockIdx.x, part, row) : T{0};
        }
#pragma unroll
        for (int k = 0; k < batch; k++) {
            if (first + k < band.parts) {
                if (lane_id() == 0) {
                    carries[k % 2][row] = band.carry(blockIdx.x, first + k, row) = own;
                }
                __syncthreads();
                own = warp_sum(
                    fma(transfers[k], has_column ? carries[k % 2][lane_id()] : T{0}, alone[k]));
                is_sound &= is_finite(Scalar<T>::tag, own) &&
                            fabs(real_part(transfers[k])) + fabs(imaginary_part(transfers[k])) <=
                                largest_transfer;
            }
        }
    }
    if (!is_sound) {
        *is_accepted = 0;
    }
}

template <typename T>
cudaError_t load_band(cudaStream_t stream, Band<T> band)
{
    const TriangularSystem system = band.system;
    const Triangle triangle = system.triangle;
    const int64_t entries = int64_t{band.parts} * band.part_rows * band.width;
    TRY_LAUNCH(cudaMemsetAsync(band.band, 0, value_bytes(system.type, entries), stream));
    TRY_LAUNCH(for_each(stream, triangle.csr.rows, [=] __device__(int32_t row) {
        const T inverse =
            system.unit_diagonal ? T{1} : inverse_unless_failed(system.log, band.diagonal(row));
        const int32_t turn = substitution_order(triangle, row);
        const Span span = triangle_row(triangle, row);
        for (int32_t e = span.begin; e < span.end; e++) {
            const int32_t needed = substitution_order(triangle, triangle.csr.columns[e]);
            band.column(needed)[turn - needed - 1] = band.value(e) * inverse;
        }
    }));
    return launch(find_transfers<T>, {int64_t{band.parts} * band.width, part_threads}, stream,
                  band);
}

template <typename T>
cudaError_t scan_band(cudaStream_t stream, Band<T> band, SweepVectors vectors, int32_t *is_accepted)
{
    const Grid parts = {int64_t{band.parts} * vectors.columns, part_threads};
    TRY_LAUNCH(launch(solve_parts<T>, parts, stream, band, vectors, false, is_accepted));
    TRY_LAUNCH(
        launch(scan_carries<T>, {vectors.columns, band.width * WARP}, stream, band, is_accepted));
    return launch(solve_parts<T>, parts, stream, band, vectors, true, is_accepted);
}

} // namespace

cudaError_t launch_load_band(cudaStream_t stream, const SweepPlan *plan)
{
    return dispatch(plan->system.type, [&](auto t) {
        return load_band<decltype(t)>(stream, {*plan->band_scan, plan->system});
    });
}

cudaError_t launch_scan_band(cudaStream_t stream, const SweepPlan *plan, SweepVectors vectors,
                             int32_t *is_accepted)
{
    return dispatch(plan->system.type, [&](auto t) {
        return scan_band<decltype(t)>(stream, {*plan->band_scan, plan->system}, vectors,
                                      is_accepted);
    });
}
