// Short rows of a product. A thread owns a row, and merges the rows of B that it names. They are
// sorted already, so the result is too, and nothing but a cursor for each is held.
#include "kernels/product/product.h"

#include "kernels/algebra/operands.cuh"

#include <type_traits>

namespace
{

// A warp waits for its longest row, so longer ones get a warp to themselves.
constexpr int max_products = 96;

// The commonest stencils, in two and in three dimensions, get merges of their own size.
constexpr int plane_ways = 5;
constexpr int space_ways = 7;

// Entries that a thread finds before its warp writes them out: a cache line of doubles, or of
// wide values.
template <typename T>
constexpr int tile_width = sizeof(T) > NARROW_VALUE_BYTES ? 8 : 16;
constexpr int fill_threads = 128;

// More tiles would leave the cache too small for the rows of B that their warps are reading.
constexpr int shared_percent = 50;

template <int ways>
struct Merge {
    Span rest[ways];
    int32_t heads[ways];

    // `entries` are those of A's row, of which the first ways are taken.
    __device__ Merge(Csr a, Span entries, Csr b)
    {
#pragma unroll
        for (int way = 0; way < ways; way++) {
            rest[way] = way < span_length(entries)
                            ? row_span(b, __ldg(a.columns + entries.begin + way))
                            : Span{0, 0};
        }
    }

    __device__ bool has_more(int way) const
    {
        return rest[way].begin < rest[way].end;
    }

    __device__ void load_head(Csr b, int way)
    {
        heads[way] = has_more(way) ? __ldg(b.columns + rest[way].begin) : no_column;
    }

    __device__ int32_t least() const
    {
        int32_t column = heads[0];
#pragma unroll
        for (int way = 1; way < ways; way++) {
            column = min(column, heads[way]);
        }
        return column;
    }
};

template <int ways>
__device__ int32_t count_merged(Merge<ways> &merge, Csr b)
{
#pragma unroll
    for (int way = 0; way < ways; way++) {
        merge.load_head(b, way);
    }
    int32_t count = 0;
    for (int32_t column = merge.least(); column != no_column; column = merge.least(), count++) {
#pragma unroll
        for (int way = 0; way < ways; way++) {
            if (merge.heads[way] == column) {
                merge.rest[way].begin++;
                merge.load_head(b, way);
            }
        }
    }
    return count;
}

// Calls body with the fewest ways that hold every row of the warp, since an idle way costs as many
// instructions as a busy one.
template <typename Body>
__device__ void with_ways(Span entries, Body body)
{
    const int needed = warp_max(span_length(entries));
    if (needed <= plane_ways) {
        body(std::integral_constant<int, plane_ways>{});
    } else if (needed <= space_ways) {
        body(std::integral_constant<int, space_ways>{});
    } else {
        body(std::integral_constant<int, MERGE_WAYS>{});
    }
}

template <int ways>
__device__ void count_row(const Symbolic &symbolic, int64_t row, Span entries)
{
    Merge<ways> merge(symbolic.a, entries, symbolic.b.csr);
    int32_t products = 0;
    int32_t longest = 0;
#pragma unroll
    for (const Span &span : merge.rest) {
        products += span_length(span);
        longest = max(longest, span_length(span));
    }
    const bool fits = span_length(entries) <= ways && products <= max_products;
    symbolic.bins[row] = fits ? BIN_MERGE : BIN_WARP_HASH;
    symbolic.offsets[row] = fits ? count_merged(merge, symbolic.b.csr) : longest;
}

// A thread owns a row. One that it cannot merge goes to a later bin, with a lower bound on its
// length.
__global__ void __launch_bounds__(block_threads) count_rows(Symbolic symbolic)
{
    const int64_t row = thread_in_grid();
    const bool exists = row < symbolic.a.rows;
    const Span entries = exists ? row_span(symbolic.a, static_cast<int32_t>(row)) : Span{0, 0};
    with_ways(entries, [&](auto ways) {
        if (exists) {
            count_row<ways.value>(symbolic, row, entries);
        }
    });
}

// A merge that carries values. B's are loaded with their columns, ahead of their use.
template <typename T, int ways>
struct ValueMerge : Merge<ways> {
    using Merge<ways>::rest;
    using Merge<ways>::heads;

    T factors[ways];
    T head_values[ways];

