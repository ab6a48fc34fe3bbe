/* Systems that a method cannot solve: it must end promptly, say why, and never claim success. */
#include "support/solving.h"

#include <math.h>

static void check_finite(Solution solution, int64_t n)
{
    ck_assert_msg(isfinite(norm2(solution.x, n)) && isfinite(solution.report.residual),
                  "x is not finite [%s]", description());
}

TEST_EACH(a_rotation_is_solved_or_breaks_down, EVERYWHERE, 3)
{
    const Solution solution = solve_with(tridiagonal(2, -1, 0, 1), STRATA_PRECOND_NONE,
                                         method_options(run + 1), VECTOR(1, 0));
    if (solution.report.method == STRATA_METHOD_BICGSTAB) {
        ASSERT_REASON(solution, STRATA_REASON_BREAKDOWN);
        check_finite(solution, 2);
    } else {
        ASSERT_VALUES(solution.x, 0, 1);
    }
}

/* Whether the method meets an exact zero or a rounding error depends on b, so several are tried. */
TEST_EACH(an_inconsistent_system_ends_with_a_finite_x, EVERYWHERE, METHODS)
{
    strata_matrix *matrix = make_matrix(DENSE(2, 2, 1, 0, 0, 0));
    strata_solver *solver = make_solver(matrix, NULL, method_options(run));
    for (int k = 0; k < 40; k++) {
        const double *b = k == 0 ? VECTOR(1, 1) : random_vector(2);
        describe("method %d, b = [%.9g, %.9g]", run, b[0], b[1]);
        const Solution solution = solve(solver, b, NULL, 2);
        ck_assert(!solution.report.converged);
        check_finite(solution, 2);
        ck_assert_int_le(solution.report.iterations, 100);
    }
}

TEST_EACH(a_lopsided_preconditioner_cannot_fake_success, EVERYWHERE, METHODS)
{
    const HostCsr identity = tridiagonal(2, 0, 1, 0);
    strata_precond *precond =
        make_precond(make_matrix(DENSE(2, 2, 1, 0, 0, 1e12)), STRATA_PRECOND_JACOBI);
    const Solution solution = solve(
        make_solver(make_matrix(identity), precond, method_options(run)), VECTOR(1, 1), NULL, 2);
    const double residual = true_residual(identity, VECTOR(1, 1), solution.x);
    ASSERT_EQUAL(solution.report.converged, residual <= default_rtol());
    ck_assert_double_eq_tol(solution.report.relative_residual, residual,
                            default_rtol() * (1 + residual));
}

static void check_stops_at_once(strata_solver *solver, const double *b, const double *guess)
{
    const Solution solution = solve(solver, b, guess, 3);
    ASSERT_REASON(solution, STRATA_REASON_NON_FINITE);
    ck_assert_int_le(solution.report.iterations, 1);
}

TEST_EACH(nan_or_inf_stops_a_solve_and_spoils_no_other, EVERYWHERE, 4 * METHODS)
{
    const double fault = run / METHODS % 2 == 0 ? NAN : -INFINITY;
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_solver_options options = method_options(run);
    options.use_guess = run >= 2 * METHODS;
    strata_solver *solver = make_solver(
        matrix, options.use_guess ? NULL : make_precond(matrix, STRATA_PRECOND_ILU), options);
    const double *b = VECTOR(2, 4, 10);
    const double *zeros = filled(0, 3);

    check_stops_at_once(solver, VECTOR(2, fault, 10), zeros);
    if (options.use_guess) {
        check_stops_at_once(solver, b, VECTOR(0, 0, fault));
    }
    for (int32_t e = 2; e <= 3; e++) {
        const HostCsr bad = matrix_t();
        bad.values[e] = fault;
        set_values(matrix, bad);
        check_stops_at_once(solver, b, zeros);
    }
    set_values(matrix, matrix_t());
    const Solution good = solve(solver, b, zeros, 3);
    ck_assert_int_le(good.report.iterations, options.use_guess ? 3 : 1);
    ASSERT_CLOSE(good.x, VECTOR(1, 2, 3), 3, default_rtol());
}

