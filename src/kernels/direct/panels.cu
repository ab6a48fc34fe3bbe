// A front's panels. A thread holds one row in registers, of F11 or of a panel, and all rows are
// eliminated in step. Every block factors F11 for itself, which is quicker than waiting for one
// that does.
//
// In LU a block has two sides: one for F11 and the lower panel, and one for their transposes. Warps
// with no rows return at once, and barriers do not wait for them.
#include "kernels/direct/direct.h"

#include "common/direct/elimination.h"
#include "kernels/common/for_each.cuh"
#include "kernels/common/overlap.cuh"
#include "kernels/common/warp.cuh"

namespace
{

static_assert(FRONT_PIVOTS == int{WARP}, "a lane owns a row of F11");

// A side's first warp has F11.
constexpr int side_threads = WARP + PANEL_ROWS;
constexpr int side_warps = side_threads / WARP;

// A complex row takes twice the registers.
template <typename T>
constexpr int resident_threads = is_complex_v<T> ? 256 : 512;

// Columns that are done are left out in groups, and so are those that a child lacks.
constexpr int group = 8;
template <typename T>
constexpr int load_group = is_complex_v<T> ? 8 : 16;

// W is the type of the arithmetic, and T that of the panels.
template <typename W>
using Row = W[FRONT_PIVOTS];
using Square = double[WARP][WARP + 1];

template <typename W>
struct Shared {
    Child children[FRONT_CHILDREN];
    alignas(16) int32_t places[FRONT_CHILDREN][side_threads]; // Of each thread's row.
    double sizes[FRONT_PIVOTS];
    // Each side's column of F11, from the pivot down. Steps take turns between the two.
    alignas(16) Row<W> columns[2][2];
    Row<W> partners_column;
};

struct Role {
    int side;
    int member; // Of the side.
    bool has_block;
    int32_t row; // Of the front.
};

// For the warp's rows: part(j) is a double in column j. With `mirrors`, only the entries above the
// diagonal change, and with `negates` those change their signs too.
template <typename Part>
__device__ void transpose_part(Part part, Square &square, bool mirrors, bool negates)
{
#pragma unroll
    for (int j = 0; j < FRONT_PIVOTS; j++) {
        square[j][lane_id()] = part(j);
    }
    __syncwarp();
#pragma unroll
    for (int j = 0; j < FRONT_PIVOTS; j++) {
        const double value = mirrors && j < lane_id() ? part(j) : square[lane_id()][j];
        part(j) = negates && j > lane_id() ? -value : value;
    }
    __syncwarp();
}

// Squares of whole complex values would not fit in shared memory.
template <typename W>
__device__ void transpose(Row<W> &row, Square &square, bool mirrors, bool conjugates)
{
    if constexpr (is_complex_v<W>) {
        transpose_part([&](int j) -> double & { return row[j].re; }, square, mirrors, false);
        transpose_part([&](int j) -> double & { return row[j].im; }, square, mirrors, conjugates);
    } else {
        transpose_part([&](int j) -> double & { return row[j]; }, square, mirrors, false);
    }
}

template <typename W>
__device__ void stage_children(const Factors &factors, const Front &front, Role role,
                               Shared<W> &shared)
{
    const bool is_assembled = role.has_block
                                  ? role.row < front.pivots
                                  : role.row >= front.pivots && role.row < front_height(&front);
#pragma unroll
    for (int k = 0; k < FRONT_CHILDREN; k++) {
        if (role.side == 0 && k < front.child_count) {
            shared.places[k][role.member] =
                is_assembled ? place_in_child(&factors, &front, k, role.row) : -1;
        }
    }
    if (thread_in_block() < front.child_count) {
        shared.children[threadIdx.x] = factors.children[front.children + threadIdx.x];
    }
    if (thread_in_block() < front.pivots) {
        shared.sizes[threadIdx.x] = row_size(&factors, front.first + thread_in_block());
    }
}

// A's part of the row. A panel's top starts as I.
template <typename T>
__device__ void load_own(const Factors &factors, const Front &front, Role role, Row<Wide<T>> &row)
{
    const int32_t height = role.has_block ? front.pivots : front_height(&front);
    const bool is_top = !role.has_block && role.row < front.pivots;
    const int32_t count = is_top || role.row >= height ? 0 : front.pivots;
    const T *own = static_cast<const T *>(factors.panels) + role.row +
                   (role.has_block ? block_start(factors.form, &front)
                                   : panel_start(factors.form, &front, role.side));
#pragma unroll
    for (int j = 0; j < FRONT_PIVOTS; j++) {
        row[j] = j < count ? __ldcg(own + int64_t{j} * height) : T(is_top && role.row == j);
    }
}

// Adds a square of the children's updates to the warp's rows. Lanes run down the children's
// columns, so on the upper side they stand for the pivots.
template <typename T>
__device__ void add_children(const Factors &factors, const Front &front, Role role,
                             const Shared<Wide<T>> &shared, Row<Wide<T>> &row)
{
    const int own = role.member - lane_id();
    for (int k = 0; k < front.child_count; k++) {
        const int32_t i = shared.places[k][(role.side == 0 ? own : 0) + lane_id()];
        const int32_t *columns = &shared.places[k][role.side == 0 ? 0 : own];
        const unsigned present =
            __any_sync(all_lanes, i >= 0) ? __ballot_sync(all_lanes, columns[lane_id()] >= 0) : 0;
        const T *update = static_cast<const T *>(factors.updates) + shared.children[k].updates + i;
        const int32_t stride = shared.children[k].stride;
        // As unsigned, -1 is past every column.
        const uint32_t end = factors.form == FACTOR_LU && i >= 0 ? INT32_MAX : i + 1;
#pragma unroll
        for (int first = 0; first < FRONT_PIVOTS; first += load_group<T>) {
            if (((present >> first) & bits_below(load_group<T>)) == 0) {
                continue;
            }
            T values[load_group<T>];
#pragma unroll
            for (int c = 0; c < load_group<T>; c++) {
                const int32_t j = columns[first + c];
                values[c] = static_cast<uint32_t>(j) < end
                                ? update[column_start(factors.form, stride, j)]
                                : 0;
            }
#pragma unroll
            for (int c = 0; c < load_group<T>; c++) {
                row[first + c] += values[c];
            }
        }
    }
}

// Two steps of Newton's iteration. A division has a branch for denormal numbers, which takes
// longer.
__device__ double reciprocal(double value)
{
    double inverse = 0;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(inverse) : "d"(value));
    inverse = fma(inverse, fma(-value, inverse, 1.0), inverse);
    return fma(inverse, fma(-value, inverse, 1.0), inverse);
}

