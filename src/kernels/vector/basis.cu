// A vector against a basis. A thread holds one element of every basis vector in registers, so that
// adding their combination and taking the next products cost one pass together.
#include "kernels/common/overlap.cuh"
#include "kernels/vector/reduction.cuh"
#include "kernels/vector/stream.cuh"

namespace
{

// Narrow passes take several elements at a time, and wide ones need a processor's registers for
// fewer blocks.
template <int most>
constexpr int batch = most <= 2 ? 4 : 1;
template <int most>
constexpr int blocks_per_processor = most <= 8 ? 4 : MAX_SUMS_AT_ONCE / most;

template <typename T, int most>
struct Column {
    T w;
    T basis[most];
};

// `pass` has at most `most` vectors, and its sums are the space's from `first_sum` on.
template <typename T, int most>
__global__ void __launch_bounds__(block_threads, blocks_per_processor<most>)
    basis_kernel(Space space, BasisPass pass, int32_t first_sum, bool backwards)
{
    __shared__ double weights[most];
    await_earlier_kernels();
    const bool adds = pass.weights != nullptr;
    if (thread_in_block() < most) {
        weights[threadIdx.x] =
            adds && thread_in_block() < pass.count ? pass.weights[threadIdx.x] : 0;
    }
    if (space_is_stopped(&space)) {
        return;
    }
    __syncthreads();

    auto *w = static_cast<T *>(pass.w);
    const auto load = [&](uint32_t i) {
        Column<T, most> in;
        in.w = w[i];
#pragma unroll
        for (int j = 0; j < most; j++) {
            in.basis[j] =
                j < pass.count ? static_cast<const T *>(pass.basis)[j * space.stride + i] : 0;
        }
        return in;
    };
    double sums[most] = {};
    stream_elements<batch<most>>(space.length, backwards, load, [&](uint32_t i, const auto &in) {
        double own = in.w;
        if (adds) {
#pragma unroll
            for (int j = 0; j < most; j++) {
                // Volatile, or the weights would all be moved to registers.
                own += const_cast<volatile double &>(weights[j]) * in.basis[j];
            }
            own = w[i] = static_cast<T>(own);
        }
#pragma unroll
        for (int j = 0; j < most; j++) {
            sums[j] += own * (j == 0 && pass.with_itself ? own : in.basis[j]);
        }
    });
    if (pass.step != STEP_NONE) {
        conclude(space, sums, {first_sum, basis_pass_sums(&pass), pass.step});
    }
}

// Takes the narrowest kernel that fits.
template <typename T, int most = 2>
cudaError_t narrow_pass(cudaStream_t stream, int processors, const Space &space, BasisPass pass,
                        int32_t first_sum)
{
    if constexpr (most < MAX_SUMS_AT_ONCE) {
        if (pass.count > most) {
            return narrow_pass<T, std::max(2 * most, 8)>(stream, processors, space, pass,
                                                         first_sum);
        }
    }
    // Of Gram-Schmidt's three passes, the first follows a product and the last follows the second.
    const bool backwards = pass.weights == nullptr || pass.with_itself;
    const Grid grid =
        streaming_grid(space.length, batch<most>, processors * blocks_per_processor<most>);
    return launch_overlapped(basis_kernel<T, most>, grid, stream, space, pass, first_sum,
                             backwards);
}

// A pass that either adds or takes products with the basis, a group of vectors at a time.
template <typename T>
cudaError_t grouped_pass(cudaStream_t stream, int processors, const Space &space, BasisPass pass)
{
    const bool adds = pass.weights != nullptr;
    for (int32_t first = 0; first < pass.count; first += MAX_SUMS_AT_ONCE) {
        BasisPass group = pass;
        group.basis = static_cast<const T *>(pass.basis) + first * space.stride;
        group.count = std::min<int32_t>(pass.count - first, MAX_SUMS_AT_ONCE);
        group.weights = adds ? pass.weights + first : nullptr;
        if (first + group.count < pass.count) {
            group.step = adds ? STEP_NONE : STEP_DEFERRED;
        }
        TRY_LAUNCH(narrow_pass<T>(stream, processors, space, group, adds ? 0 : first));
    }
    return cudaSuccess;
}

template <typename T>
cudaError_t basis_pass(cudaStream_t stream, int processors, const Space &space, BasisPass pass)
{
    const bool does_both = pass.weights != nullptr && pass.step != STEP_NONE && !pass.with_itself;
    if (does_both && pass.count > MAX_SUMS_AT_ONCE) {
        BasisPass addition = pass;
        addition.step = STEP_NONE;
        TRY_LAUNCH(grouped_pass<T>(stream, processors, space, addition));
        pass.weights = nullptr;
    }
    return grouped_pass<T>(stream, processors, space, pass);
}

__global__ void step_kernel(Space space, Step step)
{
    finish_sums(space, 0, {0, 0, step});
}

} // namespace

cudaError_t launch_basis_pass(cudaStream_t stream, int processors, const Space *space,
                              BasisPass pass)
{
    return dispatch_real(space->type, [&](auto t) {
        return basis_pass<decltype(t)>(stream, processors, *space, pass);
    });
}

cudaError_t launch_scalar_step(cudaStream_t stream, const Space *space, Step step)
{
    return launch(step_kernel, {1}, stream, *space, step);
}
