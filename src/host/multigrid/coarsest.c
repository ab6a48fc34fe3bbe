#include "multigrid/coarsest.h"

/* The inverse is stored in A's type, as its entries have a wider range than those of W A. */
static strata_status create_inverse(Arena *arena, GridLevel *level, strata_type stored)
{
    (void)stored;
    const strata_type type = level->view.a.type;
    const int32_t n = level->view.a.csr.rows;
    const Csr dense = {.rows = n, .cols = n, .nnz = n * n};
    level->weighted.matrix = (Sparse){type, dense, arena_values(arena, type, dense.nnz)};
    level->solver_state = arena_bytes(arena, sizeof(Number[DENSE_ROWS]) * (size_t)n);
    return arena_status(arena);
}

static strata_status invert(strata_context *context, const GridLevel *level)
{
    return context->backend->multigrid->invert(context, &level->view, level->solver_state,
                                               level->weighted.matrix.values);
}

static Multiple apply_inverse(StepList *list, const GridLevel *level, const Smoother *smoother)
{
    (void)smoother;
    append_product(list, level->iterates[0], 1, level->weighted, whole(level->right_side));
    return whole(level->iterates[0]);
}

const CoarsestSolver dense_inverse = {DENSE_ROWS, create_inverse, invert, apply_inverse};

static Multiple smooth_once(StepList *list, const GridLevel *level, const Smoother *smoother)
{
    return smoother->smooth(smoother, list, level, (Multiple){0});
}

static Multiple smooth_twice(StepList *list, const GridLevel *level, const Smoother *smoother)
{
    return smoother->smooth(smoother, list, level, smooth_once(list, level, smoother));
}

const CoarsestSolver one_smoothing = {INT32_MAX, level_create_weighted, level_load_weighted,
                                      smooth_once};
const CoarsestSolver two_smoothings = {INT32_MAX, level_create_weighted, level_load_weighted,
                                       smooth_twice};
