/* Krylov solves that go well, and the options that steer them. */
#include "support/solving.h"

#include <float.h>
#include <math.h>

typedef struct {
    HostCsr csr;
    int32_t n;
    const Value *x;
    const Value *b;
} Problem;

static Problem problem_of(const char *name, int64_t size)
{
    const HostCsr csr = with_phases(real_gallery_csr(name, size), 1);
    const Value *x = cosines(csr.rows);
    return (Problem){csr, csr.rows, x, host_product(csr, STRATA_PLAIN, x)};
}

static Problem small_grid(void)
{
    return problem_of("grid2d", 13);
}

static void check_solved(Problem problem, Solution solution)
{
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    const strata_solve_report report = solution.report;
    ck_assert_double_le(report.relative_residual, default_rtol());
    ck_assert_double_eq_tol(report.relative_residual,
                            true_residual(problem.csr, problem.b, solution.x),
                            0.03 * default_rtol());
    ck_assert_double_eq_tol(report.residual / norm2(problem.b, problem.n), report.relative_residual,
                            1e-3 * default_rtol());
}

TEST_EACH(every_method_with_every_preconditioner, HALVED, 4 * METHODS)
{
    const Problem problem = problem_of("grid3d-7", 15);
    const strata_precond_kind kind = (strata_precond_kind)(run / METHODS);
    const Solution solution = solve_with(problem.csr, kind, method_options(run), problem.b);
    check_solved(problem, solution);
    ASSERT_EQUAL(solution.report.method, method_options(run).method);
    ASSERT_EQUAL(solution.report.precond_kind, kind);

    switch_to_cpu();
    const double wanted =
        (double)solve_with(problem.csr, kind, method_options(run), problem.b).report.iterations;
    const double slack = solution.report.method == STRATA_METHOD_BICGSTAB ? 0.3 : 0.1;
    ck_assert_double_eq_tol((double)solution.report.iterations, wanted, slack * wanted + 2.5);
}

/* Long enough that a reduction takes every block of a GPU, more than once. */
TEST_EACH(long_vectors, EVERYWHERE, METHODS)
{
    const HostCsr csr = tridiagonal(300007, 0, 1, 0);
    for (int32_t row = 0; row < csr.rows; row++) {
        csr.values[row] = row == csr.rows - 1 ? 4 : 1 + row % 2;
    }
    const Value *x = random_vector(csr.rows);
    const Solution solution = solve_with(csr, STRATA_PRECOND_NONE, method_options(run),
                                         host_product(csr, STRATA_PLAIN, x));
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    ck_assert_int_le(solution.report.iterations, 3);
    ASSERT_CLOSE(solution.x, x, csr.rows, 1e3 * default_rtol());
}

TEST_EACH(gmres_restarts_at_any_length, EVERYWHERE, 8)
{
    const int64_t restarts[] = {1, 5, 33, 1000};
    const Problem problem = problem_of("convdiff3d", 9);
    const strata_solver_options options = {.method =
                                               run < 4 ? STRATA_METHOD_GMRES : STRATA_METHOD_FGMRES,
                                           .restart = restarts[run % 4]};
    check_solved(problem, solve_with(problem.csr, STRATA_PRECOND_JACOBI, options, problem.b));
}

/* With no restart, n steps span the space, but only if the basis has stayed orthogonal. */
TEST(a_long_basis_stays_orthogonal, EVERYWHERE)
{
    enum { ROWS = 100 };
    const HostCsr csr = tridiagonal(ROWS, 0, 1, 0);
    for (int32_t row = 0; row < ROWS; row++) {
        csr.values[row] = pow(fixture.is_wide ? 1e-8 : 1e-3, (double)row / ROWS);
    }
    const strata_solver_options options = {
        .method = STRATA_METHOD_GMRES, .restart = ROWS, .rtol = 100 * default_rtol()};
    const Solution solution = solve_with(csr, STRATA_PRECOND_NONE, options, filled(1, ROWS));
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    ck_assert(solution.report.iterations > 32 && solution.report.iterations <= ROWS);
}

