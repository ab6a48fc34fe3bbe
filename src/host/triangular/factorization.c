#include "triangular/factorization.h"

static bool is_by_blocks(const Factorization *factorization)
{
    return factorization->rule.block_size > 0;
}

/* The pattern whose rows are scheduled. */
static Pattern *graph_of(const Factorization *factorization)
{
    return is_by_blocks(factorization) ? factorization->blocks.graph : factorization->pattern;
}

static Substitution substitution_of(Factorization *factorization, strata_triangle side,
                                    Schedule schedule)
{
    const Elimination *elimination = &factorization->elimination;
    Triangle triangle = pattern_triangle(factorization->pattern, side);
    triangle.block_size = factorization->rule.block_size;
    return (Substitution){
        .arena = &factorization->arena,
        .pattern = factorization->pattern,
        .system = {.type = elimination->type,
                   .triangle = triangle,
                   .unit_diagonal = side == STRATA_LOWER || is_by_blocks(factorization),
                   .values = elimination->factors,
                   .log = elimination->log,
                   .stored = factorization->rule.stored},
        .schedule = schedule,
    };
}

static void choose_solves(Factorization *factorization, Schedule upper)
{
    const Elimination *elimination = &factorization->elimination;
    if (factorization->rule.sweeps > 0) {
        factorization->jacobi = (JacobiSweeps){.arena = &factorization->arena,
                                               .pattern = factorization->pattern,
                                               .factors = elimination,
                                               .sweeps = factorization->rule.sweeps,
                                               .stored = factorization->rule.stored};
        return;
    }
    factorization->lower = substitution_of(factorization, STRATA_LOWER, elimination->schedule);
    factorization->upper = substitution_of(factorization, STRATA_UPPER, upper);
}

strata_status factorization_analyze(Factorization *factorization, const strata_matrix *matrix,
                                    FactorRule rule, PivotLog *log)
{
    Arena *arena = &factorization->arena;
    arena->context = matrix->context;
    factorization->rule = rule;
    FactorPattern found = {.arena = arena, .mirrors_lower = rule.cholesky, .fill = rule.fill};
    const strata_status status =
        is_by_blocks(factorization)
            ? block_factors_find(&factorization->blocks, matrix->pattern, rule.block_size,
                                 rule.drops_couplings, &found)
            : factor_pattern_find(&found, matrix->pattern);
    Pattern *pattern = factorization->pattern = found.pattern;
    TRY(status);

    Elimination *elimination = &factorization->elimination;
    Pattern *graph = graph_of(factorization);
    Schedule upper = {0};
    TRY(rule.sweeps > 0 || rule.drops_couplings
            ? schedule_find(arena, graph, STRATA_LOWER, &elimination->schedule)
            : schedule_find_both(arena, graph, &elimination->schedule, &upper));
    elimination->sources = found.sources;
    elimination->type = matrix->type;
    elimination->csr = pattern->csr;
    elimination->splits = pattern->splits;
    elimination->log = log;
    elimination->conjugates_upper = rule.cholesky;
    elimination->diagonal_only = rule.diagonal_only;
    elimination->relaxation = rule.relaxation;
    elimination->factors = arena_values(arena, matrix->type, pattern->csr.nnz);
    TRY(arena_status(arena));
    if (!rule.drops_couplings) {
        choose_solves(factorization, upper);
    }
    return is_by_blocks(factorization)
               ? block_factors_plan(&factorization->blocks, arena, elimination, rule.stored)
               : STRATA_OK;
}

void factorization_release(Factorization *factorization)
{
    arena_release(&factorization->arena, STRATA_OK);
    pattern_release(factorization->pattern);
    block_factors_release(&factorization->blocks);
}

/* The sweep that comes second in op(L U)^-1. Once the two are linked, running it runs both. */
static Substitution *second_sweep(Factorization *factorization, strata_op op)
{
    return op == STRATA_PLAIN ? &factorization->upper : &factorization->lower;
}

