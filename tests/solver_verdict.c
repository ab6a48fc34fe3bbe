/* Success in f32, at tolerances that rounding A x to f32 would hide. */
#include "support/solving.h"

/* No scope means f32 alone, so the tests run once on each back end and switch to it. */
static Solution solve_in_f32(HostCsr csr, const double *b, const double *guess,
                             strata_solver_options options)
{
    fixture.type = STRATA_F32;
    fixture.value_bytes = sizeof(float);
    options.use_guess = guess != NULL;
    options.rtol = 1e-12;
    return solve(make_solver(make_matrix(csr), NULL, options), b, guess, csr.rows);
}

/* 3 times the f32 nearest to a third is 1 + 2^-25, which rounds to 1. */
TEST_EACH(a_residual_that_rounds_to_zero_is_no_success, F64_ONLY, 2 * ALL_METHODS)
{
    enum { ROWS = 700 };
    const double *guess = run < ALL_METHODS ? NULL : filled(1.0F / 3, ROWS);
    const Solution solution =
        solve_in_f32(tridiagonal(ROWS, 0, 3, 0), filled(1, ROWS), guess, any_method(run));
    ASSERT_REASON(solution, STRATA_REASON_STAGNATION);
    ck_assert_double_eq_tol(solution.report.relative_residual, 0x1p-25, 1e-12);
    ASSERT_CLOSE(solution.x, filled(1.0F / 3, ROWS), ROWS, 0);
}

TEST(an_exact_solution_is_still_a_success, F64_ONLY)
{
    const Solution solution =
        solve_in_f32(matrix_t(), VECTOR(2, 4, 10), VECTOR(1, 2, 3), (strata_solver_options){0});
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    ck_assert_double_eq(solution.report.residual, 0);
}
