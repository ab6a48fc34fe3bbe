// How the blocks of one launch meet, through a board in device memory that starts as zeros.
//
// A block waits only for blocks that answered the roll call, and so are running. A cooperative
// launch would instead wait for room for them all, which other work might never give up.
#ifndef STRATA_KERNELS_RESIDENT_BOARD_CUH
#define STRATA_KERNELS_RESIDENT_BOARD_CUH

#include "kernels/common/access.cuh"
#include "kernels/resident/sums.cuh"

// Each half of a double has the number of its exchange beside it, in a word that is written whole.
// So a reader knows it for new without a fence.
struct alignas(16) Posting {
    uint64_t halves[2];
};

struct Board {
    // The low half counts the blocks that have come. The high half is 0 until the roll is closed
    // short, and then the count at that time.
    alignas(line_bytes) uint32_t roll;
    alignas(line_bytes) uint32_t arrivals; // At all the barriers of the grid so far.
    // Exchanges use them in turn: a block can be one exchange ahead of another, but not two.
    alignas(line_bytes) Posting postings[2][most_sums][MOST_RESIDENT_PARTS];
};

struct Roll {
    int rank; // A block that came too late has none below `present`.
    int present;
};

// About 100 microseconds. On a free GPU all blocks start within a few.
constexpr int roll_call_polls = 256;

// For one thread of each block.
__device__ inline Roll answer_roll_call(Board *board)
{
    constexpr int half_bits = 16;
    uint32_t seen = atomicAdd(&board->roll, 1) + 1;
    const int rank = static_cast<int>(seen & bits_below(half_bits)) - 1;
    for (int poll = 0; seen < gridDim.x; poll++) {
        seen = poll < roll_call_polls ? *static_cast<volatile uint32_t *>(&board->roll)
                                      : atomicCAS(&board->roll, seen, seen << half_bits | seen);
    }
    return {rank, static_cast<int>(seen == gridDim.x ? seen : seen >> half_bits)};
}

// Exchanges count from 1.
__device__ inline void post(Board *board, uint32_t exchange, int sum, int part, double value)
{
    const uint64_t tag = uint64_t{exchange} << 32;
    asm volatile("st.relaxed.gpu.global.v2.u64 [%0], {%1, %2};" ::"l"(
                     &board->postings[exchange % 2][sum][part]),
                 "l"(tag | static_cast<uint32_t>(__double2loint(value))),
                 "l"(tag | static_cast<uint32_t>(__double2hiint(value)))
                 : "memory");
}

__device__ inline Posting read_posting(const Posting *posting)
{
    Posting read;
    asm volatile("ld.relaxed.gpu.global.v2.u64 {%0, %1}, [%2];"
                 : "=l"(read.halves[0]), "=l"(read.halves[1])
                 : "l"(posting)
                 : "memory");
    return read;
}

// For one warp of each block. It waits for every part's postings, and adds them in a fixed order.
template <int count>
__device__ void collect(const Board *board, uint32_t exchange, int parts, double *sums)
{
    constexpr int per_lane = MOST_RESIDENT_PARTS / WARP;
    const uint64_t tag = uint64_t{exchange} << 32;
    bool are_new = false;
    do {
        Posting read[count][per_lane];
#pragma unroll
        for (int k = 0; k < count * per_lane; k++) {
            const int part = k % per_lane * WARP + lane_id();
            read[k / per_lane][k % per_lane] =
                part < parts ? read_posting(&board->postings[exchange % 2][k / per_lane][part])
                             : Posting{{tag, tag}};
        }
        are_new = true;
#pragma unroll
        for (int j = 0; j < count; j++) {
            sums[j] = 0;
            for (const Posting &each : read[j]) {
                are_new &= each.halves[0] >> 32 == exchange && each.halves[1] >> 32 == exchange;
                sums[j] += __hiloint2double(static_cast<int>(each.halves[1]),
                                            static_cast<int>(each.halves[0]));
            }
        }
    } while (!__all_sync(all_lanes, are_new));
    for (int j = 0; j < count; j++) {
        sums[j] = quick_warp_sum(sums[j]);
    }
}

#endif
