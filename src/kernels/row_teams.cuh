// Sharing out rows among the teams of core/row_team.h.
#ifndef STRATA_KERNELS_ROW_TEAMS_CUH
#define STRATA_KERNELS_ROW_TEAMS_CUH

#include "core/row_team.h"
#include "kernels/warp.cuh"

// Makes a run-time tag a constant, so that code for both types compiles to one type's.
template <typename T>
constexpr strata_type type_tag = sizeof(T) == sizeof(double) ? STRATA_F64 : STRATA_F32;

// A row that would give each member more entries than this goes to the whole warp.
constexpr int most_entries_per_member = 32;

// The log of a team's size: enough for a member to have a few entries of an average row, and more
// while some of the `threads` that can run at once would otherwise be idle.
inline int team_bits_for(Csr csr, int64_t threads)
{
    constexpr int64_t entries_per_member = 8;
    int bits = 0;
    for (int64_t busy = csr.rows; bits < warp_bits && busy < csr.nnz; busy *= 2, bits++) {
        if (busy * entries_per_member >= csr.nnz && 2 * busy > threads) {
            break;
        }
    }
    return bits;
}

__device__ inline RowTeam team_for(int32_t row, int bits)
{
    const uint32_t size = 1U << bits;
    const uint32_t member = lane_id() & (size - 1);
    return {row, member, size, all_lanes >> (WARP - size) << (lane_id() - member)};
}

// work(team) for the rows of a warp, in which a thread's own is `place` >> bits.
template <typename Work>
__device__ void work_in_teams(Csr csr, int64_t place, int bits, Work work)
{
    const bool exists = place >> bits < csr.rows;
    const RowTeam own = team_for(static_cast<int32_t>(place >> bits), bits);
    const bool is_long =
        exists && csr.offsets[own.row + 1] - csr.offsets[own.row] > most_entries_per_member << bits;
    unsigned waiting = __ballot_sync(all_lanes, is_long && own.member == 0);
    if (exists && !is_long) {
        work(own);
    }
    for (; waiting != 0; waiting &= waiting - 1) {
        work(team_for(__shfl_sync(all_lanes, own.row, lowest_lane(waiting)), warp_bits));
    }
}

#endif
