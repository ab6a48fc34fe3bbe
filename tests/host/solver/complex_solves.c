/* What only complex systems have: two kinds of symmetry, a second transpose, and waves. */
#include "support/physics.h"

#include <math.h>
#include <stdio.h>

/* Half of k^2 at ten points a wavelength, with the sign of the absorbing walls. */
#define DAMPED "precond=amg precond.imaginary_shift=-0.1953125"

TEST(hermitian_and_symmetric_are_told_apart, COMPLEX_ONLY)
{
    const struct {
        HostCsr csr;
        int64_t hermitian;
        int64_t symmetric;
        int64_t positive_diagonals;
        const char *method;
    } cases[] = {
        {tridiagonal(40, -1 + I, 4, -1 - I), 1, 0, 40, "method=cg "},
        {tridiagonal(40, -1 + I, 4, -1 + I), 0, 1, 40, "method=cocg "},
        {tridiagonal(40, -1, 4 + I, -1), 0, 1, 0, "method=cocg "},
        {tridiagonal(40, -1, 4 * I, -1), 0, 1, 0, "method=cocg "},
        {tridiagonal(40, -1 + I, 4 + I, -1 - I), 0, 0, 0, "method=bicgstab "},
        {tridiagonal(40, -1, 4, -1), 1, 1, 40, "method=cg "},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        describe("case %d", k);
        const HostCsr csr = cases[k].csr;
        const strata_matrix_properties properties = properties_of(make_matrix(csr));
        ASSERT_EQUAL(properties.hermitian, cases[k].hermitian);
        ASSERT_EQUAL(properties.symmetric, cases[k].symmetric);
        ASSERT_EQUAL(properties.positive_diagonals, cases[k].positive_diagonals);
        const char *settings = solve_well(make_matrix(csr), "", csr, cosines(40)).report.settings;
        ck_assert_msg(strstr(settings, cases[k].method) != NULL, "case %d ran %s", k, settings);
    }
}

TEST(the_account_calls_a_hermitian_matrix_so, COMPLEX_ONLY)
{
    const HostCsr csr = tridiagonal(40, -1 + I, 4, -1 - I);
    const char *account = solve_well(make_matrix(csr), "", csr, cosines(40)).report.account;
    ck_assert_msg(strstr(account, "A is Hermitian") != NULL, "%s", account);
}

/* Without rounding, a Krylov method ends within as many iterations as there are eigenvalues. A
 * conjugate that is missing or misplaced spoils that. */
TEST_EACH(each_method_ends_with_the_eigenvalues, COMPLEX_ONLY | WIDE_ONLY, 6)
{
    const HostCsr hermitian = tridiagonal(6, 0.5 + I, 3, 0.5 - I);
    const HostCsr general = tridiagonal(6, 1 + 2 * I, 3 - I, -0.5 + I);
    const struct {
        const char *settings;
        HostCsr csr;
    } cases[] = {
        {"method=cg precond=jacobi", hermitian},
        {"method=minres precond=none", tridiagonal(6, 2 + I, 1, 2 - I)},
        {"method=cocg precond=jacobi", tridiagonal(6, 1 + I, 3 - 2 * I, 1 + I)},
        {"method=bicgstab precond=jacobi", general},
        {"method=gmres precond=none", general},
        {"method=fgmres precond=jacobi", general},
    };
    const HostCsr csr = cases[run].csr;
    ck_assert_int_le(
        solve_well(make_matrix(csr), cases[run].settings, csr, random_vector(6)).report.iterations,
        6);
}