// The scaling keeps the squares in range.
__device__ Complex<double> reciprocal(Complex<double> value)
{
    const double scale = reciprocal(fmax(fabs(value.re), fabs(value.im)));
    const Complex<double> scaled = value * scale;
    return conjugate(scaled) * (scale * reciprocal(scaled.re * scaled.re + scaled.im * scaled.im));
}

// Each step drops the row's first entry and moves the others up, so that the pivot's column is
// always row[0] and the loop over pivots needs no unrolling.
template <typename W, bool is_lu>
struct Elimination {
    const Factors &factors;
    Shared<W> &shared;
    Role role;
    int32_t pivots;
    Row<W> &row;
    int32_t j = 0;
    W found = 0; // The pivot of the lane's number, before any replacement.

    __device__ void share_column()
    {
        if (role.has_block) {
            shared.columns[j % 2][role.side][(lane_id() - j) & (WARP - 1)] = row[0];
        }
        __syncthreads();
    }

    __device__ uint64_t largest_key(const Row<W> &column, int first) const
    {
        const bool counts = lane_id() >= first && lane_id() < pivots - j;
        return team_max({0, static_cast<uint32_t>(lane_id()), WARP, true},
                        counts ? partner_key(&factors, column[lane_id()], lane_id()) : 0);
    }

    // Adding a row of F11 adds that of F12, which on the upper side is a column.
    __device__ void add_partner()
    {
        const Row<W> &column = shared.columns[j % 2][0];
        const auto offset = static_cast<int>(largest_key(column, 1) % FRONT_PIVOTS);
        W other = 0;
#pragma unroll
        for (int c = 1; c < FRONT_PIVOTS; c++) {
            other = c == offset ? row[c] : other;
        }
        const bool has_column = role.has_block && role.side == 0;
        if (has_column) {
            shared.partners_column[(lane_id() - j) & (WARP - 1)] = other;
        }
        const W pivot = column[0];
        const W coupling = column[offset];
        __syncthreads();
        const Partner partner = {coupling, shared.partners_column[offset],
                                 is_lu ? 0 : number_of_key(largest_key(shared.partners_column, 0))};
        const W multiple = as<W>(partner_multiple(&factors, pivot, partner));
        const W of_column = conjugate_if(factors.is_hermitian, multiple);
        row[0] += is_lu && role.side == 0 ? 0 : of_column * other;
        if (has_column && lane_id() == j) {
            row[0] +=
                multiple * (is_lu ? coupling : coupling + of_column * as<W>(partner.diagonal));
        }
        share_column();
    }

    __device__ W pivots_inverse() const
    {
        return reciprocal(
            as<W>(usable_pivot(&factors, shared.columns[j % 2][0][0], shared.sizes[j])));
    }

