/* Solvers that are made from text, and the text that they report. */
#include "support/solving.h"

TEST(a_reports_settings_repeat_its_solve_without_the_search, EVERYWHERE)
{
    const struct {
        HostCsr csr;
        const char *settings;
    } cases[] = {
        {matrix_t(), "method=cg precond=jacobi"},
        {kershaw(), "method=cg precond=jacobi"},
        {tridiagonal(9, -1, 2, 3), "method=bicgstab precond=ilu precond.insert_diagonal=true"},
        {tridiagonal(2, 1, 0, 2), "method=bicgstab precond=ilu precond.insert_diagonal=true "
                                  "precond.relative_threshold=0.0001"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        const int32_t n = cases[k].csr.rows;
        strata_matrix *matrix = make_matrix(cases[k].csr);
        const Solution chosen = solve(solver_from(matrix, ""), cosines(n), NULL, n);
        ck_assert_str_eq(chosen.report.settings, cases[k].settings);
        const Solution again =
            solve(solver_from(matrix, chosen.report.settings), cosines(n), NULL, n);
        ck_assert_str_eq(again.report.settings, cases[k].settings);
        ASSERT_REASON(again, STRATA_REASON_CONVERGED);
        ASSERT_CLOSE(again.x, chosen.x, n, 0);
    }
}

TEST(the_settings_are_those_of_the_last_attempt, EVERYWHERE)
{
    const HostCsr csr = tridiagonal(200, -1, 0.7, -1);
    strata_matrix *matrix = make_matrix(csr);
    const Value *b = host_product(csr, STRATA_PLAIN, cosines(200));
    const Solution chosen = solve(solver_from(matrix, "rtol=1e-3 restart=7"), b, NULL, 200);
    ck_assert_ptr_nonnull(strstr(chosen.report.account, "indefinite; bicgstab"));
    ck_assert_str_eq(chosen.report.settings,
                     "method=bicgstab rtol=0.001 precond=ilu precond.insert_diagonal=true");
    const Solution again = solve(solver_from(matrix, chosen.report.settings), b, NULL, 200);
    ASSERT_REASON(again, STRATA_REASON_CONVERGED);
    ck_assert_ptr_null(strchr(again.report.account, ';'));
}

TEST(a_grown_shift_is_in_the_settings, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(kershaw());
    const char *grown = "precond=ic precond.relative_shift=0.256 precond.grow_shift=true";
    strata_precond *precond = precond_from(matrix, "precond=ic precond.grow_shift=true");
    const strata_pivot_report pivots = report_of(precond);
    ck_assert_str_eq(pivots.settings, grown);
    const Solution solution =
        solve(make_solver(matrix, precond, method_options(0)), cosines(4), NULL, 4);
    ck_assert_str_eq(solution.report.settings + strlen("method=cg "), grown);
}

TEST(text_and_structs_make_the_same_preconditioner, EVERYWHERE)
{
    const struct {
        const char *text;
        strata_precond_kind kind;
        strata_precond_options options;
    } cases[] = {
        {"precond=none", STRATA_PRECOND_NONE, {0}},
        {"precond=jacobi precond.absolute_shift=2", STRATA_PRECOND_JACOBI, {.absolute_shift = 2}},
        {"precond=ilu precond.fill=2 precond.sweeps=3",
         STRATA_PRECOND_ILU,
         {.fill = 2, .sweeps = 3}},
        {"precond=ic precond.store_f32=true", STRATA_PRECOND_IC, {.store_f32 = 1}},
        {"precond=dilu precond.relaxation=0.5", STRATA_PRECOND_DILU, {.relaxation = 0.5}},
        {"precond=chebyshev precond.degree=5", STRATA_PRECOND_CHEBYSHEV, {.degree = 5}},
        {"precond=amg precond.unknowns_per_node=2", STRATA_PRECOND_AMG, {.unknowns_per_node = 2}},
    };
    const strata_matrix *matrix = make_matrix(gallery_csr("grid2d", 16));
    for (int k = 0; k < COUNT_OF(cases); k++) {
        strata_precond *from_text = precond_from(matrix, cases[k].text);
        strata_precond *from_struct = make_precond_with(matrix, cases[k].kind, cases[k].options);
        ASSERT_CLOSE(precond_result(from_text, STRATA_PLAIN, cosines(256), 256),
                     precond_result(from_struct, STRATA_PLAIN, cosines(256), 256), 256, 0);
        const strata_pivot_report pivots = report_of(from_struct);
        ck_assert_str_eq(pivots.settings, cases[k].text);
    }
}

TEST(a_named_preconditioner_follows_the_values_and_is_not_repaired, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_solver *solver = solver_from(matrix, "method=gmres precond=ilu");
    void *b = DEVICE_VECTOR(2, 4, 10);
    void *x = device_nans(3);
    strata_solve_report report = {.size = sizeof report};
    set_values(matrix, tridiagonal(3, 1, 1, 1));
    for (int again = 0; again < 2; again++) {
        /* This replaces the latest message, so the next call must write its own. */
        REFUSED(strata_solver_solve(NULL, STRATA_DEVICE, b, x, &report), "solver is NULL");
        FAILS(strata_solver_solve(solver, STRATA_DEVICE, b, x, &report), STRATA_ERROR_PIVOT,
              "row 1");
    }
    const int64_t requests = allocations();
    OK(strata_matrix_update(matrix, STRATA_HOST, to_typed(VECTOR(2, 0, 0, 2, 0, 0, 2), 7)));
    OK(strata_solver_solve(solver, STRATA_DEVICE, b, x, &report));
    ASSERT_EQUAL(allocations(), requests);
    ASSERT_EQUAL(report.iterations, 1);
    ASSERT_VECTOR(x, 1, 2, 5);
}

TEST(in_text_zero_means_zero, EVERYWHERE)
{
    const HostCsr csr = gallery_csr("grid2d", 12);
    strata_matrix *matrix = make_matrix(csr);
    const Value *b = cosines(csr.rows);
    const Solution idle = solve(solver_from(matrix, "max_iterations=0"), b, NULL, csr.rows);
    ASSERT_REASON(idle, STRATA_REASON_ITERATION_LIMIT);
    ck_assert(idle.report.iterations == 0 && idle.report.relative_residual == 1);

    /* The default rtol would be met far sooner. */
    const Value *large = scaled(b, 1 / default_rtol(), csr.rows);
    const Solution absolute = solve(solver_from(matrix, "rtol=0 atol=1"), large, NULL, csr.rows);
    ASSERT_REASON(absolute, STRATA_REASON_CONVERGED);
    ck_assert(absolute.report.residual <= 1 && absolute.report.residual > 0.01);
}

TEST(text_takes_the_place_of_the_struct, EVERYWHERE)
{
    const strata_solver_options options = {
        .size = sizeof options, .method = STRATA_METHOD_CG, .rtol = 0.25, .restart = 5};
    const strata_operator a = {sizeof a, 3, apply_user_matrix, NULL, make_matrix(matrix_t())};
    strata_solver *solver = NULL;
    OK(strata_solver_create_matrix_free_from_settings(fixture.context, fixture.type, &a,
                                                      make_precond(a.user, STRATA_PRECOND_JACOBI),
                                                      &options, "method=gmres", &solver));
    const Solution solution = solve(keep_solver(solver), VECTOR(2, 4, 10), NULL, 3);
    ck_assert_str_eq(solution.report.settings, "method=gmres rtol=0.25 restart=5");
    ASSERT_EQUAL(solution.report.precond_kind, STRATA_PRECOND_JACOBI);
}

TEST(a_default_that_overrode_the_struct_stays_in_the_report, EVERYWHERE)
{
    const strata_solver_options options = {.size = sizeof options, .atol = 0.5, .restart = 2};
    const char *const text = "method=gmres atol=0 restart=30 precond=none";
    strata_solver *solver = NULL;
    OK(strata_solver_create_from_settings(make_matrix(matrix_t()), NULL, &options, text, &solver));
    ck_assert_str_eq(solve(keep_solver(solver), VECTOR(2, 4, 10), NULL, 3).report.settings, text);
}
