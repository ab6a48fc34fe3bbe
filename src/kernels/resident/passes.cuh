// The passes over a resident system in which the methods are written. Every thread of every block
// that is present makes each call.
#ifndef STRATA_KERNELS_RESIDENT_PASSES_CUH
#define STRATA_KERNELS_RESIDENT_PASSES_CUH

#include "kernels/common/arrivals.cuh"
#include "kernels/resident/board.cuh"

struct Job {
    ResidentPlan plan;
    Resident system;
    Recurrence *state;
    Board *board;
    bool is_bilinear;
};

// What a block's threads share, beside the part.
struct Common {
    WarpSums warp_sums;
    Recurrence state; // Only `stopped` and the method's scalars are kept up.
    Roll roll;
    int32_t first_rows[MOST_RESIDENT_PARTS + 1];
};

// With several parts, the first vector is in device memory already.
template <typename Method, typename T>
__device__ void store_part(const Job &job, const Part<T, Method::vectors> &part)
{
    for_block_share(part.rows, [&](int i) {
#pragma unroll
        for (int v = 0; v <= Method::x; v++) {
            if (v > 0 || job.plan.parts == 1) {
                static_cast<T *>(job.system.vectors[v])[part.first_row + i] = part.vector(v)[i];
            }
        }
    });
}

// On a free GPU this runs once, so it is kept out of the passes' code.
template <typename Method, typename Held>
__device__ __noinline__ Held swap_part(const Job &job, Held part, int index, Span bounds)
{
    __syncthreads();
    store_part<Method>(job, part);
    __syncthreads();
    part.index = index;
    load_part(job.system, bounds, part);
    __syncthreads();
    return part;
}

template <typename T, typename Method>
struct Passes {
    const Job &job;
    Common &common;
    Roll roll;
    Recurrence state; // The first warp's is the one that counts.
    Part<T, Method::vectors> part = {};
    uint32_t exchanges = 0;
    uint32_t arrivals = 0;

    __device__ T &at(int vector, int i) const
    {
        return part.vector(vector)[i];
    }

    __device__ bool is_alone() const
    {
        return job.plan.parts == 1;
    }

    __device__ bool has_stopped() const
    {
        return common.state.stopped != 0;
    }

    // conj(u) v, or u v in a bilinear form.
    __device__ Wide<T> form(Wide<T> u, Wide<T> v) const
    {
        return conjugate_if(!job.is_bilinear, u) * v;
    }

    // Sets element i of the vector that A multiplies to element(i).
    template <typename Element>
    __device__ void publish(Element element)
    {
        on_own_parts([&] {
            for_block_share(part.rows, [&](int i) {
                const T value = element(i);
                at(0, i) = value;
                if (!is_alone()) {
                    static_cast<T *>(job.system.vectors[0])[part.first_row + i] = value;
                }
            });
        });
        __syncthreads();
        if (!is_alone()) {
            arrivals += roll.present;
            if (threadIdx.x == 0) {
                arrive(job.board->arrivals);
                await_arrivals(job.board->arrivals, arrivals);
            }
            __syncthreads();
        }
    }

    // add(i, element i of the product, sums) for each row, and then the step on those sums.
    template <Step step, typename Add>
    __device__ void multiply(Add add)
    {
        reduce<step>([&](Sums<T> &sums) {
            const auto take = [&](int i, T product) { add(i, product, sums); };
            if (is_alone()) {
                multiply_part(job.system.a, part, part.vector(0), take);
            } else {
                multiply_part(job.system.a, part, static_cast<T *>(job.system.vectors[0]), take);
            }
        });
    }

    // Likewise, with add(i, sums).
    template <Step step, typename Add>
    __device__ void update(Add add)
    {
        reduce<step>(
            [&](Sums<T> &sums) { for_block_share(part.rows, [&](int i) { add(i, sums); }); });
    }

    __device__ void hold_part(int index)
    {
        if (index != part.index) {
            // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): a rank is never negative.
            const Span bounds = {common.first_rows[index], common.first_rows[index + 1]};
            part = swap_part<Method>(job, part, index, bounds);
        }
    }

    template <typename Body>
    __device__ void on_own_parts(Body body)
    {
#pragma unroll 1
        for (int index = roll.rank; index < job.plan.parts; index += roll.present) {
            hold_part(index);
            body();
        }
    }

    // Each block adds up all the parts' sums alike, and takes the step for itself.
    template <Step step, typename Pass>
    __device__ void reduce(Pass pass)
    {
        constexpr int count = sum_count<T>(step);
        exchanges++;
        double totals[most_sums] = {};
        on_own_parts([&] {
            Sums<T> own;
            pass(own);
            add_up_block<count>(common.warp_sums, own, totals);
            for (int j = 0; j < count && !is_alone() && threadIdx.x == 0; j++) {
                post(job.board, exchanges, j, part.index, totals[j]);
            }
        });
        if (warp_in_block() == 0) {
            if (!is_alone()) {
                collect<count>(job.board, exchanges, job.plan.parts, totals);
            }
            take_step<step>(totals);
        }
        __syncthreads();
    }

    template <Step step>
    __device__ void take_step(const double *sums)
    {
        recurrence_serial_step(&state, step, Scalar<Wide<T>>::tag, sums);
        tell_block();
    }

    __device__ void tell_block() const
    {
        if (threadIdx.x == 0) {
            Method::copy_scalars(state, common.state);
            common.state.stopped = state.stopped;
        }
    }
};

#endif