TEST_EACH(a_zero_b_or_an_exact_guess_takes_no_step, EVERYWHERE, ALL_SOLVERS)
{
    strata_solver *solver =
        any_solver(make_matrix(matrix_t()), run, (strata_solver_options){.use_guess = 1});
    const Solution zero = solve(solver, VECTOR(0, 0, 0), VECTOR(5, NAN, 7), 3);
    const Solution exact = solve(solver, VECTOR(2, 4, 10), VECTOR(1, 2, 3), 3);
    ck_assert(zero.report.converged && exact.report.converged);
    ASSERT_EQUAL(zero.report.iterations + exact.report.iterations, 0);
    ck_assert(zero.report.residual == 0 && zero.report.relative_residual == 0);
    ASSERT_VALUES(zero.x, 0, 0, 0);
    ASSERT_VALUES(exact.x, 1, 2, 3);
}

static void check_one_step(Solution solution)
{
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    ASSERT_EQUAL(solution.report.iterations, 1);
    ASSERT_VALUES(solution.x, 1, 2, 3);
}

TEST_EACH(a_multiple_of_the_identity_takes_one_step, EVERYWHERE, ALL_SOLVERS)
{
    strata_matrix *matrix = make_matrix(tridiagonal(3, 0, 2, 0));
    check_one_step(
        solve(any_solver(matrix, run, (strata_solver_options){0}), VECTOR(2, 4, 6), NULL, 3));
}

TEST_EACH(an_exact_preconditioner_takes_one_step, EVERYWHERE, ALL_METHODS)
{
    check_one_step(solve_with(matrix_t(), STRATA_PRECOND_ILU, any_method(run), VECTOR(2, 4, 10)));
}

TEST_EACH(a_good_guess_saves_iterations, EVERYWHERE, METHODS)
{
    const Problem problem = small_grid();
    strata_matrix *matrix = make_matrix(problem.csr);
    strata_solver_options options = method_options(run);
    const Value *guess = scaled(problem.x, 1 + 100 * default_rtol(), problem.n);
    const Solution cold = solve(make_solver(matrix, NULL, options), problem.b, guess, problem.n);
    options.use_guess = 1;
    const Solution warm = solve(make_solver(matrix, NULL, options), problem.b, guess, problem.n);
    check_solved(problem, warm);
    ck_assert_int_gt(warm.report.iterations, 0);
    ck_assert_int_lt(warm.report.iterations, cold.report.iterations);
}

TEST_EACH(host_vectors_give_the_same_bits, EVERYWHERE, 2)
{
    const Problem problem = small_grid();
    strata_solver *solver =
        make_solver(make_matrix(problem.csr), NULL, (strata_solver_options){.use_guess = run});
    const Value *guess = random_vector(problem.n);
    void *x = to_typed(guess, problem.n);
    strata_solve_report report = {.size = sizeof report};
    OK(strata_solver_solve(solver, STRATA_HOST, to_typed(problem.b, problem.n), x, &report));
    check_solved(problem, (Solution){report, from_typed(x, problem.n)});
    /* A second solve would start from what won the first. */
    solver = make_solver(make_matrix(problem.csr), NULL, (strata_solver_options){.use_guess = run});
    ASSERT_CLOSE(from_typed(x, problem.n), solve(solver, problem.b, guess, problem.n).x, problem.n,
                 0);
}

