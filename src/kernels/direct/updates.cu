// A front's update: its children's, gathered, less L21 D U12. So assembly costs no pass of its own,
// and needs no atomics. A block takes a column of tiles, and each warp a part of a tile, which
// it multiplies on the FP64 tensor cores. A complex product is four real ones.
//
// All but the front's own product comes before the wait, when only L2 is sure to be up to date.
#include "kernels/direct/direct.h"

#include "common/direct/symmetry.h"
#include "kernels/common/overlap.cuh"
#include "kernels/common/warp.cuh"

namespace
{

// The tensor cores multiply 8 x 4 by 4 x 8.
constexpr int fragment = 8;
constexpr int fragment_depth = 4;

// A warp's part, in fragments.
constexpr int part_rows = 4;
constexpr int part_columns = 4;
constexpr int parts_down = UPDATE_TILE / fragment / part_rows;
constexpr int update_threads = WARP * parts_down * UPDATE_TILE / fragment / part_columns;

// The pivots that a strip has room for. Any imaginary parts follow the real ones, and have Sums of
// their own.
template <typename T>
constexpr int strip_depth = FRONT_PIVOTS / parts_v<T>;

template <typename T>
constexpr int resident_blocks = 4 / parts_v<T>;

// A strip's columns, or children, that the block loads at once.
constexpr int staged_at_once = update_threads / UPDATE_TILE;

// Some rows of a panel, and their places in each child. The padding spreads a fragment over the
// banks.
struct Strip {
    double values[FRONT_PIVOTS][UPDATE_TILE + fragment_depth];
    int32_t places[FRONT_CHILDREN][UPDATE_TILE];
};

// In each fragment a lane has two adjacent columns of one row.
struct Sums {
    double values[part_rows][part_columns][2];

    __device__ static int first_row()
    {
        return warp_in_block() % parts_down * part_rows * fragment;
    }

    __device__ static int first_column()
    {
        return warp_in_block() / parts_down * part_columns * fragment;
    }

    __device__ static int row(int r)
    {
        return first_row() + r * fragment + lane_id() / fragment_depth;
    }

    // Of the lane's columns.
    __device__ static int column(int c)
    {
        return first_column() + c / 2 * fragment + 2 * (lane_id() % fragment_depth) + c % 2;
    }
};

// Lane l gives element (l / 4, l % 4) of the rows' operand and of the columns'.
[[maybe_unused]] __device__ void multiply_add(double (&sums)[2], double of_rows, double of_columns)
{
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+d"(sums[0]), "+d"(sums[1])
        : "d"(of_rows), "d"(of_columns));
#else
    for (int k = 0; k < fragment_depth; k++) {
        const double factor = __shfl_sync(all_lanes, of_rows, k, fragment_depth);
        for (int half = 0; half < 2; half++) {
            const int column = 2 * (lane_id() % fragment_depth) + half;
            sums[half] += factor * __shfl_sync(all_lanes, of_columns, column * fragment_depth + k);
        }
    }
#endif
}

// Two fragments, one above the other. From sm_90 on, one instruction for both is twice as fast.
__device__ void multiply_add(double (&above)[2], double (&below)[2], double of_above,
                             double of_below, double of_columns)
{
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
        "{%0, %1, %2, %3};"
        : "+d"(above[0]), "+d"(above[1]), "+d"(below[0]), "+d"(below[1])
        : "d"(of_above), "d"(of_below), "d"(of_columns));
#else
    multiply_add(above, of_above, of_columns);
    multiply_add(below, of_below, of_columns);
#endif
}

__device__ void stage_places(const Factors &factors, const Front &front, int32_t first,
                             Strip &strip)
{
    const int i = thread_in_block() % UPDATE_TILE;
#pragma unroll
    for (int turn = 0; turn < FRONT_CHILDREN / staged_at_once; turn++) {
        const int k = staged_at_once * turn + thread_in_block() / UPDATE_TILE;
        if (k < front.child_count) {
            strip.places[k][i] = first + i < front.rest
                                     ? place_in_child(&factors, &front, k, front.pivots + first + i)
                                     : -1;
        }
    }
}

