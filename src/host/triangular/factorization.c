#include "triangular/factorization.h"

#include "triangular/factor_pattern.h"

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
                   .stored = factorization->rule.stored},
        .schedule = schedule,
    };
}

static strata_status choose_solves(Factorization *factorization)
{
    const Elimination *elimination = &factorization->elimination;
    if (factorization->rule.sweeps > 0) {
        factorization->jacobi = (JacobiSweeps){.arena = &factorization->arena,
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
    FactorPattern found = {.arena = arena, .mirrors_lower = rule.cholesky, .fill = rule.fill};
    const strata_status status = factor_pattern_find(&found, matrix->pattern);
    Pattern *pattern = factorization->pattern = found.pattern;
    TRY(status);

    Elimination *elimination = &factorization->elimination;
    TRY(schedule_find(arena, pattern, STRATA_LOWER, &elimination->schedule));
    elimination->sources = found.sources;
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
        return jacobi_sweeps_prepare(&factorization->jacobi, op);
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
        return jacobi_sweeps_load(&factorization->jacobi);
    }
    TRY(substitution_load(&factorization->lower));
    return substitution_load(&factorization->upper);
}

strata_status factorization_solve(Factorization *factorization, strata_op op, SweepVectors vectors)
{
    op = factorization->rule.cholesky ? STRATA_PLAIN : op;
    TRY(prepare(factorization, op, vectors.columns));
    return factorization->rule.sweeps > 0
               ? jacobi_sweeps_solve(&factorization->jacobi, op, vectors)
               : substitution_solve(second_sweep(factorization, op), op, vectors);
}
