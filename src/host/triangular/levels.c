/* A level schedule as a public object. */
#include "core/arguments.h"
#include "core/trace.h"
#include "matrix/matrix.h"
#include "triangular/schedule.h"

#include <strata/levels.h>

struct strata_levels {
    Arena arena;
    strata_levels_arrays arrays;
};

static strata_status find(strata_levels *levels, Pattern *pattern, strata_triangle side)
{
    Arena *arena = &levels->arena;
    Schedule schedule;
    TRY(schedule_find(arena, pattern, side, &schedule));
    int32_t *offsets = ARENA_ARRAY(arena, int32_t, (size_t)schedule.count + 1);
    TRY(arena_status(arena));
    levels->arrays = (strata_levels_arrays){.rows = pattern->csr.rows,
                                            .count = schedule.count,
                                            .level_ptrs = offsets,
                                            .level_rows = schedule.rows,
                                            .row_levels = schedule.row_levels};
    return arena->context->backend->triangular->level_offsets(arena->context, schedule,
                                                              pattern->csr.rows, offsets);
}

strata_status strata_levels_create(const strata_matrix *matrix, strata_triangle triangle,
                                   strata_levels **levels)
{
    TRACE("levels");
    REQUIRE_GIVEN(levels);
    *levels = NULL;
    TRY(matrix_require_square(matrix, "a level schedule"));
    TRY(check_tag(triangle, STRATA_UPPER, "triangle"));
    void *memory = NULL;
    TRY(context_new_object(matrix->context, sizeof(strata_levels), &memory));
    strata_levels *made = memory;
    made->arena.context = matrix->context;
    const strata_status status = ON_DEVICE(matrix->context, find(made, matrix->pattern, triangle));
    if (status != STRATA_OK) {
        strata_levels_destroy(made);
        return status;
    }
    *levels = made;
    return STRATA_OK;
}

void strata_levels_destroy(strata_levels *levels)
{
    if (levels != NULL) {
        arena_release(&levels->arena, STRATA_OK);
        context_free_object(levels->arena.context, levels);
    }
}

strata_status strata_levels_view(const strata_levels *levels, strata_levels_arrays *view)
{
    REQUIRE_GIVEN(levels);
    return WRITE_STRUCT(view, &levels->arrays);
}
