/* The Chebyshev polynomial, and what it and multigrid owe to every caller of a preconditioner. */
#include "support/blocks.h"
#include "support/multigrid.h"

#include <math.h>

/* The tridiagonal (-1, 2, -1) has sines for eigenvectors, and W is 1/4 away from its ends. There,
 * I - M^-1 A must multiply each by a Chebyshev polynomial of its eigenvalue. */
TEST(the_polynomial_is_chebyshevs, EVERYWHERE)
{
    enum { ROWS = 200, MARGIN = 20, INNER = ROWS - 2 * MARGIN };
    const HostCsr csr = tridiagonal(ROWS, -1, 2, -1);
    for (int degree = 1; degree <= 8; degree++) {
        const double angle = 0.6 + 0.3 * degree;
        Value *wave = filled(0, ROWS);
        for (int32_t row = 0; row < ROWS; row++) {
            wave[row] = sin(angle * row);
        }
        const double lowest = 0.5 / ((degree + 1) * (degree + 1));
        const double place = (lowest + cos(angle)) / (1 - lowest);
        const double left = cos((degree + 1) * acos(place)) /
                            cosh((degree + 1) * acosh((1 + lowest) / (1 - lowest)));
        describe("degree %d", degree);
        strata_precond *precond = make_precond_with(make_matrix(csr), STRATA_PRECOND_CHEBYSHEV,
                                                    (strata_precond_options){.degree = degree});
        const Value *got =
            precond_result(precond, STRATA_PLAIN, host_product(csr, STRATA_PLAIN, wave), ROWS);
        ASSERT_CLOSE(got + MARGIN, scaled(wave + MARGIN, 1 - left, INNER), INNER,
                     100 * fixture.tolerance);
    }
}

TEST(the_polynomial_is_definite_however_the_unknowns_are_scaled, EVERYWHERE)
{
    const HostCsr grid = gallery_csr("grid2d", 40);
    Value *factors = filled(0, grid.rows);
    for (int32_t row = 0; row < grid.rows; row++) {
        factors[row] = 1 << random_below(8);
    }
    const HostCsr csr = scaled_both_ways(grid, factors);
    const strata_matrix *matrix = make_matrix(csr);
    const int64_t jacobi = cg_count(csr, make_precond(matrix, STRATA_PRECOND_JACOBI));
    for (int degree = 1; degree <= 4; degree++) {
        describe("degree %d", degree);
        strata_precond *precond = make_precond_with(matrix, STRATA_PRECOND_CHEBYSHEV,
                                                    (strata_precond_options){.degree = degree});
        check_definite(precond, csr.rows);
        ck_assert_int_le(cg_count(csr, precond), 4 + 3 * jacobi / (2 * (int64_t)(degree + 1)));
    }
}

TEST_EACH(blocks_and_places_give_the_same, EVERYWHERE, 2 * CYCLE_KINDS)
{
    const HostCsr csr = gallery_csr("grid2d", run < CYCLE_KINDS ? 9 : 60);
    Application application = {.name = "a cycle",
                               .precond = make_precond(make_matrix(csr), cycle_kind(run)),
                               .rows = csr.rows,
                               .tolerance = 10 * fixture.tolerance};
    for (int k = 0; k < SAMPLES; k++) {
        application.b[k] = random_vector(csr.rows);
        application.x[k] =
            precond_result(application.precond, STRATA_PLAIN, application.b[k], csr.rows);
    }
    for (int form = 0; form < 4; form++) {
        check_columns(&application, form % 2 ? STRATA_ROW_MAJOR : STRATA_COLUMN_MAJOR, 3, form >= 2,
                      1);
    }
}

TEST_EACH(it_is_a_snapshot_and_an_update_allocates_nothing, EVERYWHERE, 2 * CYCLE_KINDS)
{
    const HostCsr csr = gallery_csr("mesh", 14);
    strata_matrix *matrix = make_matrix(csr);
    strata_precond *precond = make_precond_with(
        matrix, cycle_kind(run), (strata_precond_options){.store_f32 = run >= CYCLE_KINDS});
    const Value *b = random_vector(csr.rows);
    const Value *first = precond_result(precond, STRATA_PLAIN, b, csr.rows);
    set_values(matrix, scaled_csr(csr, 4));
    ASSERT_CLOSE(precond_result(precond, STRATA_PLAIN, b, csr.rows), first, csr.rows, 0);

    void *x = to_device(b, csr.rows);
    const int64_t requests = allocations();
    OK(strata_precond_update(precond, matrix));
    OK(strata_precond_apply(precond, STRATA_PLAIN, x, x));
    ASSERT_EQUAL(allocations(), requests);
    ASSERT_CLOSE(to_host(x, csr.rows), scaled(first, 0.25, csr.rows), csr.rows, fixture.tolerance);
}

TEST_EACH(storing_f32_changes_a_cycle_by_its_rounding, WIDE_ONLY, CYCLE_KINDS)
{
    const HostCsr csr = gallery_csr("grid3d-7", 16);
    const strata_matrix *matrix = make_matrix(csr);
    strata_precond *wide = make_precond(matrix, cycle_kind(run));
    strata_precond *narrow =
        make_precond_with(matrix, cycle_kind(run), (strata_precond_options){.store_f32 = 1});
    const Value *b = random_vector(csr.rows);
    const Value *wanted = precond_result(wide, STRATA_PLAIN, b, csr.rows);
    const Value *got = precond_result(narrow, STRATA_PLAIN, b, csr.rows);
    ASSERT_CLOSE(got, wanted, csr.rows, 1e-5);
    ck_assert(got[0] != wanted[0]);
    ck_assert_int_le(cg_count(csr, narrow), cg_count(csr, wide) + 1);
}
