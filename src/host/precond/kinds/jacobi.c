/* Jacobi: M = diag(A) (Saad 2003, section 10.2). */
#include "common/contract/triangular_ops.h"
#include "precond/pivots.h"

typedef struct {
    Pivots pivots;
    void *diagonal;
    void *inverses;
} Jacobi;

static strata_status analyze(strata_precond *precond, const strata_matrix *matrix)
{
    Jacobi *state = precond->state;
    const int32_t rows = matrix->pattern->csr.rows;
    TRY(pivots_create(precond));
    state->pivots.values = state->diagonal = arena_values(&precond->arena, matrix->type, rows);
    state->inverses = arena_values(&precond->arena, matrix->type, rows);
    precond->inverse = diagonal_operator(precond->context, matrix->type, rows, state->inverses);
    return arena_status(&precond->arena);
}

static strata_status update(strata_precond *precond, const strata_matrix *matrix)
{
    const Jacobi *state = precond->state;
    Elimination elimination = {.type = precond->type,
                               .csr = precond->pattern->csr,
                               .splits = precond->pattern->splits,
                               .input = matrix->values,
                               .factors = state->diagonal,
                               .log = state->pivots.log};
    TRY(pivots_begin_update(precond, matrix, &elimination.rule));
    return precond->context->backend->triangular->invert_diagonal(precond->context, &elimination,
                                                                  state->inverses);
}

const PrecondKind jacobi_kind = {
    .state_bytes = sizeof(Jacobi),
    .analyze = analyze,
    .update = update,
    .check = pivots_check,
    .reconfigure = pivots_reconfigure,
};
