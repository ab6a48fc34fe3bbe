// Giving each row a label, such as its level, that depends on those of the rows that it needs.
//
// A thread owns a row, and blocks take consecutive rows by ticket. A row waits only for earlier
// ones, and each round publishes the rows that it can, so the earliest one always finishes.
#ifndef STRATA_KERNELS_LABELS_CUH
#define STRATA_KERNELS_LABELS_CUH

#include "kernels/dependencies.cuh"
#include "kernels/handoff.cuh"
#include "kernels/levels.h"

// Large, so that most hand-offs between nearby rows stay in shared memory.
constexpr int label_threads = 1024;

constexpr int looks_per_round = 4;

// With this many dependencies left, a row borrows the whole warp.
constexpr int warp_looks = looks_per_round * WARP;

// The labels found so far, by turn; negative until then.
struct KnownLabels {
    Triangle triangle;
    volatile int32_t *by_row;
    volatile int32_t *in_block;
    int32_t first_turn;

    __device__ const volatile int32_t *slot(const Dependencies &dependencies, int32_t k) const
    {
        const int32_t turn = dependencies.turn(triangle, k);
        return turn >= first_turn ? in_block + (turn - first_turn)
                                  : by_row + substitution_order(triangle, turn);
    }

    __device__ void set(int32_t turn, int32_t label) const
    {
        in_block[turn - first_turn] = label;
        by_row[substitution_order(triangle, turn)] = label;
    }
};

// A row's way through its dependencies. A Tally sums up their labels: `add` takes another Tally,
// or a label that may be negative or repeated, and `of_warp` merges those of all lanes.
template <typename Tally>
struct Progress {
    Dependencies dependencies;
    int32_t seen = 0;
    Tally tally = {};

    __device__ int32_t left() const
    {
        return dependencies.count - seen;
    }

    __device__ void advance(const KnownLabels &known)
    {
        for (unsigned long_rows = __ballot_sync(all_lanes, left() >= warp_looks); long_rows != 0;
             long_rows &= long_rows - 1) {
            advance_with_warp(known, lowest_lane(long_rows));
        }
        int32_t labels[looks_per_round];
#pragma unroll
        for (int k = 0; k < looks_per_round; k++) {
            labels[k] = k < left() ? *known.slot(dependencies, seen + k) : -1;
        }
        bool unbroken = true;
#pragma unroll
        for (const int32_t found : labels) {
            unbroken = unbroken && found >= 0;
            seen += unbroken;
            tally.add(found);
        }
    }

    // Until some lane can advance. The loop is short, as waiting warps share issue slots with the
    // one that has work.
    __device__ void wait_for_any(const KnownLabels &known)
    {
        const volatile int32_t *next = left() > 0 ? known.slot(dependencies, seen) : nullptr;
        int32_t found = -1;
        while (!__any_sync(all_lanes, found >= 0)) {
            found = next != nullptr ? *next : -1;
        }
        seen += found >= 0;
        tally.add(found);
    }

    __device__ void advance_with_warp(const KnownLabels &known, int owner)
    {
        const Dependencies rest = {__shfl_sync(all_lanes, dependencies.entry(seen), owner),
                                   __shfl_sync(all_lanes, dependencies.step, owner), warp_looks};
        int32_t lowest = 0;
        Tally part = {};
#pragma unroll
        for (int k = 0; k < looks_per_round; k++) {
            const int32_t found = *known.slot(rest, k * WARP + lane_id());
            lowest = min(lowest, found);
            part.add(found);
        }
        part = part.of_warp();
        if (__all_sync(all_lanes, lowest == 0) && lane_id() == owner) {
            seen += warp_looks;
            tally.add(part);
        }
    }
};

// Rows that each depend on the one before make a run, as along a grid line.
struct Run {
    int first_lane;
    unsigned distances; // A bit for each row of the run that this one needs, by how far back it is.
};

// Within a warp, the Tally's `along` settles a whole run at once, where polling would take a round
// for each row.
template <typename Tally>
__global__ void __launch_bounds__(label_threads)
    find_labels(Triangle triangle, int32_t *labels, LevelSearch *search)
{
    __shared__ int32_t block_labels[label_threads];
    block_labels[threadIdx.x] = -1;
    const KnownLabels known = {triangle, labels, block_labels,
                               take_ticket(&search->tickets) * label_threads};
    const int32_t turn = known.first_turn + thread_in_block();
    const bool exists = turn < triangle.csr.rows;

    Progress<Tally> row;
    if (exists) {
        row.dependencies = Dependencies::of(triangle, substitution_order(triangle, turn));
    }
    const auto nearest = [&] {
        return row.left() > 0 ? turn - row.dependencies.turn(triangle, row.left() - 1) : WARP;
    };
    const unsigned starts = __ballot_sync(all_lanes, lane_id() == 0 || nearest() > 1);
    Run run = {highest_lane(starts & lanes_through(lane_id())), 0};
    const unsigned run_so_far = lanes_through(lane_id()) & (all_lanes << run.first_lane);
    for (; nearest() <= lane_id() - run.first_lane; row.dependencies.count--) {
        run.distances |= 1U << nearest();
    }

    for (unsigned published = 0; published != all_lanes;) {
        row.advance(known);
        const unsigned ready = __ballot_sync(all_lanes, row.left() == 0);
        const unsigned settled = __ballot_sync(all_lanes, (run_so_far & ~ready) == 0);
        if (settled != published) {
            const int32_t label = row.tally.along(run, has_lane(settled, lane_id()));
            if (exists && has_lane(settled & ~published, lane_id())) {
                known.set(turn, label);
            }
            published = settled;
        }
        if (ready != all_lanes) {
            row.wait_for_any(known);
        }
    }

    const int32_t highest = warp_max(known.in_block[threadIdx.x]);
    if (lane_id() == 0) {
        atomicMax(&search->highest_level, highest);
    }
}

template <typename Tally>
cudaError_t label_rows(cudaStream_t stream, Triangle triangle, int32_t *labels, LevelSearch *search)
{
    const int32_t rows = triangle.csr.rows;
    TRY_LAUNCH(cudaMemsetAsync(labels, pending_byte, index_bytes(STRATA_I32, rows), stream));
    return launch(find_labels<Tally>, {divide_up(rows, label_threads), label_threads}, stream,
                  triangle, labels, search);
}

#endif