    // It gives the row's entry in the panel.
    __device__ W step()
    {
        share_column();
        const Row<W> &column = shared.columns[j % 2][0];
        const Row<W> &pivots_row = shared.columns[j % 2][is_lu ? 1 - role.side : 0];
        const bool is_outweighed =
            lane_id() < pivots - j && outweighs(&factors, column[lane_id()], column[0]);
        W inverse = pivots_inverse();
        if (__any_sync(all_lanes, is_outweighed)) {
            add_partner();
            inverse = pivots_inverse();
        }
        found = lane_id() == j ? row[0] : found;
        const W multiplier = row[0] * inverse;
#pragma unroll
        for (int first = 0; first < FRONT_PIVOTS; first += group) {
            if (first >= pivots - j) {
                break;
            }
#pragma unroll
            for (int c = max(first, 1); c < first + group; c++) {
                row[c - 1] =
                    fma(-multiplier, conjugate_if(factors.is_hermitian, pivots_row[c]), row[c]);
            }
        }
        j++;
        return multiplier;
    }
};

__device__ void record_pivots(const Factors &factors, const Front &front, Number found, double size)
{
    const bool exists = lane_id() < front.pivots;
    const double used = real_part(usable_pivot(&factors, found, size));
    if (exists) {
        record_pivot(&factors, front.first + lane_id(), found, size);
    }
    const unsigned negative = __ballot_sync(all_lanes, exists && used < 0);
    if (lane_id() == 0 && negative != 0) {
        add_to_word(&factors.log->negative, __popc(negative));
    }
}

template <typename T, bool is_lu>
__global__ void __launch_bounds__((1 + is_lu) * side_threads,
                                  resident_threads<T> / (1 + is_lu) / side_threads)
    panel_kernel(Factors factors, const FrontTask *tasks)
{
    using W = Wide<T>;
    __shared__ Shared<W> shared;
    __shared__ Square squares[is_lu ? side_warps : 1];
    factors.stored = Scalar<T>::tag;
    // The compiler then knows whether it is LU.
    const FactorForm symmetric = factors.form == FACTOR_LDL ? FACTOR_LDL : FACTOR_CHOLESKY;
    factors.form = is_lu ? FACTOR_LU : symmetric;
    factors.is_hermitian = found_hermitian(&factors, factors.log);
    const FrontTask task = tasks[blockIdx.x];
    const Front front = factors.fronts[task.front];
    const int32_t height = front_height(&front);
    const int warp = uniform(warp_in_block());
    const int member = thread_in_block() % side_threads;
    const bool has_block = warp % side_warps == 0;
    const Role role = {is_lu ? warp / side_warps : 0, member, has_block,
                       has_block ? member : task.row + member - WARP};
    if (role.row - lane_id() >= height) {
        return;
    }
    Square &square = squares[is_lu ? warp % side_warps : 0];
    Row<W> row;
    load_own<T>(factors, front, role, row);
    stage_children(factors, front, role, shared);
    if (role.side == 1 && !has_block) {
        transpose(row, square, false, false);
    }
    __syncthreads();

    await_earlier_kernels();
    if (front.pivots == 0) {
        return;
    }
    add_children<T>(factors, front, role, shared, row);
    if (is_lu ? role.side == 1 : has_block) {
        transpose(row, square, !is_lu, factors.is_hermitian);
    }
    Elimination<W, is_lu> elimination = {factors, shared, role, front.pivots, row};
    T *entry =
        static_cast<T *>(factors.panels) + panel_start(factors.form, &front, role.side) + role.row;
    for (; elimination.j < front.pivots; entry += height) {
        const W value = elimination.step();
        if (!has_block && role.row < height) {
            *entry = static_cast<T>(value);
        }
    }
    if (warp == 0 && task.row == 0) {
        record_pivots(factors, front, elimination.found,
                      shared.sizes[min(member, front.pivots - 1)]);
    }
}

} // namespace

cudaError_t launch_front_scatter(cudaStream_t stream, const Factors *factors, Sparse a)
{
    const Factors copy = *factors;
    if (symmetry_is_open(factors)) {
        FrontLog *log = factors->log;
        TRY_LAUNCH(for_each_entry(stream, a.csr, [=] __device__(int32_t row, int32_t entry) {
            note_symmetry(log, a, row, entry);
        }));
    }
    return for_each_entry(stream, a.csr, [=] __device__(int32_t row, int32_t entry) {
        scatter_entry(&copy, a, row, entry);
    });
}

cudaError_t launch_front_panels(cudaStream_t stream, const Factors *factors, TaskList tasks,
                                bool is_first)
{
    return dispatch(factors->stored, [&](auto t) {
        using T = decltype(t);
        const auto kernel =
            factors->form == FACTOR_LU ? panel_kernel<T, true> : panel_kernel<T, false>;
        const Grid grid = {tasks.count, panel_count(factors->form) * side_threads};
        return is_first ? launch(kernel, grid, stream, *factors, tasks.tasks)
                        : launch_overlapped(kernel, grid, stream, *factors, tasks.tasks);
    });
}