TEST_EACH(the_two_transposed_solves_differ, COMPLEX_ONLY, 4)
{
    static const char *const settings[] = {"", "precond=ilu use_guess=true", "precond=amg",
                                           "method=cg precond=ic"};
    const HostCsr csr = run < 3 ? tridiagonal(300, -1 + I / 4, 3 + I, -0.5 - I)
                                : with_phases(real_gallery_csr("grid2d", 16), 0.7);
    strata_solver *solver = solver_from(make_matrix(csr), settings[run]);
    const Value *x = random_vector(csr.rows);
    for (strata_op op = STRATA_TRANSPOSED; op <= STRATA_CONJUGATE_TRANSPOSED; op++) {
        const void *b = to_device(host_product(csr, op, x), csr.rows);
        void *found = to_device(cosines(csr.rows), csr.rows);
        strata_solve_report report = {.size = sizeof report};
        OK(op == STRATA_TRANSPOSED
               ? strata_solver_solve_transposed(solver, STRATA_DEVICE, b, found, &report)
               : strata_solver_solve_block(solver, op, STRATA_DEVICE, STRATA_COLUMN_MAJOR, 1, b,
                                           csr.rows, found, csr.rows, &report));
        ck_assert(report.converged);
        ASSERT_CLOSE(to_host(found, csr.rows), x, csr.rows, 300 * default_rtol());
        ASSERT_CLOSE(to_host(b, csr.rows), host_product(csr, op, x), csr.rows, fixture.tolerance);
    }
}

/* The null vector of D A D^H is D's diagonal, and that of its transpose the conjugate. */
TEST(a_complex_null_space_serves_each_transpose, COMPLEX_ONLY | WIDE_ONLY)
{
    const HostCsr csr = with_phases(neumann(8, 1), 0.3);
    const int32_t n = csr.rows;
    Value *null = HOST_ARRAY(Value, n);
    for (int32_t k = 0; k < n; k++) {
        null[k] = cexp(0.3 * k * I);
    }
    strata_matrix *matrix = make_matrix(csr);
    strata_solver *bare = solver_from(matrix, "precond=jacobi");
    ck_assert(solve(bare, null, NULL, n).report.inconsistent);

    OK(strata_matrix_set_null_space(matrix, STRATA_HOST, STRATA_COLUMN_MAJOR, n, 1, null));
    strata_solver *solver = solver_from(matrix, "");
    Value *b = host_product(csr, STRATA_TRANSPOSED, random_vector(n));
    const double consistent = norm2(b, n);
    for (int32_t k = 0; k < n; k++) {
        b[k] += conj(null[k]);
    }
    Value *x = HOST_ARRAY(Value, n);
    strata_solve_report report = {.size = sizeof report};
    OK(strata_solver_solve_transposed(solver, STRATA_HOST, b, x, &report));
    ck_assert(report.converged);
    ck_assert_double_eq_tol(report.null_share, sqrt(n) / hypot(consistent, sqrt(n)), 1e-9);
    ck_assert_double_le(cabs(inner_product(conjugated(null, n), x, n)), 1e-9);
}

TEST(complex_near_null_vectors_count_as_their_parts, COMPLEX_ONLY | WIDE_ONLY)
{
    const double step = 0.9;
    const HostCsr csr = with_phases(diffusion(48, 1, 1), step);
    Value *vectors = HOST_ARRAY(Value, 9 * (int64_t)csr.rows);
    for (int32_t k = 0; k < 9 * csr.rows; k++) {
        vectors[k] = k < csr.rows ? cexp(step * k * I) : random_value();
    }
    strata_matrix *matrix = make_matrix(csr);
    const Value *b = random_vector(csr.rows);
    const int64_t bare = solve_well(matrix, "method=cg precond=amg", csr, b).report.iterations;
    REFUSED(
        strata_matrix_set_near_null(matrix, STRATA_HOST, STRATA_COLUMN_MAJOR, csr.rows, 9, vectors),
        "18 independent");
    REFUSED(strata_matrix_set_coordinates(matrix, STRATA_HOST, STRATA_COLUMN_MAJOR, csr.rows, 2,
                                          vectors),
            "imaginary parts");
    OK(strata_matrix_set_near_null(matrix, STRATA_HOST, STRATA_COLUMN_MAJOR, csr.rows, 1, vectors));
    ck_assert_int_le(2 * solve_well(matrix, "method=cg precond=amg", csr, b).report.iterations,
                     bare);
}

