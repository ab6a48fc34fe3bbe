/* Systems that a method cannot solve: it must end promptly, say why, and never claim success. */
#include "support/solving.h"

#include <math.h>

static void check_finite(Solution solution, int64_t n)
{
    ck_assert_msg(isfinite(norm2(solution.x, n)) && isfinite(solution.report.residual),
                  "x is not finite [%s]", description());
}

/* CG and MINRES are not meant for it, and BiCGSTAB alone divides by zero. */
TEST_EACH(a_rotation_is_solved_or_breaks_down, EVERYWHERE, ALL_SOLVERS)
{
    strata_matrix *matrix = make_matrix(tridiagonal(2, -1, 0, 1));
    const strata_solver_options options = {.max_iterations = 100};
    const Solution solution = solve(any_solver(matrix, run, options), VECTOR(1, 0), NULL, 2);
    const strata_method method = any_method(run).method;
    check_finite(solution, 2);
    if (solution.report.converged) {
        ASSERT_CLOSE(solution.x, VECTOR(0, 1), 2, default_rtol());
    } else if (method != STRATA_METHOD_CG && method != STRATA_METHOD_MINRES) {
        ASSERT_EQUAL(method, STRATA_METHOD_BICGSTAB);
        ASSERT_REASON(solution, STRATA_REASON_BREAKDOWN);
    }
}

/* Whether the method meets an exact zero or a rounding error depends on b, so several are tried.
 * The matrix's zero is absent, and then stored. */
TEST_EACH(an_inconsistent_system_ends_with_a_finite_x, EVERYWHERE, 2 * ALL_SOLVERS)
{
    const HostCsr csr = DENSE(2, 2, 1, 0, 0, run >= ALL_SOLVERS);
    csr.values[1] = 0;
    strata_solver *solver = any_solver(make_matrix(csr), run, (strata_solver_options){0});
    for (int k = 0; k < 20; k++) {
        const Value *b = k == 0 ? VECTOR(1, 1) : random_vector(2);
        describe("run %d, b = [%.9g, %.9g]", run, creal(b[0]), creal(b[1]));
        const Solution solution = solve(solver, b, NULL, 2);
        ck_assert(!solution.report.converged);
        check_finite(solution, 2);
        ck_assert_int_le(solution.report.iterations, 100);
    }
}

TEST_EACH(a_lopsided_preconditioner_cannot_fake_success, EVERYWHERE, ALL_METHODS)
{
    const HostCsr identity = tridiagonal(2, 0, 1, 0);
    strata_precond *precond =
        make_precond(make_matrix(DENSE(2, 2, 1, 0, 0, 1e12)), STRATA_PRECOND_JACOBI);
    const Solution solution =
        solve(make_solver(make_matrix(identity), precond, any_method(run)), VECTOR(1, 1), NULL, 2);
    const double residual = true_residual(identity, VECTOR(1, 1), solution.x);
    ASSERT_EQUAL(solution.report.converged, residual <= default_rtol());
    ck_assert_double_eq_tol(solution.report.relative_residual, residual,
                            default_rtol() * (1 + residual));
}

static void check_stops_at_once(strata_solver *solver, const Value *b, const Value *guess)
{
    const Solution solution = solve(solver, b, guess, 3);
    ASSERT_REASON(solution, STRATA_REASON_NON_FINITE);
    ck_assert_int_le(solution.report.iterations, 1);
}

