// How a lane that owns an entry of C gathers its terms by masks.
#ifndef STRATA_KERNELS_PRODUCT_TERMS_CUH
#define STRATA_KERNELS_PRODUCT_TERMS_CUH

#include "kernels/algebra/operands.cuh"

// An entry of A, for one word of places.
template <typename T>
struct alignas(16) RowTerm {
    uint32_t mask;
    uint32_t before; // The entry of B before that of the mask's first bit.
    alignas(sizeof(T)) T factors[1];
};

// From shared memory in whole vectors, which the compiler would not choose for a padded struct.
template <typename Item>
__device__ Item read_whole(const Item *item)
{
    struct Bits {
        uint4 vectors[sizeof(Item) / sizeof(uint4)];
    };
    const Bits bits = *reinterpret_cast<const Bits *>(item);
    Item copy;
    memcpy(&copy, &bits, sizeof copy);
    return copy;
}

// The bit of this place becomes the sign, and the later ones drop out.
__device__ inline int32_t bits_through(uint32_t mask, int place)
{
    return static_cast<int32_t>(mask << (WARP - 1 - place));
}

// The terms that a lane has in flight. More would cost resident warps.
constexpr int row_depth = 4;

// Adds so many from shared memory, in order. `firsts` may hold each one's value of B for its first
// bit.
template <typename T>
__device__ void add_row_terms(const RowTerm<T> *terms, int place, const T *b_values, T &sum,
                              const T *firsts = nullptr)
{
    RowTerm<T> own[row_depth];
    T of_b[row_depth];
#pragma unroll
    for (int j = 0; j < row_depth; j++) {
        own[j] = read_whole(terms + j);
        const int32_t bits = bits_through(own[j].mask, place);
        if (firsts != nullptr && bits == INT32_MIN) {
            of_b[j] = firsts[j];
        }
        if (bits < 0 && (firsts == nullptr || bits != INT32_MIN)) {
            of_b[j] = read_value(b_values, own[j].before + __popc(bits));
        }
    }
#pragma unroll
    for (int j = 0; j < row_depth; j++) {
        if (bits_through(own[j].mask, place) < 0) {
            sum = plus_product(sum, own[j].factors[0], of_b[j]);
        }
    }
}

#endif