// The last `rows` of a panel from its column `first`, or as much as a strip has. The upper panel's
// are multiplied by -D.
template <typename T, int side>
__device__ void stage_values(const Factors &factors, const Front &source, int32_t rows, int first,
                             Strip &strip)
{
    constexpr int turns = strip_depth<T> / staged_at_once;
    const int i = thread_in_block() % UPDATE_TILE;
    const int32_t count = i < rows ? source.pivots : 0;
    const int32_t height = front_height(&source);
    const T *panel = static_cast<const T *>(factors.panels) +
                     panel_start(factors.form, &source, side) + height - rows + i;
    const Wide<T> *diagonal = static_cast<const Wide<T> *>(factors.pivots) + source.first;
    const auto entry = [&](int j) {
        const Wide<T> value = __ldcg(panel + int64_t{j} * height);
        return side == 0 ? value
                         : conjugate_if(factors.is_hermitian, value) * -__ldcg(diagonal + j);
    };
    Wide<T> values[turns];
#pragma unroll
    for (int turn = 0; turn < turns; turn++) {
        const int j = first + staged_at_once * turn + thread_in_block() / UPDATE_TILE;
        values[turn] = j < count ? entry(j) : 0;
    }
#pragma unroll
    for (int turn = 0; turn < turns; turn++) {
        const int j = staged_at_once * turn + thread_in_block() / UPDATE_TILE;
        // NOLINTBEGIN(clang-analyzer-security.ArrayBound): no thread has a negative number.
        strip.values[j][i] = real_part(values[turn]);
        if constexpr (is_complex_v<T>) {
            strip.values[strip_depth<T> + j][i] = imaginary_part(values[turn]);
        }
        // NOLINTEND(clang-analyzer-security.ArrayBound)
    }
}

template <typename T, bool is_first>
__device__ void add_child(const Factors &factors, const Child &child, const int32_t *row_places,
                          const int32_t *column_places, Sums (&sums)[parts_v<T>])
{
#pragma unroll
    for (int c = 0; c < 2 * part_columns; c++) {
        const int32_t j = column_places[Sums::column(c)];
        const int32_t least = j < 0 ? INT32_MAX : first_row_in(factors.form, j);
        const T *column = static_cast<const T *>(factors.updates) + child.updates +
                          column_start(factors.form, child.stride, j);
#pragma unroll
        for (int r = 0; r < part_rows; r++) {
            const int32_t i = row_places[Sums::row(r)];
            const Wide<T> value = i >= least ? __ldcg(column + i) : 0;
#pragma unroll
            for (int plane = 0; plane < parts_v<T>; plane++) {
                const double part = plane == 0 ? real_part(value) : imaginary_part(value);
                double &sum = sums[plane].values[r][c / 2][c % 2];
                sum = is_first ? part : sum + part;
            }
        }
    }
}

// Nothing waits for the first child's loads until the product.
template <typename T>
__device__ void add_children(const Factors &factors, const Child *children, int32_t count,
                             const Strip &rows, const Strip &columns, Sums (&sums)[parts_v<T>])
{
    if (count > 0) {
        add_child<T, true>(factors, children[0], rows.places[0], columns.places[0], sums);
    }
    for (int k = 1; k < count; k++) {
        add_child<T, false>(factors, children[k], rows.places[k], columns.places[k], sums);
    }
}

// One fragment's depth: the lane gives rows[j] and columns[k].
template <bool subtracts = false>
__device__ void add_layer(const Strip &rows, int j, const Strip &columns, int k, Sums &sums)
{
    const int column = Sums::first_column() + lane_id() / fragment_depth;
#pragma unroll
    for (int pair = 0; pair < part_rows * part_columns; pair += 2) {
        const int r = pair % part_rows;
        const int c = pair / part_rows;
        const double factor = columns.values[k][column + c * fragment];
        multiply_add(sums.values[r][c], sums.values[r + 1][c], rows.values[j][Sums::row(r)],
                     rows.values[j][Sums::row(r + 1)], subtracts ? -factor : factor);
    }
}

template <typename T>
__device__ void add_product(const Strip &rows, const Strip &columns, int32_t pivots,
                            Sums (&sums)[parts_v<T>])
{
    const int32_t depth = is_complex_v<T> ? min(pivots, strip_depth<T>) : pivots;
    for (int j = lane_id() % fragment_depth, first = 0; first < depth;
         j += fragment_depth, first += fragment_depth) {
        add_layer(rows, j, columns, j, sums[0]);
        if constexpr (is_complex_v<T>) {
            const int imaginary = strip_depth<T> + j;
            add_layer(rows, j, columns, imaginary, sums[1]);
            add_layer<true>(rows, imaginary, columns, imaginary, sums[0]);
            add_layer(rows, imaginary, columns, j, sums[1]);
        }
    }
}

