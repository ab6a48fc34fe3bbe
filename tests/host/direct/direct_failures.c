/* The complete factorizations, on matrices and values that do not suit them. */
#include "support/direct.h"

#include <math.h>

static void set_entry(HostCsr csr, int32_t row, int32_t column, double value)
{
    for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
        csr.values[e] = csr.columns[e] == column ? value : csr.values[e];
    }
}

TEST(cholesky_names_the_row_of_a_negative_pivot_and_recovers, EVERYWHERE)
{
    const HostCsr good = gallery_csr("grid2d", 30);
    const HostCsr bad = scaled_csr(good, 1);
    set_entry(bad, 437, 437, -1);
    strata_matrix *matrix = make_matrix(bad);
    strata_precond *precond = NULL;
    FAILS(strata_precond_create(matrix, STRATA_PRECOND_CHOLESKY, NULL, &precond),
          STRATA_ERROR_PIVOT, "negative pivot in row 437 ");
    set_values(matrix, good);
    precond = make_precond(matrix, STRATA_PRECOND_CHOLESKY);
    set_values(matrix, bad);
    FAILS(strata_precond_update(precond, matrix), STRATA_ERROR_PIVOT, "use ldl");
    ASSERT_EQUAL(strata_error_row(), 437);
    ASSERT_CLOSE(precond_result(precond, STRATA_PLAIN, cosines(900), 900), filled(NAN, 900), 900,
                 0);
    set_values(matrix, good);
    OK(strata_precond_update(precond, matrix));
    check_exact(precond, STRATA_PLAIN, good, 1);
}

TEST_EACH(a_nan_or_an_inf_is_a_bad_pivot, EVERYWHERE, 6)
{
    const HostCsr csr = gallery_csr("grid2d", 20);
    set_entry(csr, 101, 100, run % 2 == 0 ? NAN : INFINITY);
    strata_precond *precond = NULL;
    FAILS(strata_precond_create(make_matrix(csr),
                                (strata_precond_kind)(STRATA_PRECOND_CHOLESKY + run / 2), NULL,
                                &precond),
          STRATA_ERROR_PIVOT, "non-finite pivot");
}

/* Rows 1 and 2 have only column 0. */
TEST_EACH(a_structurally_singular_matrix_names_an_unmatched_row, EVERYWHERE, 3)
{
    strata_precond *precond = NULL;
    FAILS(strata_precond_create(make_matrix(DENSE(3, 3, 1, 2, 3, 2, 0, 0, 3, 0, 0)),
                                (strata_precond_kind)(STRATA_PRECOND_LDL + run), NULL, &precond),
          STRATA_ERROR_PIVOT, "structurally singular");
    ck_assert(strata_error_row() == 1 || strata_error_row() == 2);
}

TEST(a_singular_matrix_has_a_replaced_pivot_and_an_unsure_inertia, F64_ONLY)
{
    const HostCsr csr = neumann(20, 1);
    const Solution solution = solve_well(make_matrix(csr), "precond=ldl", csr,
                                         host_product(csr, STRATA_PLAIN, cosines(400)));
    ASSERT_EQUAL(solution.report.replaced_pivots, 1);
    ASSERT_EQUAL(factor_info(solution.report.precond).inertia_is_sure, 0);
}

/* In its natural order an arrow fills completely: here to 32 TB. */
TEST(factors_that_cannot_fit_are_refused_with_their_bytes, F64_ONLY)
{
    const strata_matrix *matrix = make_matrix(arrow(2000000, 1));
    const char *settings = "precond=lu precond.ordering=natural";
    strata_precond *precond = NULL;
    FAILS(strata_precond_create_from_settings(matrix, settings, &precond),
          STRATA_ERROR_OUT_OF_MEMORY, "needs 32000000000000 bytes");
    strata_direct_info info = {.size = sizeof info};
    OK(strata_direct_predict(matrix, settings, &info));
    ASSERT_EQUAL(info.entries, 4000000000000);
}

/* On a grid's pattern, a large entry takes each cell to the next around a loop two cells high. */
static HostCsr with_loops(HostCsr grid, int32_t edge, int32_t width, double others)
{
    const HostCsr csr = scaled_csr(grid, 1);
    for (int32_t row = 0; row < csr.rows; row++) {
        const int32_t step = row / edge % 2 == 0 ? 1 : -1;
        const bool turns = row % width == (step > 0 ? width - 1 : 0);
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            const bool is_next = csr.columns[e] == row + (turns ? step * edge : step);
            csr.values[e] = is_next ? 2 + random_unit() : others * random_unit();
        }
    }
    return csr;
}

/* Long loops make the elimination overflow, and short ones leave it finite and useless. */
TEST_EACH(new_values_that_spoil_the_matching_are_matched_again_or_told_of, F64_ONLY, 2)
{
    const HostCsr grid = physics("recirculating", 120, 0).csr;
    const HostCsr later = with_loops(grid, 120, run == 0 ? 6 : 120, run == 0 ? 1e-7 : 0);
    const Value *b = host_product(later, STRATA_PLAIN, cosines(grid.rows));
    strata_matrix *matrix = make_matrix(grid);
    strata_precond *precond = make_precond(matrix, STRATA_PRECOND_LU);
    strata_solver *solver = solver_from(matrix, "method=fgmres precond=lu");
    set_values(matrix, later);
    ASSERT_REASON(solve(solver, b, NULL, grid.rows), STRATA_REASON_CONVERGED);
    ASSERT_EQUAL(solve(solver, b, NULL, grid.rows).report.iterations, 1);

    const char *words =
        strata_precond_update(precond, matrix) != STRATA_OK
            ? strata_error_message()
            : solve(make_solver(matrix, precond, (strata_solver_options){.max_iterations = 60}), b,
                    NULL, grid.rows)
                  .report.advice;
    ck_assert_msg(strstr(words, "spoiled the matching") != NULL, "%s", words);
}
