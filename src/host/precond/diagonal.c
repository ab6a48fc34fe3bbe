/* The diagonal preconditioners: Jacobi, and the identity. */
#include "core/vector_ops.h"
#include "precond/precond.h"

static strata_status scale(strata_precond *precond, strata_op op, SweepVectors vectors)
{
    (void)op;
    return precond->context->backend->vector->scale_rows(
        precond->context, precond->type, precond->pattern->csr.rows, vectors.columns,
        precond->inverses, vectors.b, vectors.x);
}

static strata_status analyze_jacobi(strata_precond *precond, const strata_matrix *matrix)
{
    precond->pivots = arena_values(&precond->arena, matrix->type, matrix->pattern->csr.rows);
    precond->inverses = arena_values(&precond->arena, matrix->type, matrix->pattern->csr.rows);
    return arena_status(&precond->arena);
}

static strata_status update_jacobi(strata_precond *precond, const void *values)
{
    const Elimination elimination = {
        .type = precond->type,
        .csr = precond->pattern->csr,
        .splits = precond->pattern->splits,
        .input = values,
        .rule = precond_pivot_rule(precond),
        .factors = precond->pivots,
        .log = precond->log,
    };
    return precond->context->backend->triangular->invert_diagonal(precond->context, &elimination,
                                                                  precond->inverses);
}

const PrecondMethods jacobi_methods = {"jacobi",       "Jacobi",      true,
                                       analyze_jacobi, update_jacobi, scale};

static strata_status analyze_identity(strata_precond *precond, const strata_matrix *matrix)
{
    (void)precond;
    (void)matrix;
    return STRATA_OK;
}

static strata_status update_identity(strata_precond *precond, const void *values)
{
    (void)precond;
    (void)values;
    return STRATA_OK;
}

const PrecondMethods identity_methods = {"none",           "the identity",  false,
                                         analyze_identity, update_identity, scale};
