// Forward substitution within a warp, for a slice whose rows depend on each other.
#ifndef STRATA_KERNELS_SWEEP_CHAIN_CUH
#define STRATA_KERNELS_SWEEP_CHAIN_CUH

#include "kernels/sweep/record.cuh"
#include "kernels/sweep/slice.cuh"

// Substitution among the rows of one slice, by shuffles. A head lane holds its row's coefficients
// for the others, its links, in registers. An absent link is not 0, which would spread another
// row's NaN, but the reserved NaN `pending`, which no coefficient can be.
template <typename T>
struct Chain {
    static constexpr int cells = CHAIN_ROWS * (CHAIN_ROWS - 1) / 2;
    static_assert(CHAIN_ROWS % 2 == 0);

    T links[CHAIN_ROWS];
    T pair_links[CHAIN_ROWS / 2]; // Of row 2k + 1 for row 2k, in every lane.
    int heads[CHAIN_ROWS];
    int rows;

    __device__ static int first_cell(int row)
    {
        return row * (row - 1) / 2;
    }

    // The calling warp's table in shared memory.
    template <int warps>
    __device__ static T *new_table()
    {
        __shared__ T tables[warps][cells];
        for (int k = lane_id(); k < cells; k += WARP) {
            tables[warp_in_block()][k] = pending<T>();
        }
        __syncwarp();
        return tables[warp_in_block()];
    }

    // Takes each row's links out of its lanes' entries through `table`, which is all pending before
    // and after.
    template <int width, int record_size>
    __device__ Chain(Slice slice, Record<T, width, record_size> &entries, T *table)
        : rows(rows_in(slice))
    {
        const int row = has_row(slice) ? row_of_lane(slice, lane_id()) : 0;
        T *own_cells = table + first_cell(row);
        const auto set_links = [&](bool present) {
#pragma unroll
            for (int d = 0; d < record_size; d++) {
                const int32_t column = entries.sources.at[d] - slice.first_position;
                if (column >= 0 && has_row(slice)) {
                    own_cells[column] =
                        present ? publishable(entries.coefficients.at[d]) : pending<T>();
                    entries.coefficients.at[d] = 0;
                }
            }
            __syncwarp();
        };
        set_links(true);
        unsigned later_heads = row_starts(slice);
#pragma unroll
        for (int column = 0; column < CHAIN_ROWS; column++) {
            links[column] = column < row ? own_cells[column] : pending<T>();
            heads[column] = computed_now(lowest_lane(later_heads));
            later_heads &= later_heads - 1;
            if (column % 2 == 1) {
                pair_links[column / 2] = table[first_cell(column) + column - 1];
            }
        }
        __syncwarp();
        set_links(false);
    }

    // A shuffle takes three times as long as a multiply-add, so one round fetches two rows, and
    // every lane finishes the second for itself.
    template <int width>
    __device__ void substitute(Row<T, width> &x) const
    {
#pragma unroll
        for (int column = 0; column < CHAIN_ROWS; column += 2) {
            if (column >= rows - 1) {
                break;
            }
            const Row<T, width> first = x.from_lane(heads[column]);
            Row<T, width> second = x.from_lane(heads[column + 1]);
            subtract_link(second, pair_links[column / 2], first);
            subtract_link(x, links[column], first);
            subtract_link(x, links[column + 1], second);
        }
    }

    template <int width>
    __device__ static void subtract_link(Row<T, width> &x, T link, const Row<T, width> &known)
    {
        if (!is_pending(link)) {
            x.subtract(link, known);
        }
    }
};

// For a slice whose rows are of one level.
struct NoChain {
    template <typename... Ignored>
    __device__ explicit NoChain(const Ignored &.../*unused*/)
    {
    }

    template <typename Values>
    __device__ void substitute(Values & /*x*/) const
    {
    }
};

#endif
