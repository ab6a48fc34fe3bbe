/* The rule that colours a row, from the colours of its neighbours among the earlier rows. */
#ifndef STRATA_CORE_COLOUR_H
#define STRATA_CORE_COLOUR_H

#include "core/portable.h"

enum { REUSED_COLOURS = 64 };

/* It starts as zeros. */
typedef struct {
    uint64_t taken; /* A bit for each of the reused colours. */
    int32_t past;   /* One more than the highest. */
} Neighbours;

/* A negative colour changes nothing. */
HOST_DEVICE void add_neighbour(Neighbours *neighbours, int32_t colour)
{
    neighbours->taken |= (uint32_t)colour < REUSED_COLOURS ? UINT64_C(1) << colour : 0;
    neighbours->past = colour < neighbours->past ? neighbours->past : colour + 1;
}

/* The lowest that is free. Past the reused colours it takes a new one, so one look is enough. */
HOST_DEVICE int32_t free_colour(Neighbours neighbours)
{
    if (neighbours.taken == UINT64_MAX) {
        return neighbours.past;
    }
#ifdef __CUDA_ARCH__
    return __ffsll((long long)~neighbours.taken) - 1;
#else
    return __builtin_ctzll(~neighbours.taken);
#endif
}

#endif
