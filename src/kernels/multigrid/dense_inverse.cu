// Gauss-Jordan elimination in one block's registers. A thread owns the elements whose row is its
// warp and whose column is its lane, modulo 32. Each pivot's row and column pass through shared
// memory, in two copies by turns, so that a pivot costs one barrier.
#include "kernels/multigrid/multigrid.h"

#include "common/multigrid/rows.h"
#include "kernels/common/warp.cuh"

namespace
{

constexpr int tiles = DENSE_ROWS / WARP;
constexpr int dense_threads = WARP * WARP;

// W is double, or its complex form.
template <typename W>
struct Cross {
    W row[DENSE_ROWS];
    W column[DENSE_ROWS];
};

template <typename W>
struct Elements {
    W at[tiles][tiles];

    // body(element, row, column) for each of this thread's.
    template <typename Body>
    __device__ void each(Body body)
    {
#pragma unroll
        for (int i = 0; i < tiles; i++) {
#pragma unroll
            for (int j = 0; j < tiles; j++) {
                body(at[i][j], i * WARP + warp_in_block(), j * WARP + lane_id());
            }
        }
    }
};

// Above the diagonal, the column holds by now the vector whose energy is pivot k.
template <typename W>
__device__ W choose_pivot(strata_type type, const W *column, const double *noise, int k)
{
    double sum = 0;
    for (int i = lane_id(); i < k; i += WARP) {
        sum += squared_magnitude(Scalar<W>::tag, column[i]) * noise[i];
    }
    return as<W>(pivot_above_noise(type, column[k], noise[k] + warp_sum(sum)));
}

// Eliminates with the pivot at `place` in a diagonal tile. The tile is a constant once the caller
// is unrolled, so the elements stay in registers.
template <typename W>
__device__ __forceinline__ void eliminate(Elements<W> &own, int tile, int place, strata_type type,
                                          const double *noise, Cross<W> &cross)
{
    const bool in_row = warp_in_block() == place;
    const bool in_column = lane_id() == place;
#pragma unroll
    for (int t = 0; t < tiles; t++) {
        if (in_row) {
            cross.row[t * WARP + lane_id()] = t == tile && in_column ? 1 : own.at[tile][t];
        }
        if (in_column) {
            cross.column[t * WARP + warp_in_block()] = own.at[t][tile];
            own.at[t][tile] = 0;
        }
    }
    __syncthreads();
    const W inverse = W{1} / choose_pivot(type, cross.column, noise, tile * WARP + place);
#pragma unroll
    for (int j = 0; j < tiles; j++) {
        const W scaled = cross.row[j * WARP + lane_id()] * inverse;
#pragma unroll
        for (int i = 0; i < tiles; i++) {
            const W factor = cross.column[i * WARP + warp_in_block()];
            own.at[i][j] = i == tile && in_row ? scaled : own.at[i][j] - factor * scaled;
        }
    }
}

// A warp writes out each of its rows in full.
template <typename W>
__device__ void spread_rows(Sparse a, W *dense)
{
    for (int row = warp_in_block(); row < a.csr.rows; row += WARP) {
        W *target = dense + ptrdiff_t{row} * DENSE_ROWS;
        for (int column = lane_id(); column < DENSE_ROWS; column += WARP) {
            target[column] = 0;
        }
        __syncwarp();
        for (int e = a.csr.offsets[row] + lane_id(); e < a.csr.offsets[row + 1]; e += WARP) {
            target[a.csr.columns[e]] = as<W>(load(a.type, a.values, e));
        }
    }
}

template <typename W>
__global__ void __launch_bounds__(dense_threads)
    invert_kernel(Level level, W *scratch, void *inverse)
{
    __shared__ Cross<W> crosses[2];
    __shared__ double noise[DENSE_ROWS];
    const strata_type type = level.a.type;
    const int n = level.a.csr.rows;
    spread_rows(level.a, scratch);
    if (thread_in_block() < n) {
        noise[thread_in_block()] = load_real(type, level.noise, thread_in_block());
    }
    __syncthreads();

    Elements<W> own;
    own.each([&](W &element, int row, int column) {
        element = row < n ? scratch[row * DENSE_ROWS + column] : 0;
    });
#pragma unroll
    for (int tile = 0; tile < tiles; tile++) {
#pragma unroll 1
        for (int place = 0; place < min(WARP, n - tile * WARP); place++) {
            eliminate(own, tile, place, type, noise, crosses[place % 2]);
        }
    }
    own.each([&](W &element, int row, int column) {
        if (row < n && column < n) {
            store(type, inverse, row * n + column,
                  element / as<W>(load(type, level.weights, column)));
        }
    });
}

} // namespace

cudaError_t launch_dense_inverse(cudaStream_t stream, const Level *level, void *scratch,
                                 void *inverse)
{
    return dispatch(level->a.type, [&](auto t) {
        using W = Wide<decltype(t)>;
        return launch(invert_kernel<W>, {1, dense_threads}, stream, *level,
                      static_cast<W *>(scratch), inverse);
    });
}