    __device__ ValueMerge(const TypedOperands<T> &operands, Span entries)
        : Merge<ways>(operands.a, entries, operands.b)
    {
#pragma unroll
        for (int way = 0; way < ways; way++) {
            factors[way] =
                way < span_length(entries) ? read_value(operands.a_values + entries.begin, way) : 0;
            load(operands, way);
        }
    }

    __device__ void load(const TypedOperands<T> &operands, int way)
    {
        this->load_head(operands.b, way);
        head_values[way] = this->has_more(way) ? read_value(operands.b_values, rest[way].begin) : 0;
    }

    __device__ T take(const TypedOperands<T> &operands, int32_t column)
    {
        T sum = 0;
#pragma unroll
        for (int way = 0; way < ways; way++) {
            if (heads[way] == column) {
                sum += term_of(factors[way], head_values[way]);
                rest[way].begin++;
                load(operands, way);
            }
        }
        return sum;
    }
};

// Entries pass through shared memory, so that a row's are written side by side.
template <typename T>
struct alignas(sizeof(T)) WarpTile {
    int32_t columns[WARP][tile_width<T> + 1];
    T values[WARP][tile_width<T> + 1];
    Span targets[WARP];
};

template <typename T, int ways>
__device__ void fill_warp_rows(const TypedOperands<T> &operands, Span entries, Span target,
                               WarpTile<T> &tile, int32_t *columns, T *values)
{
    ValueMerge<T, ways> merge(operands, entries);
    while (__any_sync(all_lanes, target.begin < target.end)) {
        const int count = min(tile_width<T>, span_length(target));
#pragma unroll 1
        for (int k = 0; k < count; k++) {
            const int32_t column = merge.least();
            tile.columns[lane_id()][k] = column;
            tile.values[lane_id()][k] = operands.alpha * merge.take(operands, column);
        }
        tile.targets[lane_id()] = {target.begin, target.begin + count};
        target.begin += count;
        __syncwarp();
        const int k = lane_id() % tile_width<T>;
#pragma unroll 4
        for (int owner = lane_id() / tile_width<T>; owner < WARP; owner += WARP / tile_width<T>) {
            const Span part = tile.targets[owner];
            if (k < span_length(part) && columns != nullptr) {
                columns[part.begin + k] = tile.columns[owner][k];
            }
            if (k < span_length(part) && values != nullptr) {
                values[part.begin + k] = tile.values[owner][k];
            }
        }
        __syncwarp();
    }
}

template <typename T>
__global__ void __launch_bounds__(fill_threads)
    fill_rows(TypedOperands<T> operands, const uint8_t *bins, Csr c, int32_t *columns, T *values)
{
    __shared__ WarpTile<T> tiles[fill_threads / WARP];
    const auto row = static_cast<int32_t>(thread_in_grid());
    const bool owned = thread_in_grid() < c.rows && bins[row] == BIN_MERGE;
    const Span target = owned ? row_span(c, row) : Span{0, 0};
    const Span entries = owned ? row_span(operands.a, row) : Span{0, 0};
    with_ways(entries, [&](auto ways) {
        fill_warp_rows<T, ways.value>(operands, entries, target, tiles[warp_in_block()], columns,
                                      aligned_whole(values));
    });
}

template <typename T>
cudaError_t fill_merged(cudaStream_t stream, const ProductPlan &plan, const Operands &operands,
                        Sparse c, int32_t *columns)
{
    TRY_LAUNCH(cudaFuncSetAttribute(fill_rows<T>, cudaFuncAttributePreferredSharedMemoryCarveout,
                                    shared_percent));
    return launch(fill_rows<T>, {divide_up(c.csr.rows, fill_threads), fill_threads}, stream,
                  TypedOperands<T>(operands), plan.bins, c.csr, columns,
                  static_cast<T *>(c.values));
}

} // namespace

cudaError_t launch_count_merged(cudaStream_t stream, const Symbolic *symbolic)
{
    return launch(count_rows, {divide_up(symbolic->a.rows, block_threads)}, stream, *symbolic);
}

cudaError_t launch_fill_merged(cudaStream_t stream, const ProductPlan *plan,
                               const Operands *operands, Sparse c, int32_t *columns)
{
    return dispatch(c.type, [&](auto t) {
        return fill_merged<decltype(t)>(stream, *plan, *operands, c, columns);
    });
}
