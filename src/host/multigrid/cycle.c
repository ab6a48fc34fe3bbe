/* The V-cycle and the Chebyshev iteration, written out once as a list of steps.
 *
 * An iterate is a multiple of a vector, so the first one, a multiple of the right side, is free. */
#include "multigrid/hierarchy.h"

/* A Chebyshev iteration that damps the eigenvalues of W A from `lowest` to 1. */
typedef struct {
    int32_t iterations;
    double lowest;
} Smoother;

/* A second iteration on the finest level costs more than it saves. Below, it is cheap, and keeps
 * the count of cycles from growing with the levels. */
static const Smoother finest_smoother = {1, 0.15};
static const Smoother coarse_smoother = {2, 0.15};

/* Two smoothers, less the free iteration, and the residual, the restriction and the prolongation.
 */
enum { STEPS_PER_LEVEL = 6 };

/* Adds a vector to a step's addends, so that none is read twice. */
static void add_multiple(CycleStep *step, double factor, Multiple multiple)
{
    if (factor == 0 || multiple.vector == NULL) {
        return;
    }
    Multiple *addend = step->addends;
    while (addend->vector != NULL && addend->vector != multiple.vector) {
        addend++;
    }
    *addend = (Multiple){addend->factor + factor * multiple.factor, multiple.vector};
}

/* Appends result = factor times the operator's product with x. */
static CycleStep *append_step(Hierarchy *hierarchy, void *result, double factor, Operator applied,
                              Multiple x)
{
    CycleStep *step = &hierarchy->steps[hierarchy->step_count++];
    *step = (CycleStep){.type = hierarchy->stages[0].level.a.type,
                        .matrix = applied.matrix,
                        .plan = applied.plan,
                        .input = {factor * x.factor, x.vector},
                        .result = {result, 1}};
    return step;
}

static Multiple whole(const void *vector)
{
    return (Multiple){1, vector};
}

/* Appends factor (W b - W A x), into the stage's iterate that is not x. */
static CycleStep *append_residual(Hierarchy *hierarchy, const Stage *stage, double factor,
                                  Multiple x)
{
    void *result = stage->iterates[x.vector == stage->iterates[0]];
    CycleStep *step = append_step(hierarchy, result, -factor, stage->weighted, x);
    add_multiple(step, factor, whole(stage->right_side));
    return step;
}

/* x <- x + momentum (x - previous) + gain (W b - W A x), by Chebyshev's recurrence. */
static Multiple smooth(Hierarchy *hierarchy, const Stage *stage, Smoother smoother, Multiple x)
{
    const double centre = (1 + smoother.lowest) / 2;
    const double radius = (1 - smoother.lowest) / 2;
    double ratio = radius / centre;
    double gain = 1 / centre;
    double momentum = 0;
    Multiple previous = {0};
    for (int32_t k = 0; k < smoother.iterations; k++) {
        Multiple next = {gain, stage->right_side};
        if (x.vector != NULL) {
            CycleStep *step = append_residual(hierarchy, stage, gain, x);
            add_multiple(step, 1 + momentum, x);
            add_multiple(step, -momentum, previous);
            next = whole(step->result.values);
        }
        previous = x;
        x = next;
        const double next_ratio = 1 / (2 * centre / radius - ratio);
        momentum = next_ratio * ratio;
        gain = 2 * next_ratio / radius;
        ratio = next_ratio;
    }
    return x;
}

static Smoother smoother_of(int32_t level)
{
    return level == 0 ? finest_smoother : coarse_smoother;
}

/* Smooths, and gives the next stage its right side. */
static Multiple go_down(Hierarchy *hierarchy, int32_t level)
{
    const Stage *stage = &hierarchy->stages[level];
    const Multiple x = smooth(hierarchy, stage, smoother_of(level), (Multiple){0});
    const void *residual = append_residual(hierarchy, stage, 1, x)->result.values;
    append_step(hierarchy, stage[1].right_side, 1, stage->restrictor, whole(residual));
    return x;
}

/* Corrects x by the next stage's solution, and smooths as on the way down. */
static Multiple go_up(Hierarchy *hierarchy, int32_t level, Multiple x, Multiple correction)
{
    const Stage *stage = &hierarchy->stages[level];
    add_multiple(append_step(hierarchy, stage->iterates[0], 1, stage->prolongator, correction), 1,
                 x);
    return smooth(hierarchy, stage, smoother_of(level), whole(stage->iterates[0]));
}

/* A last level that is too large to invert gets its two smoothings alone. */
static Multiple solve_last(Hierarchy *hierarchy)
{
    const int32_t level = hierarchy->count - 1;
    const Stage *stage = &hierarchy->stages[level];
    if (hierarchy->dense_scratch != NULL) {
        append_step(hierarchy, stage->iterates[0], 1, stage->weighted, whole(stage->right_side));
        return whole(stage->iterates[0]);
    }
    const Multiple x = smooth(hierarchy, stage, smoother_of(level), (Multiple){0});
    return smooth(hierarchy, stage, smoother_of(level), x);
}

/* The last step writes the caller's x, so the stages before `first_with_two` need one iterate. */
static strata_status make_room(Hierarchy *hierarchy, int32_t steps, int32_t first_with_two)
{
    hierarchy->steps = arena_host(hierarchy->arena, sizeof(CycleStep) * (size_t)steps);
    for (int32_t level = first_with_two; level < hierarchy->count; level++) {
        const Sparse a = hierarchy->stages[level].level.a;
        hierarchy->stages[level].iterates[1] = arena_values(hierarchy->arena, a.type, a.csr.rows);
    }
    return arena_status(hierarchy->arena);
}

strata_status cycle_plan_multigrid(Hierarchy *hierarchy)
{
    TRY(make_room(hierarchy, STEPS_PER_LEVEL * hierarchy->count, 1));
    Multiple smoothed[STRATA_MULTIGRID_MAX_LEVELS];
    int32_t level = 0;
    for (; level + 1 < hierarchy->count; level++) {
        smoothed[level] = go_down(hierarchy, level);
    }
    Multiple x = solve_last(hierarchy);
    while (level-- > 0) {
        x = go_up(hierarchy, level, smoothed[level], x);
    }
    return STRATA_OK;
}

strata_status cycle_plan_polynomial(Hierarchy *hierarchy, int32_t degree)
{
    TRY(make_room(hierarchy, degree, 0));
    /* So few iterations cannot damp eigenvalues much below this, which are the solver's to find. */
    const double iterations = degree + 1;
    const Smoother polynomial = {degree + 1, 0.5 / (iterations * iterations)};
    smooth(hierarchy, hierarchy->stages, polynomial, (Multiple){0});
    return STRATA_OK;
}

strata_status cycle_apply(Hierarchy *hierarchy, Strided b, Strided x)
{
    strata_context *context = hierarchy->arena->context;
    const Stage *stage = hierarchy->stages;
    const Level *level = &stage->level;
    TRY(hierarchy->ops->weigh_right_side(context, (RightSide){level->a.type, level->a.csr.rows,
                                                              level->weights, level->log, b,
                                                              stage->right_side}));
    hierarchy->steps[hierarchy->step_count - 1].result = x;
    return hierarchy->ops->take_steps(context, hierarchy->steps, hierarchy->step_count);
}