TEST_EACH(the_scale_of_b_changes_nothing, EVERYWHERE, ALL_SOLVERS)
{
    const Problem problem = small_grid();
    strata_solver *solver = any_solver(make_matrix(problem.csr), run, (strata_solver_options){0});
    const Solution unscaled = solve(solver, problem.b, NULL, problem.n);
    const int exponents[2][4] = {{40, -40, 90, -90}, {200, -200, 900, -900}};
    for (int k = 0; k < 4; k++) {
        const double scale = ldexp(1, exponents[fixture.is_wide][k]);
        const Solution solution =
            solve(solver, scaled(problem.b, scale, problem.n), NULL, problem.n);
        ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
        ASSERT_EQUAL(solution.report.iterations, unscaled.report.iterations);
        ASSERT_CLOSE(solution.x, scaled(unscaled.x, scale, problem.n), problem.n,
                     10 * default_rtol());
    }
}

TEST_EACH(the_scale_of_a_changes_little, EVERYWHERE, 2 * METHODS)
{
    Problem problem = small_grid();
    problem.csr = scaled_csr(problem.csr, ldexp(1, run < METHODS ? 60 : -60));
    problem.b = host_product(problem.csr, STRATA_PLAIN, problem.x);
    check_solved(problem,
                 solve_with(problem.csr, STRATA_PRECOND_NONE, method_options(run), problem.b));
    check_solved(problem,
                 solve_with(problem.csr, STRATA_PRECOND_IC, method_options(run), problem.b));
}

TEST_EACH(either_tolerance_is_enough, EVERYWHERE, METHODS)
{
    const Problem problem = small_grid();
    strata_solver_options options = method_options(run);
    options.rtol = 1e-2;
    const Solution relative = solve_with(problem.csr, STRATA_PRECOND_JACOBI, options, problem.b);
    ASSERT_REASON(relative, STRATA_REASON_CONVERGED);
    ck_assert(relative.report.relative_residual <= 1e-2 &&
              relative.report.relative_residual > 1e-4);
    options.rtol = DBL_MIN;
    options.atol = 1e-2 * norm2(problem.b, problem.n);
    const Solution absolute = solve_with(problem.csr, STRATA_PRECOND_JACOBI, options, problem.b);
    ASSERT_REASON(absolute, STRATA_REASON_CONVERGED);
    ASSERT_EQUAL(absolute.report.iterations, relative.report.iterations);
}

typedef struct {
    int64_t stop_at;
    int64_t calls;
    int64_t out_of_turn;
    double first;
    double latest;
    double sum;
} History;

static int32_t record(void *user, int64_t iteration, double relative_residual)
{
    History *history = user;
    history->out_of_turn += iteration != history->calls++;
    history->first = iteration == 0 ? relative_residual : history->first;
    history->latest = relative_residual;
    history->sum += relative_residual;
    return iteration == history->stop_at;
}

static Solution monitored(Problem problem, strata_solver_options options, History *history)
{
    options.monitor = record;
    options.user = history;
    const Solution solution = solve_with(problem.csr, STRATA_PRECOND_JACOBI, options, problem.b);
    ASSERT_EQUAL(history->calls, solution.report.iterations + 1);
    ASSERT_EQUAL(history->out_of_turn, 0);
    ASSERT_VALUES(VECTOR(history->first), 1);
    return solution;
}

TEST_EACH(a_monitor_sees_every_iteration_and_changes_nothing, EVERYWHERE, METHODS)
{
    const Problem problem = small_grid();
    History history = {.stop_at = -1};
    const Solution solution = monitored(problem, method_options(run), &history);
    check_solved(problem, solution);
    ck_assert_double_le(history.latest, default_rtol());
    ASSERT_CLOSE(solution.x,
                 solve_with(problem.csr, STRATA_PRECOND_JACOBI, method_options(run), problem.b).x,
                 problem.n, 0);
}

