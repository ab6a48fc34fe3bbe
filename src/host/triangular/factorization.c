#include "triangular/factorization.h"

static Substitution substitution_of(Factorization *factorization, strata_triangle side,
                                    Schedule schedule)
{
    const Elimination *elimination = &factorization->elimination;
    return (Substitution){
        .arena = &factorization->arena,
        .pattern = factorization->pattern,
        .system = {.type = elimination->type,
                   .triangle = pattern_triangle(factorization->pattern, side),
                   .unit_diagonal = side == STRATA_LOWER,
                   .values = elimination->factors,
                   .log = elimination->log,
                   .narrow = factorization->rule.stored != elimination->type},
        .schedule = schedule,
    };
}

static strata_status choose_solves(Factorization *factorization)
{
    const Elimination *elimination = &factorization->elimination;
    if (factorization->rule.sweeps > 0) {
        factorization->passes = (Passes){.arena = &factorization->arena,
                                         .pattern = factorization->pattern,
                                         .factors = elimination,
                                         .sweeps = factorization->rule.sweeps,
                                         .stored = factorization->rule.stored};
        return STRATA_OK;
    }
    Schedule upper;
    TRY(schedule_for_upper(&factorization->arena, factorization->pattern, elimination->schedule,
                           &upper));
    factorization->lower = substitution_of(factorization, STRATA_LOWER, elimination->schedule);
    factorization->upper = substitution_of(factorization, STRATA_UPPER, upper);
    return STRATA_OK;
}

strata_status factorization_analyze(Factorization *factorization, const strata_matrix *matrix,
                                    FactorRule rule, PivotLog *log)
{
    Arena *arena = &factorization->arena;
    arena->context = matrix->context;
    factorization->rule = rule;
    TRY(factorization_find_pattern(factorization, matrix->pattern));
    Pattern *pattern = factorization->pattern;

    Elimination *elimination = &factorization->elimination;
    TRY(schedule_find(arena, pattern, STRATA_LOWER, &elimination->schedule));
    elimination->type = matrix->type;
    elimination->csr = pattern->csr;
    elimination->splits = pattern->splits;
    elimination->log = log;
    elimination->diagonal_only = rule.diagonal_only;
    elimination->relaxation = rule.relaxation;
    elimination->factors = arena_values(arena, matrix->type, pattern->csr.nnz);
    TRY(arena_status(arena));
    TRY(choose_solves(factorization));
    return arena->context->backend->triangular->plan_factor(arena, elimination,
                                                            &factorization->plan);
}

void factorization_release(Factorization *factorization)
{
    arena_release(&factorization->arena, STRATA_OK);
    pattern_release(factorization->pattern);
}

/* The sweep that comes second in op(L U)^-1, and that takes the first along once they are linked.
 */
static Substitution *second_sweep(Factorization *factorization, strata_op op)
{
    return op == STRATA_PLAIN ? &factorization->upper : &factorization->lower;
}

static strata_status prepare(Factorization *factorization, strata_op op, int64_t columns)
{
    if (factorization->rule.sweeps > 0) {
        return passes_prepare(&factorization->passes, op);
    }
    Substitution *first = op == STRATA_PLAIN ? &factorization->lower : &factorization->upper;
    Substitution *second = second_sweep(factorization, op);
    TRY(substitution_prepare(first, op, columns));
    TRY(substitution_prepare(second, op, columns));
    if (!factorization->linked[op]) {
        Arena *arena = &factorization->arena;
        TRY(arena->context->backend->triangular->link_sweeps(arena, first->plans[op],
                                                             second->plans[op]));
        factorization->linked[op] = true;
    }
    return STRATA_OK;
}

strata_status factorization_plan(Factorization *factorization, bool transposed, int64_t block_width)
{
    TRY(prepare(factorization, STRATA_PLAIN, block_width));
    return transposed && !factorization->rule.cholesky
               ? prepare(factorization, STRATA_TRANSPOSED, block_width)
               : STRATA_OK;
}

strata_status factorization_compute(Factorization *factorization, const void *values,
                                    PivotRule rule)
{
    strata_context *context = factorization->arena.context;
    Elimination elimination = factorization->elimination;
    elimination.input = values;
    elimination.rule = rule;
    TRY(context->backend->triangular->factor(context, factorization->plan, &elimination));
    if (factorization->rule.stored != elimination.type) {
        TRY(context->backend->triangular->check_f32_range(context, &elimination));
    }
    if (factorization->rule.sweeps > 0) {
        return passes_load(&factorization->passes);
    }
    TRY(substitution_load(&factorization->lower));
    return substitution_load(&factorization->upper);
}

strata_status factorization_solve(Factorization *factorization, strata_op op, SweepVectors vectors)
{
    op = factorization->rule.cholesky ? STRATA_PLAIN : op;
    TRY(prepare(factorization, op, vectors.columns));
    return factorization->rule.sweeps > 0
               ? passes_solve(&factorization->passes, op, vectors)
               : substitution_solve(second_sweep(factorization, op), op, vectors);
}
