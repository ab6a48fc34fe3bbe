// A row of a product as a union of B's words. Integer atomics build it, so their order cannot
// change it, and counting a row and listing its columns see the same.
#ifndef STRATA_KERNELS_PRODUCT_WORDS_CUH
#define STRATA_KERNELS_PRODUCT_WORDS_CUH

#include "kernels/product/product.h"
#include "kernels/product/team.cuh"

__device__ inline ColumnWord load_word(const WordRows &b, uint32_t entry)
{
    if (b.words != nullptr) {
        const uint2 word = __ldg(reinterpret_cast<const uint2 *>(b.words) + entry);
        return {static_cast<int32_t>(word.x), word.y};
    }
    const auto column = static_cast<uint32_t>(__ldg(b.csr.columns + entry));
    return {static_cast<int32_t>(column / WARP), 1U << (column % WARP)};
}

// add(word, true) for each word that span_of chooses, until go_on() says no. The whole team makes
// each call, and idle members pass false.
template <typename Team, typename SpanOf, typename Add, typename GoOn>
__device__ bool for_each_word(Team &team, Csr a, const WordRows &b, RowShare share, SpanOf span_of,
                              Add add, GoOn go_on)
{
    const auto play = [&](const Dealt(&hand)[deal_depth]) {
        ColumnWord words[deal_depth];
#pragma unroll
        for (int j = 0; j < deal_depth; j++) {
            words[j] = load_word(b, hand[j].entry);
        }
#pragma unroll
        for (int j = 0; j < deal_depth; j++) {
            add(words[j], hand[j].seat >= 0);
        }
        return go_on();
    };
    return deal_products(team, a, share, span_of, [](int, int32_t) {}, play);
}

// Lists a word's columns, and gives the place after them.
__device__ inline int32_t *spell_out(ColumnWord word, int32_t *columns)
{
    for (uint32_t rest = word.mask; rest != 0; rest &= rest - 1) {
        *columns++ = word.index * WARP + lowest_lane(rest);
    }
    return columns;
}

#endif
