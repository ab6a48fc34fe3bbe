/* The direct solver as the automatic choice uses it. */
#include "support/direct.h"

#include "support/data.h"

#include <math.h>

TEST(rows_with_no_diagonal_go_to_the_direct_solver_at_once, EVERYWHERE)
{
    const HostCsr csr = with_rows_shuffled(gallery_csr("grid2d", 64));
    const Solution solution =
        solve_well(make_matrix(csr), "", csr, host_product(csr, STRATA_PLAIN, cosines(csr.rows)));
    ck_assert_str_eq(solution.report.settings, "method=fgmres precond=direct");
    ASSERT_EQUAL(solution.report.iterations, 1);
}

TEST(unstable_pivots_lead_to_the_augmented_system, F64_ONLY)
{
    const HostCsr csr = hollow_grid(100, 0, -1);
    const Value *b = random_vector(csr.rows);
    strata_matrix *matrix = make_matrix(csr);
    const Solution named =
        solve(solver_from(matrix, "precond=lu max_iterations=20"), b, NULL, csr.rows);
    ck_assert_msg(strstr(named.report.advice, "precond.augmented") != NULL, "%s",
                  named.report.advice);
    const Solution chosen = solve_well(matrix, "", csr, b);
    ck_assert_str_eq(chosen.report.settings, "method=fgmres precond=direct precond.augmented=true");
    ck_assert_int_lt(chosen.report.iterations, 50);
}

TEST(the_account_gives_an_unmatched_row, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(DENSE(3, 3, 1, 2, 3, 4, 0, 0, 5, 0, 0));
    const Solution solution = solve(solver_from(matrix, ""), VECTOR(1, 1, -1), NULL, 3);
    ck_assert_msg(strstr(solution.report.account, "row 2 (counting from 0) is left unmatched") !=
                      NULL,
                  "%s", solution.report.account);
}

TEST(advice_does_not_call_a_regular_matrix_singular, EVERYWHERE)
{
    const HostCsr csr = with_rows_shuffled(gallery_csr("grid2d", 12));
    const char *const settings[] = {"rtol=1e-30", "method=cg", "method=minres",
                                    "precond=none restart=2"};
    for (int k = 0; k < COUNT_OF(settings); k++) {
        const Solution solution =
            solve(solver_from(make_matrix(csr), settings[k]), cosines(144), NULL, 144);
        ck_assert_msg(!solution.report.converged &&
                          strstr(solution.report.advice, "singular") == NULL,
                      "%s: %s", settings[k], solution.report.advice);
    }
}

enum { TABLE_ROWS = 42 };

/* NULL for a complex one. */
static strata_matrix *read_real(Answers table, int row)
{
    ASSERT_EQUAL(table.rows, TABLE_ROWS);
    const char *name = answer_text(table, row, "matrix");
    describe("%s", name);
    return strcmp(answer_text(table, row, "field"), "real") == 0 ? public_matrix(name) : NULL;
}

TEST_EACH(a_saddle_point_tries_ilu_only_where_that_may_pay, NEEDS_DATA | F64_ONLY, 3)
{
    const char *const names[] = {"hangGlider_2", "bloweya", "aug3dcqp"};
    strata_matrix *matrix = public_matrix(names[run]);
    const HostCsr csr = read_back(matrix);
    const Solution solution =
        solve_well(matrix, "", csr, host_product(csr, STRATA_PLAIN, cosines(csr.rows)));
    ck_assert_msg((strstr(solution.report.account, "ilu") != NULL) == (run == 2), "%s",
                  solution.report.account);
}

TEST_EACH(long_solves_of_every_real_regular_matrix_with_no_settings, NEEDS_DATA | F64_ONLY,
          TABLE_ROWS)
{
    strata_matrix *matrix = read_real(read_table("matrices", "complete"), run);
    if (matrix != NULL) {
        const HostCsr csr = read_back(matrix);
        const Value *b = host_product(csr, STRATA_PLAIN, cosines(csr.rows));
        ck_assert_double_le(true_residual(csr, b, solve_well(matrix, "", csr, b).x), 1.01e-8);
    }
}

TEST(ldl_is_sure_of_the_known_inertias, NEEDS_DATA | F64_ONLY)
{
    const Answers table = read_table("matrices", "complete");
    int checked = 0;
    for (int row = 0; row < table.rows; row++) {
        double negative = 0;
        const strata_matrix *matrix = answer_number(table, row, "negative_eigenvalues", &negative)
                                          ? read_real(table, row)
                                          : NULL;
        if (matrix != NULL) {
            const strata_direct_info info = factor_info(make_precond(matrix, STRATA_PRECOND_LDL));
            ASSERT_EQUAL(info.negative_eigenvalues, negative);
            ASSERT_EQUAL(info.inertia_is_sure, 1);
            checked++;
        }
    }
    ASSERT_EQUAL(checked, 7);
}
