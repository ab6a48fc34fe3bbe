// The steps of a cycle. A large one is a kernel, and a run of small ones shares a single block.
#include "kernels/multigrid.h"

#include "core/multigrid_rows.h"
#include "kernels/row_sums.cuh"
#include "kernels/row_teams.cuh"

namespace
{

template <typename T>
struct StepSink : RowSink {
    CycleStep step;

    __device__ void expect(int32_t row) const
    {
#pragma unroll
        for (const Multiple &addend : step.addends) {
            if (addend.vector != nullptr) {
                prefetch(static_cast<const T *>(addend.vector) + row);
            }
        }
    }

    __device__ void store(int32_t row, T sum) const
    {
        finish_step(&step, type_tag<T>, row, sum);
    }
};

template <typename Value, typename T>
cudaError_t large_step(cudaStream_t stream, const CycleStep &step)
{
    const RowSums<Value, T> product = {step.matrix.csr,
                                       static_cast<const Value *>(step.matrix.values),
                                       static_cast<const T *>(step.input.vector)};
    return sum_rows_into(stream, *step.plan, product, StepSink<T>{{}, step});
}

constexpr int small_threads = 1024;

struct SmallSteps {
    int32_t count;
    uint8_t team_bits[SMALL_STEPS_PER_LAUNCH];
    CycleStep steps[SMALL_STEPS_PER_LAUNCH];
};

template <typename T>
__global__ void __launch_bounds__(small_threads) small_steps_kernel(SmallSteps run)
{
    for (int k = 0; k < run.count; k++) {
        CycleStep step = run.steps[k];
        step.type = type_tag<T>;
        const int bits = run.team_bits[k];
        for (int first = 0; first < step.matrix.csr.rows << bits; first += small_threads) {
            work_in_teams(step.matrix.csr, first + thread_in_block(), bits,
                          [&](RowTeam team) { step_row(&step, team); });
        }
        __syncthreads();
    }
}

template <typename T>
cudaError_t small_steps(cudaStream_t stream, const CycleStep *steps, int32_t count)
{
    SmallSteps run = {count, {}, {}};
    for (int k = 0; k < count; k++) {
        run.steps[k] = steps[k];
        run.team_bits[k] = static_cast<uint8_t>(team_bits_for(steps[k].matrix.csr, small_threads));
    }
    return launch(small_steps_kernel<T>, {1, small_threads}, stream, run);
}

} // namespace

cudaError_t launch_weigh_right_side(cudaStream_t stream, RightSide side)
{
    return for_each(stream, side.rows,
                    [=] __device__(int32_t row) { weigh_right_side_row(side, row); });
}

cudaError_t launch_step(cudaStream_t stream, const CycleStep *step)
{
    if (step->type == STRATA_F32) {
        return large_step<float, float>(stream, *step);
    }
    return step->matrix.type == STRATA_F32 ? large_step<float, double>(stream, *step)
                                           : large_step<double, double>(stream, *step);
}

cudaError_t launch_small_steps(cudaStream_t stream, const CycleStep *steps, int32_t count)
{
    return BY_TYPE(steps->type, small_steps, stream, steps, count);
}
