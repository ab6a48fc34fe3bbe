// The counts from which a sweep's plan is chosen.
#include "kernels/common/warp.cuh"
#include "kernels/sweep/sweep.h"
#include "kernels/triangular/dependencies.cuh"

namespace
{

// There are few pieces, so their blocks are large.
constexpr int survey_threads = 1024;

// A block owns a piece.
__global__ void __launch_bounds__(survey_threads)
    survey_pieces(SurveyScope scope, SweepSurvey *survey)
{
    __shared__ Span levels;
    if (threadIdx.x == 0) {
        levels = {INT32_MAX, 0};
    }
    const Triangle triangle = scope.triangle;
    const int32_t first = static_cast<int32_t>(blockIdx.x) * scope.piece_rows;
    SweepSurvey own = {};
    Span own_levels = {INT32_MAX, 0};
    for (int32_t k = thread_in_block(); k < min(scope.piece_rows, triangle.csr.rows - first);
         k += survey_threads) {
        const int32_t row = substitution_order(triangle, first + k);
        const int32_t level = scope.row_levels[row];
        own_levels = {min(own_levels.begin, level), max(own_levels.end, level + 1)};
        const Dependencies dependencies = Dependencies::of(triangle, row);
        for (int depth = MIN_DEPTH; depth <= MAX_DEPTH; depth++) {
            own.records[depth] += records_for(dependencies.count, depth);
        }
        if (dependencies.count > 0) {
            own.dependent_rows++;
            own.local_rows +=
                first + k - dependencies.turn(triangle, dependencies.count - 1) <= scope.reach;
        }
    }
    for (int depth = MIN_DEPTH; depth <= MAX_DEPTH; depth++) {
        add_to_total(&survey->records[depth], own.records[depth]);
    }
    add_to_total(&survey->dependent_rows, own.dependent_rows);
    add_to_total(&survey->local_rows, own.local_rows);

    atomicMin(&levels.begin, own_levels.begin);
    atomicMax(&levels.end, own_levels.end);
    __syncthreads();
    if (threadIdx.x == 0) {
        scope.piece_levels[blockIdx.x] = levels;
    }
}

// A block owns a size of tile, and a warp a tile.
__global__ void __launch_bounds__(survey_threads) sum_spans(SurveyScope scope, SweepSurvey *survey)
{
    const int tile_pieces = 1 << blockIdx.x;
    unsigned long long spans = 0;
    for (int first = warp_in_block() * tile_pieces; first < scope.pieces;
         first += survey_threads / WARP * tile_pieces) {
        Span levels = {INT32_MAX, 0};
        for (int k = first + lane_id(); k < min(first + tile_pieces, scope.pieces); k += WARP) {
            levels = {min(levels.begin, scope.piece_levels[k].begin),
                      max(levels.end, scope.piece_levels[k].end)};
        }
        spans += warp_max(levels.end) + warp_max(-levels.begin);
    }
    add_to_total(&survey->spans[blockIdx.x], lane_id() == 0 ? spans : 0);
}

} // namespace

cudaError_t launch_survey_sweep(cudaStream_t stream, SurveyScope scope, SweepSurvey *survey)
{
    TRY_LAUNCH(launch(survey_pieces, {scope.pieces, survey_threads}, stream, scope, survey));
    return launch(sum_spans, {TILE_SIZES, survey_threads}, stream, scope, survey);
}
