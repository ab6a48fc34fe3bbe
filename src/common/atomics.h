/* Updates of integers that many threads make at once. Their order does not show in the result. */
#ifndef STRATA_COMMON_ATOMICS_H
#define STRATA_COMMON_ATOMICS_H

#include "common/host_device.h"

HOST_DEVICE void raise_word(uint32_t *word, uint32_t least)
{
#ifdef __CUDA_ARCH__
    atomicMax(word, least);
#else
    *word = *word > least ? *word : least;
#endif
}

/* Looking first spares a crowded address most of its atomics. */
HOST_DEVICE void raise_key(uint64_t *key, uint64_t least)
{
#ifdef __CUDA_ARCH__
    if (*key < least) {
        atomicMax((unsigned long long *)key, least);
    }
#else
    *key = *key > least ? *key : least;
#endif
}

HOST_DEVICE void add_to_word(uint32_t *word, uint32_t count)
{
#ifdef __CUDA_ARCH__
    atomicAdd(word, count);
#else
    *word += count;
#endif
}

#endif
