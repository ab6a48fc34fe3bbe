#include "krylov/operations.h"

#include "core/transfer.h"

#include <string.h>

static const VectorOps *vector_ops(const strata_solver *solver)
{
    return solver->context->backend->vector;
}

static strata_status callback_status(int32_t result, const char *name)
{
    return result == 0 ? STRATA_OK
                       : FAIL(STRATA_ERROR_CALLBACK, "the %s callback returned %d", name, result);
}

strata_status defer_failure(strata_solver *solver, strata_status status)
{
    if (solver->callers.sum == NULL) {
        return status;
    }
    solver->failure = status != STRATA_OK ? status : solver->failure;
    return STRATA_OK;
}

/* Sums the exchange array, with one more element that counts the ranks that have failed. */
static strata_status exchange(strata_solver *solver, int32_t count)
{
    const strata_status own = solver->failure;
    solver->failure = STRATA_OK;
    solver->exchange[count] = own != STRATA_OK;
    TRY(callback_status(solver->callers.sum(solver->callers.user, solver->exchange, count + 1),
                        "sum"));
    TRY(own);
    return solver->exchange[count] == 0
               ? STRATA_OK
               : FAIL(STRATA_ERROR_CALLBACK,
                      "the solve failed on another rank, which has the cause");
}

strata_status sum_over_ranks(strata_solver *solver, double *values, int32_t count)
{
    if (solver->callers.sum != NULL) {
        memcpy(solver->exchange, values, sizeof *values * (size_t)count);
        TRY(exchange(solver, count));
        memcpy(values, solver->exchange, sizeof *values * (size_t)count);
    }
    return STRATA_OK;
}

strata_status vector_norm(strata_solver *solver, const void *x, double *norm)
{
    const Space *space = &solver->space;
    double sums[NORM_SUMS];
    TRY(vector_ops(solver)->norm_sums(solver->context, space->type, space->length, x,
                                      space->partials, sums));
    TRY(sum_over_ranks(solver, sums, NORM_SUMS));
    *norm = norm_from_sums(sums);
    return STRATA_OK;
}

strata_status take_step(const Cycle *cycle, Step step)
{
    return vector_ops(cycle->solver)->step(cycle->solver->context, &cycle->space, step);
}

/* What the back end is to do with its sums. */
static Step local_step(const Cycle *cycle, Step step)
{
    return cycle->solver->callers.sum != NULL && step != STEP_NONE ? STEP_DEFERRED : step;
}

/* Takes the step that local_step deferred, if it did. */
static strata_status global_step(const Cycle *cycle, int32_t count, Step step)
{
    if (local_step(cycle, step) == step) {
        return STRATA_OK;
    }
    strata_solver *solver = cycle->solver;
    const size_t bytes = sizeof(double) * (size_t)count;
    TRY(host_copy(solver->context, solver->exchange, cycle->space.sums, bytes));
    TRY(exchange(solver, count));
    TRY(host_copy(solver->context, cycle->space.sums, solver->exchange, bytes));
    return take_step(cycle, step);
}

strata_status combine(const Cycle *cycle, Combination combination)
{
    const Step step = combination.step;
    combination.step = local_step(cycle, step);
    TRY(vector_ops(cycle->solver)->combine(cycle->solver->context, &cycle->space, &combination));
    return global_step(cycle, combination_sums(&combination), step);
}

strata_status pass_basis(const Cycle *cycle, BasisPass pass)
{
    const Step step = pass.step;
    pass.step = local_step(cycle, step);
    TRY(vector_ops(cycle->solver)->pass_basis(cycle->solver->context, &cycle->space, pass));
    return global_step(cycle, basis_pass_sums(&pass), step);
}

strata_status dots(const Cycle *cycle, const void *x, const void *first, int32_t count, Step step)
{
    return pass_basis(cycle,
                      (BasisPass){.w = (void *)x, .basis = first, .count = count, .step = step});
}

strata_status multiply(const Cycle *cycle, const void *x, void *y, const void *dot_with, Step step)
{
    strata_solver *solver = cycle->solver;
    const strata_matrix *matrix = solver->matrix;
    if (matrix != NULL) {
        const Spmv product = {matrix->type, matrix->pattern->csr, matrix->values, 1, x, 0, y};
        return vector_ops(solver)->multiply(solver->context, &cycle->space,
                                            matrix->pattern->spmv_plan, &product, dot_with, step);
    }
    TRY(defer_failure(solver,
                      callback_status(solver->callers.apply(solver->callers.user, x, y), "apply")));
    return step != STEP_NONE ? dots(cycle, y, dot_with, 1, step) : STRATA_OK;
}

strata_status precondition(const Cycle *cycle, const void *r, void *z)
{
    strata_solver *solver = cycle->solver;
    const strata_solver_options *options = &solver->options;
    if (options->precondition != NULL) {
        return defer_failure(
            solver, callback_status(options->precondition(options->user, r, z), "precondition"));
    }
    if (precond_is_diagonal(solver)) {
        return combine(cycle, (Combination){.out = z,
                                            .terms = {{1, NULL, r}},
                                            .term_scales = inverse_diagonal(solver)});
    }
    const SweepVectors vectors = {1, 1, dense_vector(r), dense_vector(z)};
    return solver->precond->methods->apply(solver->precond, STRATA_PLAIN, vectors);
}
