/* No false success, where rounding A x would hide the residual. */
#include "support/algebra.h"
#include "support/physics.h"
#include "support/solving.h"

#include <math.h>

/* The harness has no scope for f32 alone, so these tests start in f64, and this switches. */
static Solution solve_in_f32(HostCsr csr, const Value *b, const Value *guess,
                             strata_solver_options options)
{
    fixture.type = STRATA_F32;
    fixture.is_wide = false;
    fixture.part_bytes = sizeof(float);
    fixture.value_bytes = sizeof(float);
    options.use_guess = guess != NULL;
    options.rtol = 1e-12;
    return solve(make_solver(make_matrix(csr), NULL, options), b, guess, csr.rows);
}

/* 3 times the f32 nearest to a third is 1 + 2^-25, which rounds to 1. */
TEST_EACH(a_residual_that_rounds_to_zero_is_no_success, F64_ONLY, 2 * ALL_METHODS)
{
    enum { ROWS = 700 };
    const Value *guess = run < ALL_METHODS ? NULL : filled(1.0F / 3, ROWS);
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

/* A Poisson problem, and beside it a block that nothing holds in place. */
static HostCsr with_floating_block(HostCsr grid)
{
    return side_by_side(grid, DENSE(3, 3, 3, -3, 0, -3, 5, -2, 0, -2, 2));
}

/* `least` is the distance from b to A's range. */
static void expect_no_solution(HostCsr csr, const Value *b, double least, int run)
{
    const strata_solver_options options = {.max_iterations = 500};
    const Solution solution = solve(any_solver(make_matrix(csr), run, options), b, NULL, csr.rows);
    ck_assert_msg(!solution.report.converged && solution.report.residual >= 0.999 * least,
                  "%g: %s [%s]", solution.report.residual, solution.report.account, description());
}

TEST_EACH(a_huge_x_does_not_pass_for_a_solution, EVERYWHERE, ALL_SOLVERS)
{
    expect_no_solution(DENSE(2, 2, 1, 1, 3, 3), VECTOR(1, 0), 3 / sqrt(10), run);
    expect_no_solution(with_floating_block(empty_csr(0, 0, 0)), VECTOR(0, 1, 0), 1 / sqrt(3), run);
    const HostCsr csr = with_floating_block(gallery_csr("poisson3d", 6));
    Value *b = filled(1, csr.rows);
    b[csr.rows - 3] = b[csr.rows - 1] = 0;
    expect_no_solution(csr, b, 1 / sqrt(3), run);
}

/* In doubles, 3 x(0) rounds to -3 x(1), so that A x comes out as b. */
TEST(a_guess_whose_residual_rounds_to_zero_is_no_success, F64_ONLY)
{
    const Value *guess = VECTOR(0x1.8p52 + 3, -0x1.8p52 - 2);
    const strata_operator a = {sizeof a, 2, apply_user_matrix, NULL,
                               make_matrix(DENSE(2, 2, 1, 1, 3, 3))};
    const char *judge_only = "use_guess=true max_iterations=0";
    const Value *b = matrix_result(a.user, STRATA_PLAIN, guess);
    ck_assert(b[0] == 1 && b[1] != 3);

    const Solution stored = solve(solver_from(a.user, judge_only), b, guess, 2);
    ck_assert(!stored.report.converged && stored.report.residual == cabs(b[1] - 3));

    strata_solver *solver = NULL;
    OK(strata_solver_create_matrix_free_from_settings(fixture.context, STRATA_F64, &a, NULL, NULL,
                                                      judge_only, &solver));
    ck_assert(!solve(keep_solver(solver), b, guess, 2).report.converged);
}

/* Whole numbers make every residual exact. The lengths reach each way of sharing out a row. */
TEST(the_residual_is_right_for_rows_of_any_length, EVERYWHERE)
{
    enum { ROWS = 9000 };
    static const int32_t lengths[] = {0, 33, 700, 4096, 4097, 9000, 5000};
    int32_t *row_lengths = HOST_ARRAY(int32_t, ROWS);
    for (int32_t row = 0; row < ROWS; row++) {
        row_lengths[row] = row % 1499 < COUNT_OF(lengths) ? lengths[row % 1499] : random_below(6);
    }
    const HostCsr csr = with_integers(csr_with_lengths(ROWS, ROWS, row_lengths));
    Value *x = filled(0, ROWS);
    for (int32_t row = 0; row < ROWS; row++) {
        x[row] = random_below(7) - 3;
    }
    Value *b = host_product(csr, STRATA_PLAIN, x);
    b[4] += 3;
    b[ROWS - 1] += 4;
    strata_solver *solver =
        solver_from(make_matrix(csr), "method=gmres precond=none use_guess=true max_iterations=0");
    ck_assert_double_eq_tol(solve(solver, b, x, ROWS).report.residual, 5, 1e-9);
}

/* Each long row's residual is 1 + i, or 1 in a real type. */
TEST(the_residual_has_both_parts_at_each_limit_of_a_row, EVERYWHERE)
{
    enum { ROWS = 32800 };
    static const int32_t lengths[] = {4096, 4097, 32768, 32769};
    int32_t *row_lengths = HOST_ARRAY(int32_t, ROWS);
    memcpy(row_lengths, lengths, sizeof lengths);
    const HostCsr csr = with_integers(csr_with_lengths(ROWS, ROWS, row_lengths));
    const Value *x = filled(1, ROWS);
    Value *b = host_product(csr, STRATA_PLAIN, x);
    for (int row = 0; row < COUNT_OF(lengths); row++) {
        b[row] += value_of(1, 1);
    }
    strata_solver *solver =
        solver_from(make_matrix(csr), "method=gmres precond=none use_guess=true max_iterations=0");
    ck_assert_double_eq_tol(solve(solver, b, x, ROWS).report.residual, 2 * cabs(value_of(1, 1)),
                            1e-9);
}

/* The GPU gives each row of over 32,768 entries a block of its own. */
TEST(the_true_residual_counts_huge_rows, EVERYWHERE)
{
    enum { ROWS = 40001, FULL_ROWS = 3 };
    HostCsr csr = empty_csr(ROWS, ROWS, (int64_t)ROWS * (FULL_ROWS + 1));
    for (int32_t row = 0; row < ROWS; row++) {
        const bool is_full = row == 0 || row > ROWS - FULL_ROWS;
        for (int32_t column = is_full ? 0 : row; column < (is_full ? ROWS : row + 1); column++) {
            append_entry(&csr, column, column == row ? 1 : random_value());
        }
        end_row(&csr, row);
    }
    const Value *b = random_vector(ROWS);
    const Value *guess = random_vector(ROWS);
    const Solution solution =
        solve(solver_from(make_matrix(csr), "method=gmres precond=none use_guess=true atol=1e9"), b,
              guess, ROWS);
    ASSERT_EQUAL(solution.report.iterations, 0);
    ck_assert_double_eq_tol(solution.report.relative_residual, true_residual(csr, b, guess), 1e-5);
}
