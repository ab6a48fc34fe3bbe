// Sharing out rows among the teams of common/row_team.h.
#ifndef STRATA_KERNELS_COMMON_ROW_TEAMS_CUH
#define STRATA_KERNELS_COMMON_ROW_TEAMS_CUH

#include "common/row_team.h"
#include "kernels/common/warp.cuh"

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

inline Grid team_grid(Csr csr, int bits)
{
    return {divide_up(int64_t{csr.rows} << bits, block_threads)};
}

// The team of the thread at `place`, which is idle past the last row.
__device__ inline RowTeam team_at(int64_t place, int bits, int32_t rows)
{
    const uint32_t size = 1U << bits;
    const bool exists = place >> bits < rows;
    return {exists ? static_cast<int32_t>(place >> bits) : rows - 1, lane_id() & (size - 1), size,
            exists};
}

// work(team) for the rows of a warp's teams: the short ones at once, and then each long one.
template <typename Work>
__device__ void work_in_teams(Csr csr, RowTeam own, Work work)
{
    const bool is_long = static_cast<uint32_t>(csr.offsets[own.row + 1] - csr.offsets[own.row]) >
                         most_entries_per_member * own.size;
    unsigned waiting = __ballot_sync(all_lanes, is_long && leads_team(own));
    for (RowTeam team = busy_if(own, !is_long);; waiting &= waiting - 1) {
        work(team);
        if (waiting == 0) {
            return;
        }
        team = {__shfl_sync(all_lanes, own.row, lowest_lane(waiting)),
                static_cast<uint32_t>(lane_id()), WARP, true};
    }
}

#endif
