/* Operators and preconditioners that the caller applies. */
#include "support/solving.h"

#include <stdlib.h>

typedef struct {
    strata_matrix *matrix;
    strata_precond *preconds[2];
    int64_t calls;
    int64_t fail_at; /* The call of either kind that fails, from 1. */
} Callbacks;

static int32_t outcome(Callbacks *callbacks, strata_status status)
{
    return ++callbacks->calls == callbacks->fail_at ? 42 : (int32_t)status;
}

static int32_t apply_matrix(void *user, const void *x, void *y)
{
    Callbacks *callbacks = user;
    return outcome(callbacks, strata_matrix_apply(callbacks->matrix, STRATA_PLAIN, 1, x, 0, y));
}

/* If there are two, they take turns. */
static int32_t apply_precond(void *user, const void *x, void *y)
{
    Callbacks *callbacks = user;
    strata_precond *precond =
        callbacks->preconds[callbacks->preconds[1] ? callbacks->calls % 2 : 0];
    return x == y ? -1 : outcome(callbacks, strata_precond_apply(precond, STRATA_PLAIN, x, y));
}

static strata_solver *matrix_free(Callbacks *callbacks, strata_precond *precond,
                                  strata_solver_options options)
{
    const strata_operator matrix = {sizeof matrix, view_of(callbacks->matrix).rows, apply_matrix,
                                    NULL, callbacks};
    options.size = sizeof options;
    options.user = callbacks;
    strata_solver *solver = NULL;
    OK(strata_solver_create_matrix_free(fixture.context, fixture.type, &matrix, precond, &options,
                                        &solver));
    return keep_solver(solver);
}

TEST_EACH(callbacks_solve_as_the_handles_do, EVERYWHERE, METHODS)
{
    const HostCsr csr = gallery_csr("grid2d", 13);
    const Value *b = host_product(csr, STRATA_PLAIN, cosines(csr.rows));
    Callbacks callbacks = {.matrix = make_matrix(csr)};
    strata_precond *ic = callbacks.preconds[0] = make_precond(callbacks.matrix, STRATA_PRECOND_IC);
    const Solution wanted = solve_with(csr, STRATA_PRECOND_IC, method_options(run), b);
    strata_solver_options options = method_options(run);
    options.precondition = apply_precond;
    options.user = &callbacks;
    strata_solver *solvers[] = {matrix_free(&callbacks, ic, method_options(run)),
                                matrix_free(&callbacks, NULL, options),
                                make_solver(callbacks.matrix, NULL, options)};
    for (int k = 0; k < COUNT_OF(solvers); k++) {
        const Solution solution = solve(solvers[k], b, NULL, csr.rows);
        ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
        ASSERT_EQUAL(solution.report.precond_kind,
                     k == 0 ? STRATA_PRECOND_IC : STRATA_PRECOND_NONE);
        ck_assert_int_le(llabs(solution.report.iterations - wanted.report.iterations), 1);
        ck_assert_double_le(true_residual(csr, b, solution.x), 1.1 * default_rtol());
    }
}

TEST(an_operator_alone_gets_gmres, EVERYWHERE)
{
    Callbacks callbacks = {.matrix = make_matrix(matrix_t())};
    const Solution solution =
        solve(matrix_free(&callbacks, NULL, (strata_solver_options){0}), VECTOR(2, 4, 10), NULL, 3);
    ASSERT_EQUAL(solution.report.method, STRATA_METHOD_GMRES);
    ASSERT_CLOSE(solution.x, VECTOR(1, 2, 3), 3, default_rtol());
}

/* Plain GMRES would claim a residual that the true one does not follow, and need restarts. */
TEST(a_preconditioner_that_varies_gets_fgmres, EVERYWHERE)
{
    const HostCsr csr = gallery_csr("convdiff3d", 7);
    const Value *b = random_vector(csr.rows);
    Callbacks callbacks = {.matrix = make_matrix(csr)};
    callbacks.preconds[0] = make_precond(callbacks.matrix, STRATA_PRECOND_ILU);
    callbacks.preconds[1] = make_precond(callbacks.matrix, STRATA_PRECOND_JACOBI);
    strata_solver_options options = {.precondition = apply_precond, .user = &callbacks};
    const Solution flexible =
        solve(make_solver(callbacks.matrix, NULL, options), b, NULL, csr.rows);
    ASSERT_EQUAL(flexible.report.method, STRATA_METHOD_FGMRES);
    ASSERT_REASON(flexible, STRATA_REASON_CONVERGED);
    ck_assert_int_le(flexible.report.iterations, 30);

    options.method = STRATA_METHOD_GMRES;
    options.max_iterations = 30;
    const Solution rigid = solve(make_solver(callbacks.matrix, NULL, options), b, NULL, csr.rows);
    ck_assert(!rigid.report.converged);
}

TEST_EACH(any_callback_may_fail_and_the_solver_goes_on_working, EVERYWHERE, METHODS)
{
    Callbacks callbacks = {.matrix = make_matrix(matrix_t())};
    callbacks.preconds[0] = make_precond(callbacks.matrix, STRATA_PRECOND_JACOBI);
    strata_solver_options options = method_options(run);
    options.precondition = apply_precond;
    strata_solver *solver = matrix_free(&callbacks, NULL, options);
    const Value *b = VECTOR(2, 4, 10);
    const Solution wanted = solve(solver, b, NULL, 3);
    for (int64_t k = callbacks.calls; k > 0; k--) {
        callbacks.calls = 0;
        callbacks.fail_at = k;
        strata_solve_report report = {.size = sizeof report};
        FAILS(strata_solver_solve(solver, STRATA_DEVICE, to_device(b, 3), device_nans(3), &report),
              STRATA_ERROR_CALLBACK, "callback returned 42");
        ASSERT_EQUAL(callbacks.calls, k);
        ASSERT_CLOSE(solve(solver, b, NULL, 3).x, wanted.x, 3, 0);
    }
}