TEST(cg_says_when_a_or_m_is_indefinite, EVERYWHERE)
{
    enum { ROWS = 200 };
    const strata_solver_options cg = {.method = STRATA_METHOD_CG};
    const double *b = random_vector(ROWS);
    const Solution by_a = solve_with(tridiagonal(ROWS, -1, 1, -1), STRATA_PRECOND_NONE, cg, b);
    ASSERT_REASON(by_a, STRATA_REASON_INDEFINITE);
    ck_assert_int_le(by_a.report.iterations, 10);
    check_finite(by_a, ROWS);

    const HostCsr signs = tridiagonal(ROWS, 0, 1, 0);
    memcpy(signs.values, filled(-1, ROWS), sizeof(double) * ROWS / 2);
    strata_precond *precond = make_precond(make_matrix(signs), STRATA_PRECOND_JACOBI);
    const Solution by_m =
        solve(make_solver(make_matrix(tridiagonal(ROWS, -1, 4, -1)), precond, cg), b, NULL, ROWS);
    ASSERT_REASON(by_m, STRATA_REASON_INDEFINITE);
}

TEST(minres_takes_an_indefinite_a_but_not_such_an_m, EVERYWHERE)
{
    enum { ROWS = 200 };
    const strata_solver_options minres = {.method = STRATA_METHOD_MINRES};
    const HostCsr csr = tridiagonal(ROWS, -1, 0.7, -1);
    const double *b = host_product(csr, STRATA_PLAIN, random_vector(ROWS));
    const Solution solution = solve_with(csr, STRATA_PRECOND_JACOBI, minres, b);
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    ck_assert_double_le(true_residual(csr, b, solution.x), 1.1 * default_rtol());
    ASSERT_REASON(solve_with(scaled_csr(csr, -1), STRATA_PRECOND_JACOBI, minres, b),
                  STRATA_REASON_INDEFINITE);
}

TEST(cg_takes_a_negative_definite_matrix, EVERYWHERE)
{
    const Solution solution = solve_with(scaled_csr(matrix_t(), -1), STRATA_PRECOND_JACOBI,
                                         method_options(0), VECTOR(2, 4, 10));
    ASSERT_CLOSE(solution.x, VECTOR(-1, -2, -3), 3, default_rtol());
}

TEST_EACH(a_tolerance_below_rounding_ends_in_stagnation, EVERYWHERE, METHODS)
{
    const HostCsr csr = gallery_csr("grid2d", 13);
    strata_solver_options options = method_options(run);
    options.rtol = fixture.type == STRATA_F32 ? 1e-12 : 1e-30;
    const Solution solution = solve_with(csr, STRATA_PRECOND_ILU, options, random_vector(csr.rows));
    ASSERT_REASON(solution, STRATA_REASON_STAGNATION);
    ck_assert_int_le(solution.report.iterations, 300);
    ck_assert_double_le(solution.report.relative_residual, default_rtol());
}

/* On a cyclic shift of n rows, GMRES gains nothing before step n. */
TEST_EACH(gmres_notices_that_its_restarts_gain_nothing, EVERYWHERE, 2)
{
    const HostCsr shift = DENSE(4, 4, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0);
    strata_solver_options options = {
        .method = run == 0 ? STRATA_METHOD_GMRES : STRATA_METHOD_FGMRES, .restart = 3};
    const Solution stuck = solve_with(shift, STRATA_PRECOND_NONE, options, VECTOR(1, 0, 0, 0));
    ASSERT_REASON(stuck, STRATA_REASON_STAGNATION);
    ck_assert_int_le(stuck.report.iterations, 9);
    options.restart = 4;
    ASSERT_VALUES(solve_with(shift, STRATA_PRECOND_NONE, options, VECTOR(1, 0, 0, 0)).x, 0, 0, 0,
                  1);
}
