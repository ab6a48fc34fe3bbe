/* Time loops: starting from the latest winner, and from the latest solutions. */
#include "support/physics.h"

#include <math.h>

TEST(a_solve_starts_from_what_won_the_last, F64_ONLY)
{
    const Physics system = physics("beam", 4, 0);
    const int32_t n = system.csr.rows;
    strata_matrix *matrix = matrix_with_facts(system);
    strata_solver *solver = solver_from(matrix, "");
    const Solution first = solve(solver, system.b, NULL, n);
    ck_assert_ptr_nonnull(strstr(first.report.account, "jacobi"));
    for (int step = 0; step < 3; step++) {
        const Solution later = solve(solver, system.b, NULL, n);
        ASSERT_REASON(later, STRATA_REASON_CONVERGED);
        ck_assert_msg(strstr(later.report.account, "jacobi") == NULL, "%s", later.report.account);
        set_values(matrix, scaled_csr(system.csr, step + 2));
    }
}

static int64_t iterations_over_bubble(const char *settings)
{
    strata_matrix *matrix = make_matrix(physics("bubble", 24, 0).csr);
    strata_solver *solver = solver_from(matrix, settings);
    int64_t iterations = 0;
    for (int32_t step = 0; step < 20; step++) {
        const Physics system = physics("bubble", 24, step);
        set_values(matrix, system.csr);
        const Solution solution = solve(solver, system.b, NULL, system.csr.rows);
        ck_assert_double_le(true_residual(system.csr, system.b, solution.x), 2 * default_rtol());
        iterations += solution.report.iterations;
    }
    return iterations;
}

TEST(the_projected_guess_saves_a_quarter_of_a_bubbles_iterations, F64_ONLY)
{
    ck_assert_int_le(4 * iterations_over_bubble("guess_history=8"), 3 * iterations_over_bubble(""));
}

/* Right sides from a space of three dimensions, with a zero among them. */
TEST_EACH(a_right_side_in_the_span_of_earlier_ones_costs_little, EVERYWHERE, 4)
{
    const char *const settings[] = {"guess_history=3", "guess_history=16 method=minres",
                                    "guess_history=5",
                                    "guess_history=5 method=gmres use_guess=true"};
    const HostCsr csr = run < 2 ? diffusion(24, 1, 1) : physics("recirculating", 24, 0).csr;
    const int32_t n = csr.rows;
    const Value *parts = random_vector(3 * (int64_t)n);
    strata_solver *solver = solver_from(make_matrix(csr), settings[run]);
    int64_t first = 0;
    for (int step = 0; step < 9; step++) {
        Value *x = filled(0, n);
        for (int32_t k = 0; k < 3 * n && step != 4; k++) {
            x[k / 3] += parts[k] * cos((k % 3 + 1) * step);
        }
        const Solution solution =
            solve(solver, host_product(csr, STRATA_PLAIN, x), filled(0, n), n);
        ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
        first = step == 0 ? solution.report.iterations : first;
        ck_assert_msg(step < 3 || 2 * solution.report.iterations <= first, "%d of %d at step %d",
                      (int)solution.report.iterations, (int)first, step);
    }
}

TEST(a_failed_solve_leaves_the_history_sound, EVERYWHERE)
{
    const HostCsr csr = diffusion(16, 1, 1);
    const Value *b = host_product(csr, STRATA_PLAIN, cosines(256));
    strata_solver *solver = solver_from(make_matrix(csr), "guess_history=4");
    ck_assert_int_gt(solve(solver, b, NULL, 256).report.iterations, 3);
    ASSERT_REASON(solve(solver, filled(NAN, 256), NULL, 256), STRATA_REASON_NON_FINITE);
    const Solution again = solve(solver, b, NULL, 256);
    ASSERT_REASON(again, STRATA_REASON_CONVERGED);
    ck_assert_int_le(again.report.iterations, 1);
}

TEST(stale_levels_are_chosen_again_even_without_new_values, F64_ONLY)
{
    const HostCsr turned = diffusion(48, 1e-3, 1);
    const Value *b = random_vector(turned.rows);
    strata_matrix *matrix = make_matrix(diffusion(48, 1, 1e-3));
    strata_solver *solver = solver_from(matrix, "precond=amg");
    set_values(matrix, turned);
    const int64_t stale = solve(solver, b, NULL, turned.rows).report.iterations;
    for (int again = 1; again <= 3; again++) {
        ASSERT_EQUAL(2 * solve(solver, b, NULL, turned.rows).report.iterations < stale, again == 3);
    }
}

TEST(levels_are_chosen_again_at_once_when_symmetry_is_lost, F64_ONLY)
{
    const HostCsr flow = physics("recirculating", 48, 0).csr;
    const Value *b = random_vector(flow.rows);
    strata_matrix *matrix = make_matrix(diffusion(48, 1, 1));
    strata_solver *solver = solver_from(matrix, "precond=amg");
    solve(solver, b, NULL, flow.rows);
    set_values(matrix, flow);
    ASSERT_EQUAL(solve(solver, b, NULL, flow.rows).report.iterations,
                 solve_well(matrix, "precond=amg", flow, b).report.iterations);
}
