/* Singular systems: a stated null space, and a b outside the range. */
#include "support/physics.h"

#include <math.h>

enum { EDGE = 40, CELLS = EDGE * EDGE };

static Value mean_of(const Value *values, int32_t n)
{
    return inner_product(filled(1.0 / n, n), values, n);
}

/* Noise whose part along the constants is about `offset` of its norm. */
static Value *noise_with_mean(double offset)
{
    Value *b = random_vector(CELLS);
    const Value shift = offset * norm2(b, CELLS) / EDGE - mean_of(b, CELLS);
    for (int32_t row = 0; row < CELLS; row++) {
        b[row] += shift;
    }
    return b;
}

static void check_called_inconsistent(Solution solution)
{
    const strata_solve_report report = solution.report;
    ck_assert_msg(!report.converged && report.inconsistent &&
                      strstr(report.account, "b is inconsistent") != NULL &&
                      strstr(report.advice, "inconsistent") != NULL,
                  "%s [%s]", report.account, description());
}

static const char *const solvers[] = {"", "method=cg precond=amg", "method=cg precond=jacobi",
                                      "method=minres precond=none", "method=gmres precond=amg"};

TEST_EACH(an_inconsistent_b_is_called_so_and_gets_the_least_residual, HALVED, 2 * COUNT_OF(solvers))
{
    const double offset = run % 2 == 0 ? 10 * default_rtol() : 0.1;
    const HostCsr csr = neumann(EDGE, 1);
    const Value *b = noise_with_mean(offset);
    const Solution solution =
        solve(solver_from(make_matrix(csr), solvers[run / 2]), b, NULL, CELLS);
    check_called_inconsistent(solution);
    ck_assert_double_le(true_residual(csr, b, solution.x), 1.2 * offset);
    ck_assert_double_eq_tol(solution.report.relative_residual / offset, 1, 0.2);
}

/* How far CG strays before it fails depends on rounding, and so on b. */
TEST(each_of_many_inconsistent_sides_is_found, F64_ONLY)
{
    strata_solver *solver = solver_from(make_matrix(neumann(EDGE, 1)), "method=cg precond=amg");
    for (int k = 0; k < 40; k++) {
        check_called_inconsistent(solve(solver, noise_with_mean(10 * default_rtol()), NULL, CELLS));
    }
}

/* For one b in 200, the search for a null vector keeps under a thousandth of the residual. */
TEST(a_side_whose_null_part_nearly_cancels_is_found_inconsistent, REAL_ONLY)
{
    strata_solver *solver = solver_from(make_matrix(neumann(EDGE, 1)), "method=cg precond=amg");
    for (int k = 0; k < 140; k++) {
        check_called_inconsistent(solve(solver, noise_with_mean(0.1), NULL, CELLS));
    }
}

TEST_EACH(inconsistency_is_found_without_symmetry_and_in_a_loose_part, WIDE_ONLY, 4)
{
    const HostCsr matrices[] = {neumann(EDGE, 100), DENSE(2, 2, 1, 1, 3, 3), truss(16, false).csr,
                                side_by_side(diffusion(EDGE, 1, 1), neumann(4, 1))};
    const HostCsr csr = matrices[run];
    Value *b = random_vector(csr.rows);
    b[csr.rows - 1] += 10;
    check_called_inconsistent(solve(solver_from(make_matrix(csr), ""), b, NULL, csr.rows));
}

TEST(several_null_vectors_are_all_found, WIDE_ONLY)
{
    const HostCsr csr = side_by_side(neumann(EDGE, 1), side_by_side(neumann(20, 1), neumann(9, 1)));
    Value *b = host_product(csr, STRATA_PLAIN, random_vector(csr.rows));
    for (int32_t row = 0; row < csr.rows; row++) {
        b[row] += row < CELLS ? 1e-3 : -1e-3;
    }
    const Solution solution = solve(solver_from(make_matrix(csr), ""), b, NULL, csr.rows);
    check_called_inconsistent(solution);
    ck_assert_double_le(solution.report.residual, 1.05e-3 * sqrt(csr.rows));
}

TEST(rotations_about_a_far_origin_are_not_taken_for_translations, F64_ONLY)
{
    const Physics body = truss(12, false);
    const int64_t n = body.csr.rows;
    Value *motions = filled(0, 3 * n);
    for (int64_t row = 0; row < n; row++) {
        motions[3 * row + row % 2] = 1;
        motions[3 * row + 2] = (row % 2 == 0 ? -1 : 1) * (1e7 + body.coordinates[row ^ 1]);
    }
    strata_matrix *matrix = make_matrix(body.csr);
    OK(strata_matrix_set_null_space(matrix, STRATA_HOST, STRATA_ROW_MAJOR, n, 3,
                                    to_typed(motions, 3 * n)));
    ASSERT_REASON(solve(solver_from(matrix, "rtol=1e-6"), random_vector(n), NULL, n),
                  STRATA_REASON_CONVERGED);
}