/* More iterations than the device's ring of residuals holds. */
TEST_EACH(a_lagging_monitor_sees_the_same_residuals, EVERYWHERE, METHODS)
{
    enum { ROWS = 2000, ITERATIONS = 500 };
    const Problem problem = {
        .csr = tridiagonal(ROWS, -1, 2, -1), .n = ROWS, .b = random_vector(ROWS)};
    strata_solver_options options = method_options(run);
    options.max_iterations = ITERATIONS;
    History prompt = {.stop_at = -1};
    const Solution wanted = monitored(problem, options, &prompt);
    ASSERT_EQUAL(wanted.report.iterations, ITERATIONS);

    options.monitor_may_lag = 1;
    History lagging = {.stop_at = -1};
    ASSERT_CLOSE(monitored(problem, options, &lagging).x, wanted.x, ROWS, 0);
    ck_assert(lagging.sum == prompt.sum);

    History stopping = {.stop_at = 200};
    options.monitor = record;
    options.user = &stopping;
    const Solution late = solve_with(problem.csr, STRATA_PRECOND_JACOBI, options, problem.b);
    ASSERT_REASON(late, STRATA_REASON_STOPPED);
    ASSERT_EQUAL(stopping.calls, 201);
    ck_assert(late.report.iterations >= 200 && late.report.iterations <= 335);
}

TEST_EACH(a_monitor_or_a_limit_stops_with_the_iterate_so_far, EVERYWHERE, METHODS)
{
    const Problem problem = small_grid();
    strata_solver_options options = method_options(run);
    options.restart = 2;
    History history = {.stop_at = 3};
    const Solution stopped = monitored(problem, options, &history);
    ASSERT_REASON(stopped, STRATA_REASON_STOPPED);
    ASSERT_EQUAL(stopped.report.iterations, 3);
    const double residual = true_residual(problem.csr, problem.b, stopped.x);
    ck_assert_double_eq_tol(history.latest, residual, default_rtol());
    ck_assert_double_eq_tol(stopped.report.relative_residual, residual, default_rtol());

    History at_once = {.stop_at = 0};
    const Solution untouched = monitored(problem, options, &at_once);
    ASSERT_REASON(untouched, STRATA_REASON_STOPPED);
    ASSERT_CLOSE(untouched.x, filled(0, problem.n), problem.n, 0);

    options.max_iterations = 3;
    const Solution limited = solve_with(problem.csr, STRATA_PRECOND_JACOBI, options, problem.b);
    ASSERT_REASON(limited, STRATA_REASON_ITERATION_LIMIT);
    ASSERT_EQUAL(limited.report.iterations, 3);
    ASSERT_CLOSE(limited.x, stopped.x, problem.n, 0);
}

TEST_EACH(a_preconditioner_may_lag_or_come_from_another_matrix, EVERYWHERE, METHODS)
{
    strata_matrix *matrix = make_matrix(tridiagonal(3, -1, 9, -1));
    strata_precond *own = make_precond(matrix, STRATA_PRECOND_IC);
    strata_precond *other = make_precond(make_matrix(tridiagonal(3, 0, 4, 0)), STRATA_PRECOND_IC);
    strata_solver *solvers[] = {make_solver(matrix, own, method_options(run)),
                                make_solver(matrix, other, method_options(run))};
    set_values(matrix, matrix_t());
    for (int k = 0; k < COUNT_OF(solvers); k++) {
        const Solution solution = solve(solvers[k], VECTOR(2, 4, 10), NULL, 3);
        ASSERT_CLOSE(solution.x, VECTOR(1, 2, 3), 3, 10 * default_rtol());
        ck_assert_int_gt(solution.report.iterations, 1);
    }
    OK(strata_precond_update(own, matrix));
    ASSERT_EQUAL(solve(solvers[0], VECTOR(2, 4, 10), NULL, 3).report.iterations, 1);
}

/* A monitor makes the host look after every iteration. Without one it runs ahead, by graphs or not.
 */
