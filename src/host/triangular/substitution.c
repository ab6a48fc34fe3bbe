#include "triangular/substitution.h"

static const TriangularOps *operations(const Substitution *substitution)
{
    return substitution->arena->context->backend->triangular;
}

static strata_status add_plan(Substitution *substitution, strata_op op, Arena *added)
{
    TriangularSystem system = substitution->system;
    Schedule schedule = substitution->schedule;
    if (op == STRATA_TRANSPOSED) {
        Pattern *pattern = substitution->pattern;
        TRY(pattern_transpose(pattern));
        TRY(pattern_split(pattern->transposed));
        const bool was_lower = system.triangle.side == STRATA_LOWER;
        system.triangle =
            pattern_triangle(pattern->transposed, was_lower ? STRATA_UPPER : STRATA_LOWER);
        system.triangle.block_size = substitution->system.triangle.block_size;
        system.sources = pattern->transposed_sources;
        schedule = schedule_reversed(schedule);
    }
    SweepPlan *plan = NULL;
    TRY(operations(substitution)->plan_sweep(added, &system, schedule, &plan));
    if (substitution->loaded) {
        TRY(operations(substitution)->load_sweep(added->context, plan));
    }
    substitution->plans[op] = plan;
    return STRATA_OK;
}

strata_status substitution_prepare(Substitution *substitution, strata_op op, int64_t columns)
{
    Arena *arena = substitution->arena;
    if (substitution->plans[op] == NULL) {
        TRY(context_allow_late_transpose(arena->context, substitution->load_was_captured));
        Arena added = {.context = arena->context};
        TRY(arena_keep(arena, &added, add_plan(substitution, op, &added)));
    }
    if (columns > 1 && !substitution->wide[op]) {
        TRY(context_refuse_capture(arena->context, "a first use of an undeclared block width"));
        TRY(operations(substitution)->widen_sweep(arena, substitution->plans[op]));
        substitution->wide[op] = true;
    }
    return STRATA_OK;
}

strata_status substitution_load(Substitution *substitution)
{
    for (int op = STRATA_PLAIN; op <= STRATA_TRANSPOSED; op++) {
        if (substitution->plans[op] != NULL) {
            TRY(operations(substitution)
                    ->load_sweep(substitution->arena->context, substitution->plans[op]));
        }
    }
    substitution->loaded = true;
    substitution->load_was_captured |= context_is_capturing(substitution->arena->context);
    return STRATA_OK;
}

strata_status substitution_solve(Substitution *substitution, strata_op op, SweepVectors vectors)
{
    TRY(substitution_prepare(substitution, op, vectors.columns));
    return operations(substitution)
        ->sweep(substitution->arena->context, substitution->plans[op], vectors);
}
