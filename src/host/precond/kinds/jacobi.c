/* Jacobi: M = diag(A), or its diagonal blocks (Saad 2003, sections 10.2 and 4.1.1). Blocks are
 * factored as in block ILU, without their couplings. */
#include "precond/incomplete.h"

typedef struct {
    Incomplete blocks; /* Scalars use only its pivots. */
    void *diagonal;
    void *inverses;
} Jacobi;

static strata_status analyze(strata_precond *precond, const strata_matrix *matrix)
{
    Jacobi *state = precond->state;
    const int32_t rows = matrix->pattern->csr.rows;
    FactorRule rule = {.drops_couplings = true};
    TRY(incomplete_choose_blocks(precond, matrix, &rule));
    if (rule.block_size > 0) {
        return incomplete_analyze(precond, matrix, rule);
    }
    TRY(pivots_create(precond));
    state->blocks.pivots.values = state->diagonal =
        arena_values(&precond->arena, matrix->type, rows);
    state->inverses = arena_values(&precond->arena, matrix->type, rows);
    precond->inverse = diagonal_operator(precond->context, matrix->type, rows, state->inverses);
    return arena_status(&precond->arena);
}

static strata_status update(strata_precond *precond, const strata_matrix *matrix)
{
    const Jacobi *state = precond->state;
    if (state->blocks.pivots.block_size > 0) {
        return incomplete_update(precond, matrix);
    }
    Elimination elimination = {.type = precond->type,
                               .csr = precond->pattern->csr,
                               .splits = precond->pattern->splits,
                               .input = matrix->values,
                               .factors = state->diagonal,
                               .log = state->blocks.pivots.log};
    TRY(pivots_begin_update(precond, matrix, &elimination.rule));
    return precond->context->backend->triangular->invert_diagonal(precond->context, &elimination,
                                                                  state->inverses);
}

const PrecondKind jacobi_kind = {
    .state_bytes = sizeof(Jacobi),
    .analyze = analyze,
    .update = update,
    .apply = incomplete_apply,
    .check = pivots_check,
    .describe = incomplete_describe,
    .reconfigure = pivots_reconfigure,
    .release = incomplete_release,
};