TEST_EACH(how_often_the_host_looks_changes_no_bit, HALVED, 2 * METHODS)
{
    const Problem problem = problem_of("aniso2d", 40);
    strata_matrix *matrix = make_matrix(problem.csr);
    strata_precond *precond =
        run < METHODS ? make_precond(matrix, STRATA_PRECOND_JACOBI)
                      : make_precond_with(matrix, STRATA_PRECOND_IC,
                                          (strata_precond_options){.relative_shift = 1});
    strata_solver_options options = method_options(run);
    options.restart = 11;
    options.max_iterations = 101;
    strata_solver *replaying = make_solver(matrix, precond, options);
    options.without_graphs = 1;
    strata_solver *launching = make_solver(matrix, precond, options);
    History history = {.stop_at = -1};
    options.monitor = record;
    options.user = &history;
    const Solution watched =
        solve(make_solver(matrix, precond, options), problem.b, NULL, problem.n);
    ck_assert_int_gt(watched.report.iterations, 10);
    for (int k = 0; k < 5; k++) {
        const Solution other = solve(k == 0 ? launching : replaying, problem.b, NULL, problem.n);
        ASSERT_EQUAL(other.report.iterations, watched.report.iterations);
        ASSERT_SAME_BYTES(other.x, watched.x, sizeof(Value) * (size_t)problem.n);
    }
}

TEST_EACH(one_solver_follows_new_values_and_right_sides, EVERYWHERE, 2 * METHODS)
{
    Problem problem = small_grid();
    strata_matrix *matrix = make_matrix(problem.csr);
    strata_precond *precond =
        make_precond(matrix, run < METHODS ? STRATA_PRECOND_JACOBI : STRATA_PRECOND_IC);
    strata_solver *solver = make_solver(matrix, precond, method_options(run));
    for (int round = 0; round < 6; round++) {
        problem.csr = scaled_csr(problem.csr, 3);
        problem.b = host_product(problem.csr, STRATA_PLAIN, random_vector(problem.n));
        set_values(matrix, problem.csr);
        OK(strata_precond_update(precond, matrix));
        check_solved(problem, solve(solver, problem.b, NULL, problem.n));
    }
}

/* On a GPU, a second kernel adds up the dot product that comes with so long a product. */
TEST(a_large_matrix_takes_the_same_steps_as_on_the_cpu, GPU_ONLY)
{
    const Problem problem = problem_of("grid3d-27", 60);
    const strata_solver_options options = {.method = STRATA_METHOD_BICGSTAB, .max_iterations = 2};
    const Solution got = solve_with(problem.csr, STRATA_PRECOND_JACOBI, options, problem.b);
    switch_to_cpu();
    ASSERT_CLOSE(got.x, solve_with(problem.csr, STRATA_PRECOND_JACOBI, options, problem.b).x,
                 problem.n, 100 * fixture.tolerance);
}

/* Its long row is shared between the blocks of a GPU's product, whose order varies. */
TEST_EACH(an_arrow_matrix_gives_the_same_bits_each_time, EVERYWHERE, 2)
{
    const int32_t n = run == 0 ? 9001 : 600011;
    HostCsr csr = empty_csr(n, n, 3 * (int64_t)n);
    for (int32_t column = 0; column < n; column++) {
        append_entry(&csr, column, column == 0 ? 2 : -1.0 / n);
    }
    end_row(&csr, 0);
    for (int32_t row = 1; row < n; row++) {
        append_entry(&csr, 0, -1.0 / n);
        append_entry(&csr, row, 1 + row % 3);
        end_row(&csr, row);
    }
    const Value *b = random_vector(n);
    strata_matrix *matrix = make_matrix(csr);
    strata_solver *solver =
        make_solver(matrix, make_precond(matrix, STRATA_PRECOND_NONE), method_options(0));
    const Solution first = solve(solver, b, NULL, n);
    ck_assert_double_le(true_residual(csr, b, first.x), 1.1 * default_rtol());
    ck_assert_int_le(first.report.iterations, 6);
    for (int k = 0; k < (fixture.backend == STRATA_BACKEND_GPU ? 10 : 1); k++) {
        ASSERT_SAME_BYTES(solve(solver, b, NULL, n).x, first.x, sizeof(Value) * (size_t)n);
    }
}