// Stages and adds one front's product. Complex values take two turns, and so never leave the
// columns' strip fit for the next tile.
template <typename T>
__device__ void add_source(const Factors &factors, const Front &source, const Front &front,
                           FrontTask tile, bool has_part, bool has_new_columns, Strip &rows,
                           Strip &columns, Sums (&sums)[parts_v<T>])
{
#pragma unroll 1
    for (int first = 0; first < FRONT_PIVOTS; first += strip_depth<T>) {
        if (first > 0) {
            if (first >= source.pivots) {
                break;
            }
            __syncthreads();
        }
        if (is_complex_v<T> || has_new_columns) {
            stage_values<T, 1>(factors, source, front.rest - tile.column, first, columns);
        }
        stage_values<T, 0>(factors, source, front.rest - tile.row, first, rows);
        __syncthreads();
        if (has_part) {
            add_product<T>(rows, columns, source.pivots - first, sums);
        }
    }
}

__device__ bool is_formed(const Front &front, int32_t i, int32_t j)
{
    return max(i, j) < front.rest && min(i, j) < front.width;
}

template <typename T>
__device__ void store_sums(const Factors &factors, const Front &front, FrontTask tile,
                           const Sums (&sums)[parts_v<T>])
{
#pragma unroll
    for (int c = 0; c < 2 * part_columns; c++) {
        const int32_t j = tile.column + Sums::column(c);
        const int32_t least = first_row_in(factors.form, j);
        T *column = static_cast<T *>(factors.updates) + front.updates +
                    column_start(factors.form, front.stride, j);
#pragma unroll
        for (int r = 0; r < part_rows; r++) {
            const int32_t i = tile.row + Sums::row(r);
            if (is_formed(front, i, j) && i >= least) {
                column[i] = as<T>(make_number(sums[0].values[r][c / 2][c % 2],
                                              sums[parts_v<T> - 1].values[r][c / 2][c % 2]));
            }
        }
    }
}

template <typename T, FactorForm form>
__global__ void __launch_bounds__(update_threads, resident_blocks<T>)
    update_kernel(Factors factors, const FrontTask *tasks)
{
    __shared__ Strip rows;
    __shared__ Strip columns;
    __shared__ Child children[FRONT_CHILDREN];
    __shared__ Front sources[1 + MOST_OWED]; // Of products: the front, and then those before it.
    factors.stored = Scalar<T>::tag;
    // Before the form is fixed, since Cholesky shares LDL's instance.
    factors.is_hermitian = form != FACTOR_LU && found_hermitian(&factors, factors.log);
    factors.form = form;
    const FrontTask task = tasks[blockIdx.x];
    if (thread_in_block() <= min(MOST_OWED, task.front)) {
        sources[threadIdx.x] = factors.fronts[task.front - thread_in_block()];
    }
    __syncthreads();
    const Front &front = sources[0];
    if (thread_in_block() < front.child_count) {
        children[threadIdx.x] = factors.children[front.children + threadIdx.x];
    }
    stage_places(factors, front, task.column, columns);
    for (FrontTask tile = task; tile.count > 0; tile.count--, tile.row += UPDATE_TILE) {
        const bool has_part =
            is_formed(front, tile.row + Sums::first_row(), tile.column + Sums::first_column());
        stage_places(factors, front, tile.row, rows);
        __syncthreads();
        Sums sums[parts_v<T>] = {};
        add_children<T>(factors, children, has_part ? front.child_count : 0, rows, columns, sums);
        for (int age = front.owed; age >= 0; age--) {
            if (age == 0 && tile.row == task.row) {
                await_earlier_kernels();
            }
            add_source<T>(factors, sources[age], front, tile, has_part,
                          front.owed > 0 || tile.row == task.row, rows, columns, sums);
            if (age > 0) {
                __syncthreads();
            }
        }
        if (has_part) {
            store_sums<T>(factors, front, tile, sums);
        }
    }
}

} // namespace

cudaError_t launch_front_updates(cudaStream_t stream, const Factors *factors, TaskList tasks)
{
    return dispatch(factors->stored, [&](auto t) {
        using T = decltype(t);
        return launch_overlapped(factors->form == FACTOR_LU ? update_kernel<T, FACTOR_LU>
                                                            : update_kernel<T, FACTOR_LDL>,
                                 {tasks.count, update_threads}, stream, *factors, tasks.tasks);
    });
}