TEST_EACH(an_imaginary_shift_is_added_to_the_diagonal, COMPLEX_ONLY, 4)
{
    static const char *const kinds[] = {"precond=jacobi", "precond=ilu", "precond=amg",
                                        "precond=dilu precond.unknowns_per_node=2"};
    char settings[96];
    snprintf(settings, sizeof settings, "%s precond.imaginary_shift=0.5", kinds[run]);
    strata_matrix *matrix = make_matrix(tridiagonal(400, -1, 7, -1));
    strata_precond *shifted = precond_from(matrix, settings);
    set_values(matrix, tridiagonal(400, -1, 2, -1));
    OK(strata_precond_update(shifted, matrix));
    strata_matrix *damped = make_matrix(tridiagonal(400, -1, 7 + I / 2, -1));
    strata_precond *wanted = precond_from(damped, kinds[run]);
    set_values(damped, tridiagonal(400, -1, 2 + I / 2, -1));
    OK(strata_precond_update(wanted, damped));
    const Value *b = random_vector(400);
    ASSERT_CLOSE(precond_result(shifted, STRATA_PLAIN, b, 400),
                 precond_result(wanted, STRATA_PLAIN, b, 400), 400, fixture.tolerance);
    ASSERT_MATRIX(matrix, tridiagonal(400, -1, 2, -1), 0);
}

TEST(a_real_matrix_has_no_imaginary_shift, ONCE)
{
    strata_precond *precond = NULL;
    REFUSED(strata_precond_create_from_settings(make_matrix(matrix_t()), DAMPED, &precond),
            "needs a complex matrix");
}

TEST(a_bad_complex_pivot_is_reported_whole, COMPLEX_ONLY)
{
    const strata_matrix *matrix = make_matrix(DENSE(1, 1, value_of(2, INFINITY)));
    strata_precond *precond =
        analyze_precond(matrix, STRATA_PRECOND_JACOBI, (strata_precond_options){0});
    FAILS(strata_precond_update(precond, matrix), STRATA_ERROR_PIVOT, "met 2+infi");
    strata_pivot_report report = {.size = sizeof report};
    FAILS(strata_precond_check(precond, &report), STRATA_ERROR_PIVOT, "non-finite");
    ck_assert(report.failed_pivot == 2 && isinf(report.failed_pivot_imaginary));
}

/* The limits are twice the counts of a prototype in SciPy, at a small size and at the benchmark's.
 */
static const struct {
    const char *name;
    const char *settings;
    int64_t small_size;
    int64_t limits[2];
} waves[] = {
    {"harmonic", "method=gmres restart=100 precond=amg", 32, {40, 48}},
    {"helmholtz", "method=gmres restart=100 " DAMPED, 24, {100, 948}},
};

static void check_waves(int run, bool is_full_size)
{
    const Physics system = physics(waves[run].name, is_full_size ? 0 : waves[run].small_size, 0);
    strata_matrix *matrix = make_matrix(system.csr);
    ck_assert_int_le(
        solve_well(matrix, waves[run].settings, system.csr, system.b).report.iterations,
        waves[run].limits[is_full_size]);
    ck_assert_ptr_nonnull(
        strstr(solve_well(matrix, "", system.csr, system.b).report.account, "complex symmetric"));
}

TEST_EACH(waves_converge_by_default_and_under_multigrid, COMPLEX_ONLY | WIDE_ONLY, COUNT_OF(waves))
{
    check_waves(run, false);
}

TEST_EACH(waves_converge_at_full_size, GPU_ONLY | COMPLEX_ONLY | WIDE_ONLY, COUNT_OF(waves))
{
    check_waves(run, true);
}
