// What common/statistics.h asks about a matrix's values.
#include "kernels/common/access.cuh"
#include "kernels/common/for_each.cuh"
#include "kernels/common/row_teams.cuh"
#include "kernels/matrix/values.h"

namespace
{

// Enough to read whole sectors. Rows that would keep them for long go to the whole warp.
constexpr int lanes_per_row = 4;
constexpr int long_row = 256;

template <typename T>
struct RowShare {
    Wide<T> sum = 0;
    double magnitudes = 0;
    bool finite = true;

    __device__ void add(const T *values, Span span, int first, int stride)
    {
#pragma unroll 4
        for (int64_t e = int64_t{span.begin} + first; e < span.end; e += stride) {
            sum += values[e];
            magnitudes += magnitude(Scalar<T>::tag, values[e]);
            finite &= is_finite(Scalar<T>::tag, values[e]);
        }
    }
};

// A few lanes own a row, and the grid strides over the rows.
template <typename T>
__global__ void measure_rows(Csr csr, const T *values, ValueStatistics *statistics)
{
    const int member = lane_id() % lanes_per_row;
    RowCounts own = {};
    for (int64_t row = thread_in_grid() / lanes_per_row; __any_sync(all_lanes, row < csr.rows);
         row += int64_t{gridDim.x} * (block_threads / lanes_per_row)) {
        const Span span = row < csr.rows ? Span{csr.offsets[row], csr.offsets[row + 1]} : Span{};
        const bool is_long = span_length(span) > long_row;
        RowShare<T> share;
        share.add(values, is_long ? Span{} : span, member, lanes_per_row);
        Wide<T> sum = warp_sum(share.sum, lanes_per_row);
        double magnitudes = warp_sum(share.magnitudes, lanes_per_row);
        for (unsigned waiting = __ballot_sync(all_lanes, is_long && member == 0); waiting != 0;
             waiting &= waiting - 1) {
            const int owner = lowest_lane(waiting);
            share.sum = share.magnitudes = 0;
            share.add(values,
                      {__shfl_sync(all_lanes, span.begin, owner),
                       __shfl_sync(all_lanes, span.end, owner)},
                      lane_id(), WARP);
            const Wide<T> whole_sum = warp_sum(share.sum);
            const double whole_magnitudes = warp_sum(share.magnitudes);
            sum = lane_id() == owner ? whole_sum : sum;
            magnitudes = lane_id() == owner ? whole_magnitudes : magnitudes;
        }
        if (!share.finite) {
            statistics->non_finite = 1;
        }
        if (member == 0 && row < csr.rows) {
            const Sparse a = {Scalar<T>::tag, csr, const_cast<T *>(values)};
            count_row(&own, a, static_cast<int32_t>(row), sum, magnitudes);
        }
    }
    add_to_total(&statistics->rows.positive, own.positive);
    add_to_total(&statistics->rows.negative, own.negative);
    add_to_total(&statistics->rows.positive_but_complex, own.positive_but_complex);
    add_to_total(&statistics->rows.dominant, own.dominant);
    add_to_total(&statistics->rows.margins, own.margins);
    add_to_total(&statistics->rows.zero_sum, own.zero_sum);
    add_to_total(&statistics->rows.sums, own.sums);
    add_to_total(&statistics->rows.chained, own.chained);
    add_to_total(&statistics->rows.squared_lengths, own.squared_lengths);
    add_to_total(&statistics->rows.lopsided, own.lopsided);
}

// Only a complex diagonal can differ from its own conjugate.
template <typename T>
cudaError_t compare_triangle(cudaStream_t stream, Sparse a, strata_triangle side,
                             ValueStatistics *statistics)
{
    return for_each_entry(stream, a.csr, [=] __device__(int32_t row, int32_t e) {
        const int32_t column = a.csr.columns[e];
        const bool is_compared =
            column == row ? is_complex_v<T> : (column > row) == (side == STRATA_UPPER);
        // Once that much is known, the searches can stop.
        if (!is_compared || symmetry_is_settled(statistics)) {
            return;
        }
        const int32_t place = find_mirror(a.csr, row, column);
        if (place < 0) {
            statistics->lacks_mirror = 1;
        }
        compare_with_mirror(statistics, {Scalar<T>::tag, a.csr, a.values}, row, e, place);
    });
}

template <typename T>
__global__ void row_maxima_kernel(Sparse a, int bits, double *maxima)
{
    a.type = Scalar<T>::tag;
    work_in_teams(a.csr, team_at(thread_in_grid(), bits, a.csr.rows),
                  [&](RowTeam team) { find_row_maximum(a, team, maxima); });
}

} // namespace

cudaError_t launch_measure_values(cudaStream_t stream, strata_type type, Csr csr,
                                  const void *values, ValueStatistics *statistics)
{
    return dispatch(type, [&](auto t) {
        using T = decltype(t);
        return launch(measure_rows<T>, striding_grid(std::max(csr.rows, csr.nnz)), stream, csr,
                      static_cast<const T *>(values), statistics);
    });
}

cudaError_t launch_compare_triangle(cudaStream_t stream, Sparse a, strata_triangle side,
                                    ValueStatistics *statistics)
{
    return dispatch(
        a.type, [&](auto t) { return compare_triangle<decltype(t)>(stream, a, side, statistics); });
}

cudaError_t launch_row_maxima(cudaStream_t stream, Sparse a, double *maxima)
{
    const int bits = team_bits_for(a.csr, 0);
    return dispatch(a.type, [&](auto t) {
        return launch(row_maxima_kernel<decltype(t)>, team_grid(a.csr, bits), stream, a, bits,
                      maxima);
    });
}
