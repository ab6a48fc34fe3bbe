/* The threads that share a row, so that work on a row is written once for both back ends. A team is
 * an aligned power of two of a warp's lanes, or the CPU's one thread. Its members take the row's
 * entries in turn, and all of them must make each call that combines their findings. */
#ifndef STRATA_CORE_ROW_TEAM_H
#define STRATA_CORE_ROW_TEAM_H

#include "core/views.h"

typedef struct {
    int32_t row;
    uint32_t member;
    uint32_t size;
    uint32_t lanes; /* Its bits in the warp. */
} RowTeam;

HOST_DEVICE RowTeam team_of_one(int32_t row)
{
    const RowTeam team = {row, 0, 1, 0};
    return team;
}

/* A member's entries start at the first, and go up by the team's size while they are below the end.
 * They are unsigned, as the last step may pass 2^31. */
HOST_DEVICE uint32_t team_first(RowTeam team, Csr csr)
{
    return (uint32_t)csr.offsets[team.row] + team.member;
}

HOST_DEVICE uint32_t team_end(RowTeam team, Csr csr)
{
    return (uint32_t)csr.offsets[team.row + 1];
}

/* Every member gets the same bits. */
HOST_DEVICE double team_sum(RowTeam team, double value)
{
#ifdef __CUDA_ARCH__
    for (int distance = (int)team.size / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(team.lanes, value, distance);
    }
#endif
    (void)team;
    return value;
}

HOST_DEVICE uint64_t larger_key(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

HOST_DEVICE uint64_t team_max(RowTeam team, uint64_t key)
{
#ifdef __CUDA_ARCH__
    for (int distance = (int)team.size / 2; distance > 0; distance /= 2) {
        key = larger_key(key, __shfl_xor_sync(team.lanes, key, distance));
    }
#endif
    (void)team;
    return key;
}

#endif
