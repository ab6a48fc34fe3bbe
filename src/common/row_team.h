/* The threads that share a row, so that work on a row is written once for both back ends. A team is
 * an aligned power of two of a warp's lanes, or the CPU's one thread. Its members take the row's
 * entries in turn, and then combine their findings. Every lane of the warp must make the calls that
 * combine, so a team with no work idles along. */
#ifndef STRATA_COMMON_ROW_TEAM_H
#define STRATA_COMMON_ROW_TEAM_H

#include "common/views.h"

#include <string.h>

typedef struct {
    int32_t row;
    uint32_t member;
    uint32_t size;
    bool is_busy;
} RowTeam;

HOST_DEVICE RowTeam team_of_one(int32_t row)
{
    const RowTeam team = {row, 0, 1, true};
    return team;
}

HOST_DEVICE RowTeam busy_if(RowTeam team, bool has_work)
{
    team.is_busy = team.is_busy && has_work;
    return team;
}

HOST_DEVICE bool all_teams_idle(RowTeam team)
{
#ifdef __CUDA_ARCH__
    return !__any_sync(UINT32_MAX, team.is_busy);
#else
    return !team.is_busy;
#endif
}

/* Members then see what the others have written. */
HOST_DEVICE void teams_meet(void)
{
#ifdef __CUDA_ARCH__
    __syncwarp();
#endif
}

/* The member that writes the row's results. */
HOST_DEVICE bool leads_team(RowTeam team)
{
    return team.is_busy && team.member == 0;
}

/* A member's entries start at the first, and go up by the team's size while they are below the end.
 * They are unsigned, as the last step may pass 2^31. */
HOST_DEVICE uint32_t team_first(RowTeam team, Csr csr)
{
    return (uint32_t)csr.offsets[team.row] + team.member;
}

HOST_DEVICE uint32_t team_end(RowTeam team, Csr csr)
{
    return team.is_busy ? (uint32_t)csr.offsets[team.row + 1] : 0;
}

/* A loop that waits on memory takes a batch of entries a turn, with no branch between their loads.
 * Past the end, `batch_entry` repeats the batch's first. */
enum { TEAM_BATCH = 4 };

HOST_DEVICE bool batch_has(RowTeam team, uint32_t first, uint32_t k, uint32_t end)
{
    return first + k * team.size < end;
}

HOST_DEVICE uint32_t batch_entry(RowTeam team, uint32_t first, uint32_t k, uint32_t end)
{
    return batch_has(team, first, k, end) ? first + k * team.size : first;
}

/* Every member gets the same bits. */
HOST_DEVICE double team_sum(RowTeam team, double value)
{
#ifdef __CUDA_ARCH__
    for (int distance = (int)team.size / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(UINT32_MAX, value, distance);
    }
#endif
    (void)team;
    return value;
}

HOST_DEVICE Number team_sum_number(RowTeam team, strata_type type, Number value)
{
    return make_number(team_sum(team, real_part(value)),
                       is_complex(type) ? team_sum(team, imaginary_part(value)) : 0);
}

/* The bits of numbers that are not negative have the numbers' order. */
HOST_DEVICE uint64_t key_of_number(double number)
{
    uint64_t key = 0;
    memcpy(&key, &number, sizeof key);
    return key;
}

HOST_DEVICE double number_of_key(uint64_t key)
{
    double number = 0;
    memcpy(&number, &key, sizeof number);
    return number;
}

HOST_DEVICE uint64_t larger_key(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

HOST_DEVICE uint64_t team_max(RowTeam team, uint64_t key)
{
#ifdef __CUDA_ARCH__
    for (int distance = (int)team.size / 2; distance > 0; distance /= 2) {
        key = larger_key(key, __shfl_xor_sync(UINT32_MAX, key, distance));
    }
#endif
    (void)team;
    return key;
}

#endif
