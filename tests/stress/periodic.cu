#include "periodic.h"

namespace
{

__global__ void write_rows(Periodic problem, int32_t rows)
{
    const auto row = static_cast<int32_t>(blockIdx.x * blockDim.x + threadIdx.x);
    if (row < rows) {
        write_periodic_row(problem, row);
    }
}

} // namespace

int launch_periodic_rows(Periodic problem)
{
    constexpr int threads = 256;
    const int32_t rows = problem.edge * problem.edge * problem.edge;
    write_rows<<<(rows + threads - 1) / threads, threads>>>(problem, rows);
    return cudaGetLastError();
}
