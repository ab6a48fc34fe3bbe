#include "triangular/factorization.h"

#include "core/factor_ops.h"

/* Sets the pattern to A's lower triangle, a full diagonal and `upper`. */
static strata_status join_pattern(Factorization *factorization, const Pattern *given,
                                  TrianglePart upper)
{
    strata_context *context = factorization->arena.context;
    TRY(pattern_new(context, given->csr.rows, given->csr.rows, &factorization->pattern));
    const TrianglePart lower = {.triangle = pattern_triangle(given, STRATA_LOWER),
                                .with_diagonal = true,
                                .inserts_diagonal = true};
    return context->backend->pattern->join_triangles(
        &factorization->pattern->arena, lower, upper, &factorization->pattern->csr,
        &factorization->arena, &factorization->elimination.sources);
}

/* The transpose is made afresh, as A's own would stay in memory for as long as A does. */
static strata_status mirror_lower(Factorization *factorization, const Pattern *given,
                                  Arena *scratch)
{
    const PatternOps *ops = scratch->context->backend->pattern;
    int32_t *sources = ARENA_ARRAY(scratch, int32_t, given->csr.nnz);
    int32_t *splits = ARENA_ARRAY(scratch, int32_t, given->csr.rows);
    TRY(arena_status(scratch));
    Csr transposed;
    TRY(ops->transpose(scratch, given->csr, &transposed, sources));
    int64_t missing = 0;
    int64_t first_missing = 0;
    TRY(ops->split_rows(scratch->context, transposed, splits, &missing, &first_missing));
    const TrianglePart upper = {.triangle = {transposed, splits, STRATA_UPPER}, .sources = sources};
    return join_pattern(factorization, given, upper);
}

static strata_status set_pattern(Factorization *factorization, Pattern *given)
{
    if (factorization->rule.cholesky) {
        Arena scratch = {.context = given->arena.context};
        return arena_release(&scratch, mirror_lower(factorization, given, &scratch));
    }
    if (given->missing_diagonals > 0) {
        const TrianglePart upper = {.triangle = pattern_triangle(given, STRATA_UPPER)};
        return join_pattern(factorization, given, upper);
    }
    factorization->pattern = pattern_retain(given);
    return STRATA_OK;
}

/* Makes a new pattern, and its sources, from the one so far. */
typedef strata_status (*PatternStep)(Factorization *factorization, Sourced before);

static strata_status take_step(Factorization *factorization, PatternStep step)
{
    Pattern *replaced = factorization->pattern;
    const Sourced before = {replaced->csr, factorization->elimination.sources};
    TRY(pattern_new(replaced->arena.context, before.csr.rows, before.csr.rows,
                    &factorization->pattern));
    const strata_status status = step(factorization, before);
    arena_free(&factorization->arena, before.sources);
    pattern_release(replaced);
    return status;
}

static strata_status add_fill(Factorization *factorization, Sourced before)
{
    Arena *arena = &factorization->arena;
    TRY(fill_find(before.csr, factorization->rule.fill, factorization->pattern));
    const Csr filled = factorization->pattern->csr;
    int32_t *sources = ARENA_ARRAY(arena, int32_t, filled.nnz);
    TRY(arena_status(arena));
    factorization->elimination.sources = sources;
    return arena->context->backend->factor->locate(arena->context, before, filled, sources);
}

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
                   .log = elimination->log},
        .schedule = schedule,
    };
}

strata_status factorization_analyze(Factorization *factorization, const strata_matrix *matrix,
                                    FactorRule rule, PivotLog *log)
{
    Arena *arena = &factorization->arena;
    arena->context = matrix->context;
    factorization->rule = rule;
    TRY(set_pattern(factorization, matrix->pattern));
    if (rule.fill.level > 0) {
        TRY(take_step(factorization, add_fill));
    }
    Pattern *pattern = factorization->pattern;

    Elimination *elimination = &factorization->elimination;
    TRY(schedule_find(arena, pattern, STRATA_LOWER, &elimination->schedule));
    Schedule upper;
    TRY(schedule_for_upper(arena, pattern, elimination->schedule, &upper));

    elimination->type = matrix->type;
    elimination->csr = pattern->csr;
    elimination->splits = pattern->splits;
    elimination->log = log;
    elimination->factors = arena_values(arena, matrix->type, pattern->csr.nnz);
    TRY(arena_status(arena));
    factorization->lower = substitution_of(factorization, STRATA_LOWER, elimination->schedule);
    factorization->upper = substitution_of(factorization, STRATA_UPPER, upper);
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
    TRY(substitution_load(&factorization->lower));
    return substitution_load(&factorization->upper);
}

strata_status factorization_solve(Factorization *factorization, strata_op op, SweepVectors vectors)
{
    op = factorization->rule.cholesky ? STRATA_PLAIN : op;
    TRY(prepare(factorization, op, vectors.columns));
    return substitution_solve(second_sweep(factorization, op), op, vectors);
}

strata_status factorization_scatter(const Factorization *factorization, strata_matrix *factor)
{
    strata_context *context = factor->context;
    const Elimination *elimination = &factorization->elimination;
    const int32_t nnz = factor->pattern->csr.nnz;
    if (factorization->rule.cholesky) {
        TRY(context->backend->triangular->gather_cholesky(
            context, elimination, factor->parent_sources, nnz, factor->values));
    } else {
        const ValueMap map = {.sources = factor->parent_sources};
        TRY(context->backend->values->gather(context, factor->type, map, nnz, elimination->factors,
                                             factor->values));
    }
    return matrix_values_written(factor);
}

static strata_status fill_factor(Factorization *factorization, strata_triangle side,
                                 strata_matrix *factor)
{
    TrianglePart parts[2] = {0};
    parts[side].triangle = pattern_triangle(factorization->pattern, side);
    parts[side].with_diagonal = side == STRATA_UPPER || factorization->rule.cholesky;
    factor->parent = pattern_retain(factorization->pattern);
    TRY(factor->context->backend->pattern->join_triangles(
        &factor->pattern->arena, parts[STRATA_LOWER], parts[STRATA_UPPER], &factor->pattern->csr,
        &factor->arena, &factor->parent_sources));
    TRY(matrix_complete(factor));
    return factorization_scatter(factorization, factor);
}

strata_status factorization_extract(Factorization *factorization, strata_triangle side,
                                    int32_t base, strata_matrix **factor)
{
    const int32_t n = factorization->pattern->csr.rows;
    strata_matrix *made = NULL;
    TRY(matrix_new(factorization->arena.context, factorization->elimination.type, n, n, &made));
    made->base = base;
    return matrix_deliver(made, fill_factor(factorization, side, made), factor);
}