TEST_EACH(a_regular_matrix_that_fails_is_not_called_inconsistent, EVERYWHERE, 4)
{
    const char *const settings[] = {"method=cg precond=jacobi",
                                    "method=gmres restart=1 precond=none", "rtol=1e-30",
                                    "max_iterations=3 precond=none"};
    const HostCsr csr = run < 2 ? tridiagonal(200, -1, 0.3, -1) : with_identity_rows(EDGE, 1e3);
    const Solution solution = solve(solver_from(make_matrix(csr), settings[run]),
                                    random_vector(csr.rows), NULL, csr.rows);
    ck_assert_msg(!solution.report.converged && !solution.report.inconsistent, "%s",
                  solution.report.account);
}

TEST_EACH(a_null_space_is_left_out_of_b_and_x, EVERYWHERE, 2 * COUNT_OF(solvers))
{
    const double offset = run % 2 == 0 ? 0 : 0.01;
    const HostCsr csr = neumann(EDGE, 1);
    strata_matrix *matrix = make_matrix(csr);
    OK(strata_matrix_set_constant_null_space(matrix));
    const Value *b = noise_with_mean(offset);
    const Solution solution = solve(solver_from(matrix, solvers[run / 2]), b, NULL, CELLS);
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    ck_assert_double_le(cabs(mean_of(solution.x, CELLS)),
                        fixture.tolerance * norm2(solution.x, CELLS));
    ck_assert_double_eq_tol(solution.report.null_share, offset, 1e-5);
    ck_assert_double_eq_tol(true_residual(csr, b, solution.x), offset, 2e-5);
    ASSERT_EQUAL(strstr(solution.report.warning, "null space") != NULL, offset > 0);
}

TEST(a_b_that_is_all_null_gives_zero, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(neumann(30, 1));
    OK(strata_matrix_set_constant_null_space(matrix));
    const Solution solution = solve(solver_from(matrix, ""), filled(0.3, 900), NULL, 900);
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    ck_assert_double_le(norm2(solution.x, 900), 1e3 * fixture.tolerance);
    ck_assert_double_eq_tol(solution.report.null_share, 1, 1e-5);
}

TEST(without_symmetry_it_is_left_out_of_x_alone, WIDE_ONLY)
{
    const HostCsr csr = neumann(EDGE, 100);
    strata_matrix *matrix = make_matrix(csr);
    OK(strata_matrix_set_constant_null_space(matrix));
    const Value *x = noise_with_mean(0);
    const Solution solution = solve(solver_from(matrix, "use_guess=true rtol=1e-12"),
                                    host_product(csr, STRATA_PLAIN, x), filled(7, CELLS), CELLS);
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    ASSERT_CLOSE(solution.x, x, CELLS, 1e-5);
    ck_assert(solution.report.null_share == 0);
}

/* Each part's constants, their sum, and zeros. */
TEST(several_vectors_may_depend_on_each_other, EVERYWHERE)
{
    const HostCsr csr = side_by_side(neumann(20, 1), neumann(10, 1));
    Value *vectors = filled(0, 4 * (int64_t)csr.rows);
    for (int64_t row = 0; row < csr.rows; row++) {
        vectors[4 * row + (row < 400 ? 0 : 3)] = 1e10;
        vectors[4 * row + 1] = 1;
    }
    strata_matrix *matrix = make_matrix(csr);
    OK(strata_matrix_set_null_space(matrix, STRATA_DEVICE, STRATA_ROW_MAJOR, csr.rows, 4,
                                    to_device(vectors, 4 * (int64_t)csr.rows)));
    const Solution solution =
        solve(solver_from(matrix, ""), random_vector(csr.rows), NULL, csr.rows);
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    ck_assert_double_le(cabs(mean_of(solution.x, 400)) + cabs(mean_of(solution.x + 400, 100)),
                        10 * fixture.tolerance);
}

TEST(a_vector_that_is_not_null_is_refused_at_once_or_after_an_update, EVERYWHERE)
{
    const HostCsr csr = neumann(10, 1);
    const HostCsr held = scaled_csr(csr, 1);
    held.values[0] += 1;
    strata_matrix *matrix = make_matrix(held);
    REFUSED(strata_matrix_set_constant_null_space(matrix), "does not annihilate vector 0");
    set_values(matrix, csr);
    OK(strata_matrix_set_constant_null_space(matrix));
    strata_solver *solver = solver_from(matrix, "");
    ASSERT_REASON(solve(solver, cosines(100), NULL, 100), STRATA_REASON_CONVERGED);

    set_values(matrix, held);
    strata_solve_report report = {.size = sizeof report};
    REFUSED(strata_solver_solve(solver, STRATA_DEVICE, to_device(cosines(100), 100),
                                device_nans(100), &report),
            "does not annihilate");
    OK(strata_matrix_set_null_space(matrix, STRATA_HOST, STRATA_ROW_MAJOR, 0, 0, NULL));
    ck_assert_double_le(true_residual(held, cosines(100), solve(solver, cosines(100), NULL, 100).x),
                        2 * default_rtol());
}