TEST_EACH(nan_or_inf_stops_a_solve_and_spoils_no_other, EVERYWHERE, 4 * ALL_METHODS)
{
    const double fault = run / ALL_METHODS % 2 == 0 ? NAN : -INFINITY;
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_solver_options options = any_method(run);
    options.use_guess = run >= 2 * ALL_METHODS;
    strata_solver *solver = make_solver(
        matrix, options.use_guess ? NULL : make_precond(matrix, STRATA_PRECOND_ILU), options);
    const Value *b = VECTOR(2, 4, 10);
    const Value *zeros = filled(0, 3);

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
    const Value *b = random_vector(ROWS);
    const Solution by_a = solve_with(tridiagonal(ROWS, -1, 1, -1), STRATA_PRECOND_NONE, cg, b);
    ASSERT_REASON(by_a, STRATA_REASON_INDEFINITE);
    ck_assert_int_le(by_a.report.iterations, 10);
    check_finite(by_a, ROWS);

    const HostCsr signs = tridiagonal(ROWS, 0, 1, 0);
    memcpy(signs.values, filled(-1, ROWS), sizeof(Value) * ROWS / 2);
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
    const Value *b = host_product(csr, STRATA_PLAIN, random_vector(ROWS));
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

TEST_EACH(an_indefinite_matrix_gives_no_false_success, EVERYWHERE, ALL_SOLVERS)
{
    enum { ROWS = 20 };
    const HostCsr csr = tridiagonal(ROWS, -1, 0.5, -1);
    const Value *b = random_vector(ROWS);
    const Solution solution =
        solve(any_solver(make_matrix(csr), run, (strata_solver_options){0}), b, NULL, ROWS);
    check_finite(solution, ROWS);
    if (any_method(run).method == STRATA_METHOD_CG) {
        ASSERT_REASON(solution, STRATA_REASON_INDEFINITE);
        ck_assert_int_le(solution.report.iterations, 10);
    } else if (solution.report.converged) {
        ck_assert_double_le(true_residual(csr, b, solution.x), 1.1 * default_rtol());
    } else {
        ASSERT_EQUAL(any_method(run).method, STRATA_METHOD_BICGSTAB);
    }
}

/* With ILU(0), and then with the solver's own choice, which must not search far. */
TEST_EACH(a_tolerance_below_rounding_ends_in_stagnation, EVERYWHERE, 2 * ALL_METHODS)
{
    const HostCsr csr = gallery_csr("grid2d", 13);
    strata_matrix *matrix = make_matrix(csr);
    strata_precond *precond = run < ALL_METHODS ? make_precond(matrix, STRATA_PRECOND_ILU) : NULL;
    strata_solver_options options = any_method(run);
    options.rtol = !fixture.is_wide ? 1e-12 : 1e-30;
    const Solution solution =
        solve(make_solver(matrix, precond, options), random_vector(csr.rows), NULL, csr.rows);
    ASSERT_REASON(solution, STRATA_REASON_STAGNATION);
    ck_assert_msg(solution.report.iterations <= (run < METHODS ? 300 : 700), "%s",
                  solution.report.account);
    ck_assert_double_le(solution.report.relative_residual, default_rtol());
    const char *advice = solution.report.advice;
    const bool blames_rounding = strstr(advice, "rounding") != NULL;
    ck_assert(run + 1 < 2 * ALL_METHODS || blames_rounding);
    ASSERT_EQUAL(strstr(advice, "f64") != NULL, blames_rounding && fixture.type == STRATA_F32);
    ASSERT_EQUAL(strstr(advice, "c128") != NULL, blames_rounding && fixture.type == STRATA_C64);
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

TEST(a_failed_call_leaves_no_earlier_success_in_the_report, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_precond *ilu = make_precond(matrix, STRATA_PRECOND_ILU);
    strata_solver *solver = make_solver(matrix, ilu, (strata_solver_options){0});
    const strata_solve_report success = solve(solver, VECTOR(2, 4, 10), NULL, 3).report;
    ck_assert(success.converged);
    void *x = device_nans(3);

    strata_solve_report report = success;
    REFUSED(strata_solver_solve(solver, STRATA_DEVICE, NULL, x, &report), "b is NULL");
    ck_assert(!report.converged && report.reason == STRATA_REASON_NOT_RUN);

    report = success;
    set_values(matrix, scaled_csr(matrix_t(), 0));
    OK(strata_precond_enqueue_update(ilu, matrix));
    FAILS(strata_solver_solve(solver, STRATA_DEVICE, DEVICE_VECTOR(2, 4, 10), x, &report),
          STRATA_ERROR_PIVOT, "row 0");
    ck_assert(!report.converged && report.reason == STRATA_REASON_NOT_RUN);
}

/* The square of either scale is past the range of a double, or for f32 of a float. */
TEST_EACH(the_scale_of_a_changes_no_count_without_a_preconditioner, EVERYWHERE, 2 * METHODS)
{
    const HostCsr csr = tridiagonal(60, -1, 2.5, -1);
    const int exponent = (fixture.is_wide ? 532 : 100) * (run < METHODS ? 1 : -1);
    const Value *b = cosines(csr.rows);
    const Solution plain = solve_with(csr, STRATA_PRECOND_NONE, method_options(run), b);
    const HostCsr extreme = scaled_csr(csr, ldexp(1, exponent));
    const strata_operator a = {sizeof a, csr.rows, apply_user_matrix, NULL, make_matrix(extreme)};
    strata_solver_options options = method_options(run);
    options.size = sizeof options;
    strata_solver *matrix_free = NULL;
    OK(strata_solver_create_matrix_free(fixture.context, fixture.type, &a, NULL, &options,
                                        &matrix_free));
    const Solution solutions[] = {solve_with(extreme, STRATA_PRECOND_NONE, options, b),
                                  solve(keep_solver(matrix_free), b, NULL, csr.rows)};
    for (int k = 0; k < COUNT_OF(solutions); k++) {
        ASSERT_REASON(solutions[k], STRATA_REASON_CONVERGED);
        ASSERT_EQUAL(solutions[k].report.iterations, plain.report.iterations);
        ASSERT_CLOSE(scaled(solutions[k].x, ldexp(1, exponent), csr.rows), plain.x, csr.rows,
                     10 * default_rtol());
    }
}
