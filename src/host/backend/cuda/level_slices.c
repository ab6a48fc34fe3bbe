/* What the kernels that go level by level through nodes share: their slices, and their grid. */
#include "backend/cuda/cuda.h"

static strata_status cut_levels(Arena *arena, Arena *scratch, LevelCut cut, LevelSlices *slices)
{
    strata_context *context = arena->context;
    const int32_t levels = cut.schedule.count;
    cut.level_offsets = ARENA_ARRAY(scratch, int32_t, (size_t)levels + 1);
    cut.level_slices = ARENA_ARRAY(scratch, int32_t, (size_t)levels + 1);
    TRY(arena_status(scratch));
    TRY(CUDA(launch_count_level_slices(context->stream, cut)));
    TRY(scan_to_offsets(context, cut.level_slices, levels, "slices", &slices->count));
    slices->starts = ARENA_ARRAY(arena, int32_t, (size_t)slices->count + 1);
    TRY(arena_status(arena));
    return CUDA(launch_cut_levels(context->stream, cut, *slices));
}

strata_status cuda_cut_levels(Arena *arena, Schedule schedule, int32_t rows, int32_t slice_rows,
                              LevelSlices *slices)
{
    Arena scratch = {.context = arena->context};
    const LevelCut cut = {.schedule = schedule, .rows = rows, .slice_rows = slice_rows};
    return arena_release(&scratch, cut_levels(arena, &scratch, cut, slices));
}

int32_t grid_for_levels(const strata_context *context, double level_slices, double levels_in_flight,
                        int32_t warps)
{
    enum { RESIDENT_WARPS = 48 };
    const double most = floor((double)RESIDENT_WARPS / warps) * context->processors;
    return (int32_t)fmin(ceil(levels_in_flight * level_slices / warps) + 1, most);
}
