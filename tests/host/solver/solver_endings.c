/* The best iterate, the scaled residual, and a longer restart as the last resort. */
#include "support/physics.h"

#include <math.h>

static int32_t keep_least(void *user, int64_t iteration, double relative_residual)
{
    (void)iteration;
    *(double *)user = fmin(*(double *)user, relative_residual);
    return 0;
}

/* BiCGSTAB's residual rises and falls. */
TEST(a_solve_that_fails_returns_its_best_iterate, EVERYWHERE)
{
    const HostCsr csr = physics("recirculating", 32, 0).csr;
    const Value *b = host_product(csr, STRATA_PLAIN, cosines(csr.rows));
    strata_matrix *matrix = make_matrix(csr);
    strata_precond *none = make_precond(matrix, STRATA_PRECOND_NONE);
    int plateaus = 0;
    double previous = 1;
    for (int64_t limit = 1; limit <= 60; limit++) {
        double least = INFINITY;
        const strata_solver_options options = {.method = STRATA_METHOD_BICGSTAB,
                                               .max_iterations = limit,
                                               .monitor = keep_least,
                                               .user = &least};
        const Solution solution = solve(make_solver(matrix, none, options), b, NULL, csr.rows);
        ASSERT_EQUAL(solution.report.iterations, limit);
        ck_assert_double_eq_tol(true_residual(csr, b, solution.x) / least, 1, 0.02);
        plateaus += least == previous;
        previous = least;
    }
    ck_assert_int_gt(plateaus, 0);
}

static double scaled_residual_of(HostCsr csr, const Value *b, const Value *x)
{
    Value *r = host_product(csr, STRATA_PLAIN, x);
    Value *scaled_b = filled(0, csr.rows);
    for (int32_t row = 0; row < csr.rows; row++) {
        double largest = 0;
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            largest = fmax(largest, cabs(csr.values[e]));
        }
        r[row] = (b[row] - r[row]) / largest;
        scaled_b[row] = b[row] / largest;
    }
    return norm2(r, csr.rows) / norm2(scaled_b, csr.rows);
}

TEST_EACH(the_scaled_residual_is_as_defined, EVERYWHERE, 4)
{
    const char *const settings[] = {"rtol=1e-2", "max_iterations=3", "max_iterations=0", "rtol=2"};
    const HostCsr csr = neumann(30, 50);
    const Value *b = host_product(csr, STRATA_PLAIN, cosines(csr.rows));
    const Solution solution =
        solve(solver_from(make_matrix(csr), settings[run]), b, NULL, csr.rows);
    ck_assert_double_eq_tol(
        solution.report.scaled_residual / scaled_residual_of(csr, b, solution.x), 1, 1e-3);
}

enum { EDGE = 48, CELLS = EDGE * EDGE };

/* Boundary rows that outweigh the others by 1e12 or 1e30: by a penalty, or as rows of the identity.
 */
static HostCsr lopsided(int run)
{
    const double weight = run % 2 == 0 ? 1e12 : 1e30;
    if (run >= 2) {
        return with_identity_rows(EDGE, 1 / weight);
    }
    const HostCsr csr = neumann(EDGE, 1);
    for (int32_t row = 0; row < CELLS; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            csr.values[e] += csr.columns[e] == row && is_on_boundary(EDGE, row) ? weight : 0;
        }
    }
    return csr;
}

TEST_EACH(rows_of_small_entries_are_solved_or_warned_of, EVERYWHERE, 4)
{
    const HostCsr csr = lopsided(run);
    Value *x = filled(0, CELLS);
    for (int32_t row = 0; row < CELLS; row++) {
        x[row] = 1 + sin(0.1 * (row % EDGE)) * cos(0.003 * row);
    }
    const Value *b = host_product(csr, STRATA_PLAIN, x);
    strata_matrix *matrix = make_matrix(csr);
    const Solution named = solve_well(matrix, "method=bicgstab precond=jacobi", csr, b);
    ck_assert_double_gt(named.report.scaled_residual, 1000 * default_rtol());
    ck_assert_ptr_nonnull(strstr(named.report.warning, "scaled_stop"));

    const Solution chosen = solve_well(matrix, "", csr, b);
    const Solution again = solve_well(matrix, chosen.report.settings, csr, b);
    ck_assert_str_eq(chosen.report.warning, "");
    ck_assert_str_eq(again.report.warning, "");
    ASSERT_CLOSE(chosen.x, x, CELLS, 1000 * default_rtol());
    ASSERT_CLOSE(again.x, x, CELLS, 1000 * default_rtol());
}

/* GMRES gains nothing on a cyclic shift until its basis has as many vectors as the cycle. */
TEST_EACH(the_restart_is_lengthened_unless_it_or_the_method_is_given, F64_ONLY, 4)
{
    enum { ROWS = 200 };
    const char *const settings[] = {"precond=none", "precond=none rtol=1e-9",
                                    "precond=none restart=30", "precond=none method=gmres"};
    HostCsr csr = empty_csr(ROWS, ROWS, ROWS);
    for (int32_t row = 0; row < ROWS; row++) {
        append_entry(&csr, (row + 1) % ROWS, 1);
        end_row(&csr, row);
    }
    Value *b = filled(0, ROWS);
    b[0] = 1;
    strata_matrix *matrix = make_matrix(csr);
    strata_solver *solver = solver_from(matrix, settings[run]);
    const Solution solution = solve(solver, b, NULL, ROWS);
    ck_assert_msg(solution.report.converged == (run < 2), "%s", solution.report.account);
    if (run < 2) {
        ck_assert_ptr_nonnull(strstr(solution.report.settings, "restart=480"));
        ASSERT_EQUAL(solve_well(matrix, solution.report.settings, csr, b).report.iterations, ROWS);
        ASSERT_EQUAL(solve(solver, b, NULL, ROWS).report.iterations, ROWS);
    }
}
