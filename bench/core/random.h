/* Random numbers that depend on a key alone, by the mixing function of Steele, Lea and Flood's
 * SplitMix64. */
#ifndef BENCH_CORE_RANDOM_H
#define BENCH_CORE_RANDOM_H

#include <stdint.h>

/* Uniform in [0, 1). */
static inline double random_fraction(int32_t stream, int32_t index)
{
    uint64_t bits = (((uint64_t)stream << 32 | (uint32_t)index) + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static inline int32_t random_below(int32_t stream, int32_t index, int32_t limit)
{
    return (int32_t)(random_fraction(stream, index) * limit);
}

#endif