static strata_status prepare(Factorization *factorization, strata_op op, int64_t columns)
{
    if (factorization->rule.drops_couplings) {
        return STRATA_OK;
    }
    if (factorization->rule.sweeps > 0) {
        return jacobi_sweeps_prepare(&factorization->jacobi, op);
    }
    Substitution *first = op == STRATA_PLAIN ? &factorization->lower : &factorization->upper;
    Substitution *second = second_sweep(factorization, op);
    TRY(substitution_plan((Substitution *[]){first, second}, 2, op));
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
    if (!is_by_blocks(factorization)) {
        Arena *arena = &factorization->arena;
        TRY(arena->context->backend->triangular->plan_factor(
            arena, &factorization->elimination, factorization->lower.plans[STRATA_PLAIN],
            &factorization->plan));
    }
    return transposed && !factorization->rule.cholesky
               ? prepare(factorization, STRATA_TRANSPOSED, block_width)
               : STRATA_OK;
}

static strata_status eliminate(const Factorization *factorization, const Elimination *elimination)
{
    strata_context *context = factorization->arena.context;
    const BlockFactors *blocks = &factorization->blocks;
    if (is_by_blocks(factorization)) {
        return context->backend->blocks->factor(context, blocks->plan, elimination, &blocks->nodes);
    }
    TRY(context->backend->triangular->factor(context, factorization->plan, elimination));
    return factorization->rule.stored != elimination->type
               ? context->backend->triangular->check_f32_range(context, elimination)
               : STRATA_OK;
}

strata_status factorization_compute(Factorization *factorization, const void *values,
                                    PivotRule rule)
{
    Elimination elimination = factorization->elimination;
    elimination.input = values;
    elimination.rule = rule;
    TRY(eliminate(factorization, &elimination));
    if (factorization->rule.drops_couplings) {
        return STRATA_OK;
    }
    if (factorization->rule.sweeps > 0) {
        return jacobi_sweeps_load(&factorization->jacobi);
    }
    TRY(substitution_load(&factorization->lower));
    return substitution_load(&factorization->upper);
}

static strata_status solve_triangles(Factorization *factorization, strata_op op, Columns columns)
{
    const SweepVectors vectors = {columns.count, 1, columns.in, columns.out};
    return factorization->rule.sweeps > 0
               ? jacobi_sweeps_solve(&factorization->jacobi, op, vectors)
               : substitution_solve(second_sweep(factorization, op), op, vectors);
}

static strata_status solve(const Operator *self, strata_op op, Columns columns)
{
    Factorization *factorization = self->state;
    TRY(prepare(factorization, op, columns.count));
    if (!is_by_blocks(factorization)) {
        return solve_triangles(factorization, op, columns);
    }
    const BlockFactors *blocks = &factorization->blocks;
    const Elimination *elimination = &factorization->elimination;
    const Columns in_place = {columns.count, columns.out, columns.out};
    if (factorization->rule.drops_couplings) {
        return block_factors_scale(blocks, elimination, op, columns);
    }
    if (op == STRATA_PLAIN) {
        TRY(block_factors_scale(blocks, elimination, op, columns));
        return solve_triangles(factorization, op, in_place);
    }
    TRY(solve_triangles(factorization, op, columns));
    return block_factors_scale(blocks, elimination, op, in_place);
}

/* The transpose of a Hermitian M is its conjugate. */
strata_status factorization_solve(Factorization *factorization, strata_op op, Columns columns)
{
    const Operator inverse = {.context = factorization->arena.context,
                              .type = factorization->elimination.type,
                              .rows = factorization->elimination.csr.rows,
                              .state = factorization,
                              .apply = solve};
    if (op == STRATA_PLAIN || !factorization->rule.cholesky) {
        return solve(&inverse, op, columns);
    }
    return is_complex(inverse.type) ? apply_conjugate(&inverse, STRATA_PLAIN, columns)
                                    : solve(&inverse, STRATA_PLAIN, columns);
}
