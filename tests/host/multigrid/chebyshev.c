/* The Chebyshev polynomial, against its definition. */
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
