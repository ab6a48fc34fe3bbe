// The set-up's passes. A team owns a row, and no pass reads what another row writes in it.
#include "kernels/multigrid.h"

#include "core/multigrid_rows.h"
#include "kernels/row_teams.cuh"

#include <array>
#include <utility>

namespace
{

// About what a large GPU holds. The order of sums follows from it, so it is not read off the GPU.
constexpr int64_t resident_threads = 1 << 18;

template <typename T, RowPass pass>
__global__ void __launch_bounds__(block_threads) pass_kernel(RowWork work, int team_bits)
{
    work.level.a.type = type_tag<T>;
    const Csr csr = pass_rows(pass, &work);
    if constexpr (pass >= PASS_WEIGH) {
        work_in_teams(csr, thread_in_grid(), team_bits,
                      [&](RowTeam team) { pass_row(pass, &work, team); });
    } else if (thread_in_grid() < csr.rows) {
        pass_row(pass, &work, team_of_one(static_cast<int32_t>(thread_in_grid())));
    }
}

template <typename T, size_t... passes>
constexpr auto pass_kernels(std::index_sequence<passes...> /*all*/)
{
    return std::array{pass_kernel<T, static_cast<RowPass>(passes)>...};
}

template <typename T>
cudaError_t row_pass(cudaStream_t stream, RowPass pass, const RowWork &work)
{
    const Csr csr = pass_rows(pass, &work);
    const int team_bits = pass >= PASS_WEIGH ? team_bits_for(csr, resident_threads) : 0;
    return launch(pass_kernels<T>(std::make_index_sequence<PASS_KINDS>{})[pass],
                  {divide_up(int64_t{csr.rows} << team_bits, block_threads)}, stream, work,
                  team_bits);
}

} // namespace

cudaError_t launch_row_pass(cudaStream_t stream, RowPass pass, const RowWork *work)
{
    return BY_TYPE(work->level.a.type, row_pass, stream, pass, *work);
}

cudaError_t launch_rescale(cudaStream_t stream, Rescaling rescaling)
{
    return for_each_entry(stream, rescaling.matrix.csr, [=] __device__(int32_t row, int32_t e) {
        rescale_entry(rescaling, row, e);
    });
}
