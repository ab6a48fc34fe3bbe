// invert_block of common/blocks/inversion.h, for a real block of a fixed size. Each lane keeps one
// column of the tableau in registers, so the team needs twice as many lanes as the block has rows.
#ifndef STRATA_KERNELS_BLOCKS_SMALL_INVERSION_CUH
#define STRATA_KERNELS_BLOCKS_SMALL_INVERSION_CUH

#include "common/blocks/inversion.h"
#include "kernels/common/warp.cuh"

template <typename T>
__device__ void exchange_if(bool condition, T &a, T &b)
{
    const T old_a = a;
    a = condition ? b : a;
    b = condition ? old_a : b;
}

template <typename T, int size>
__device__ void invert_small_block(Inversion *work, RowTeam team)
{
    const int j = static_cast<int>(team.member);
    T column[size];
#pragma unroll
    for (int i = 0; i < size; i++) {
        column[i] = team.is_busy && j < size
                        ? static_cast<const T *>(work->block.values)[dense_index(work->block, i, j)]
                        : T(j % size == i);
    }
#pragma unroll
    for (int k = 0; k < size; k++) {
        T pivot_column[size];
#pragma unroll
        for (int i = 0; i < size; i++) {
            pivot_column[i] = __shfl_sync(all_lanes, column[i], k, static_cast<int>(team.size));
        }
#pragma unroll
        for (int i = k + 1; i < size; i++) {
            const bool is_larger =
                !work->rule.must_be_positive && fabs(pivot_column[i]) > fabs(pivot_column[k]);
            exchange_if(is_larger, pivot_column[i], pivot_column[k]);
            exchange_if(is_larger, column[i], column[k]);
        }
        const T top =
            column[k] * as<T>(settle_block_pivot(work, team, team.row * size + k, pivot_column[k]));
#pragma unroll
        for (int i = 0; i < size; i++) {
            column[i] = i == k ? top : column[i] - pivot_column[i] * top;
        }
    }
    if (team.is_busy && j >= size && j < 2 * size) {
#pragma unroll
        for (int i = 0; i < size; i++) {
            static_cast<T *>(work->tableau)[2 * size * i + j] = column[i];
        }
    }
    teams_meet();
}

#endif
