/* ILU(0) and IC(0): their factors, their application and their updates. */
#include "support/blocks.h"
#include "support/comparisons.h"

#include <math.h>

static const strata_precond_kind factorizations[] = {STRATA_PRECOND_ILU, STRATA_PRECOND_IC};

static HostCsr l_of_t(void)
{
    return DENSE(3, 3, 0, 0, 0, -1.0 / 4, 0, 0, 0, -4.0 / 15, 0);
}

static HostCsr u_of_t(void)
{
    return DENSE(3, 3, 4, -1, 0, 0, 15.0 / 4, -1, 0, 0, 56.0 / 15);
}

static HostCsr cholesky_of_t(void)
{
    return DENSE(3, 3, 2, 0, 0, -0.5, sqrt(15.0 / 4), 0, 0, -sqrt(4.0 / 15), sqrt(56.0 / 15));
}

/* No absolute threshold may fire at either extreme. */
static const double scales[] = {1, 1e-30, 1e30};

TEST_EACH(the_factors_of_t_at_any_scale, EVERYWHERE, COUNT_OF(scales))
{
    const double scale = scales[run];
    const strata_matrix *matrix = make_matrix(scaled_csr(matrix_t(), scale));
    const Value *b = scaled(VECTOR(2, 4, 10), scale, 3);
    strata_sweep *sweep = make_sweep(matrix, STRATA_LOWER, (strata_sweep_options){0});
    ASSERT_VALUES(sweep_result(sweep, STRATA_PLAIN, scaled(VECTOR(4, 7, 10), scale, 3), 3), 1, 2,
                  3);

    strata_precond *ilu = make_precond(matrix, STRATA_PRECOND_ILU);
    ASSERT_MATRIX(make_factor(ilu, STRATA_LOWER), l_of_t(), fixture.tolerance);
    ASSERT_MATRIX(make_factor(ilu, STRATA_UPPER), scaled_csr(u_of_t(), scale), fixture.tolerance);
    ASSERT_VALUES(precond_result(ilu, STRATA_PLAIN, b, 3), 1, 2, 3);
    strata_precond *ic = make_precond(matrix, STRATA_PRECOND_IC);
    ASSERT_MATRIX(make_factor(ic, STRATA_LOWER), scaled_csr(cholesky_of_t(), sqrt(scale)),
                  fixture.tolerance);
    ASSERT_VALUES(precond_result(ic, STRATA_PLAIN, b, 3), 1, 2, 3);
}

TEST_EACH(no_kind_minds_the_scale, EVERYWHERE, PRECOND_KINDS - 1)
{
    const strata_precond_kind kind = STRATA_PRECOND_JACOBI + run;
    const Value *b = VECTOR(2, 4, 10);
    const Value *x =
        precond_result(make_precond(make_matrix(matrix_t()), kind), STRATA_PLAIN, b, 3);
    for (int k = 1; k < COUNT_OF(scales); k++) {
        const strata_matrix *matrix = make_matrix(scaled_csr(matrix_t(), scales[k]));
        ASSERT_CLOSE(
            precond_result(make_precond(matrix, kind), STRATA_PLAIN, scaled(b, scales[k], 3), 3), x,
            3, fixture.tolerance);
    }
}

/* The square of either scale is out of range, so a quotient or a magnitude must avoid it. */
TEST_EACH(complex_entries_may_be_huge_or_tiny, COMPLEX_ONLY, 2 * (PRECOND_KINDS - 1))
{
    const strata_precond_kind kind = STRATA_PRECOND_JACOBI + run / 2;
    const double scale = pow(fixture.is_wide ? 1e200 : 1e30, run % 2 == 0 ? 1 : -1);
    describe("%s at %g", strata_precond_kind_name(kind), scale);
    const bool is_hermitian =
        kind == STRATA_PRECOND_IC || kind == STRATA_PRECOND_CHOLESKY || kind == STRATA_PRECOND_LDL;
    const HostCsr csr = scaled_csr(with_phases(matrix_t(), 1), is_hermitian ? 1 : 0.6 + 0.8 * I);
    const HostCsr extreme = scaled_csr(csr, scale);
    const strata_matrix *matrices[] = {make_matrix(csr), make_matrix(extreme)};
    const Value *b = cosines(3);
    for (strata_op op = STRATA_PLAIN; op <= last_op(); op++) {
        const Value *results[2][2];
        for (int k = 0; k < 2; k++) {
            const Value *given = scaled(b, k == 0 ? 1 : scale, 3);
            const strata_sweep_options options = {0};
            results[k][0] = precond_result(make_precond(matrices[k], kind), op, given, 3);
            results[k][1] =
                sweep_result(make_sweep(matrices[k], STRATA_LOWER, options), op, given, 3);
        }
        ASSERT_CLOSE(results[1][0], results[0][0], 3, fixture.tolerance);
        ASSERT_CLOSE(results[1][1], results[0][1], 3, fixture.tolerance);
    }
}

TEST(fill_is_dropped_unless_a_zero_is_stored_for_it, EVERYWHERE)
{
    strata_precond *sparse =
        make_precond(make_matrix(DENSE(3, 3, 2, 2, 4, 1, 3, 0, 1, 0, 5)), STRATA_PRECOND_ILU);
    ASSERT_MATRIX(make_factor(sparse, STRATA_UPPER), DENSE(3, 3, 2, 2, 4, 0, 2, 0, 0, 0, 3),
                  fixture.tolerance);

    const HostCsr full = DENSE(3, 3, 2, 2, 4, 1, 3, 9, 1, 9, 5);
    full.values[5] = full.values[7] = 0;
    strata_precond *exact = make_precond(make_matrix(full), STRATA_PRECOND_ILU);
    ASSERT_MATRIX(make_factor(exact, STRATA_UPPER), DENSE(3, 3, 2, 2, 4, 0, 2, -2, 0, 0, 2),
                  fixture.tolerance);
    ASSERT_VALUES(precond_result(exact, STRATA_PLAIN, VECTOR(18, 7, 16), 3), 1, 2, 3);
    ASSERT_VALUES(precond_result(exact, STRATA_TRANSPOSED, VECTOR(7, 8, 19), 3), 1, 2, 3);
}

TEST(ic_never_reads_the_upper_triangle, EVERYWHERE)
{
    const HostCsr forms[] = {tridiagonal(3, -1, 4, 0), DENSE(3, 3, 4, NAN, 7, -1, 4, 0, 0, -1, 4)};
    for (int k = 0; k < COUNT_OF(forms); k++) {
        strata_precond *ic = make_precond(make_matrix(forms[k]), STRATA_PRECOND_IC);
        ASSERT_MATRIX(make_factor(ic, STRATA_LOWER), cholesky_of_t(), fixture.tolerance);
    }
}

TEST_EACH(values_are_a_snapshot_until_the_update, EVERYWHERE, 4)
{
    const strata_precond_kind kind = (strata_precond_kind)(STRATA_PRECOND_JACOBI + run);
    const Value *b = kind == STRATA_PRECOND_JACOBI ? VECTOR(4, 8, 12) : VECTOR(2, 4, 10);
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_precond *precond = make_precond(matrix, kind);
    set_values(matrix, scaled_csr(matrix_t(), 2));
    ASSERT_VALUES(precond_result(precond, STRATA_PLAIN, b, 3), 1, 2, 3);
    ASSERT_VALUES(precond_result(precond, STRATA_TRANSPOSED, b, 3), 1, 2, 3);
    OK(strata_precond_update(precond, matrix));
    ASSERT_VALUES(precond_result(precond, STRATA_PLAIN, b, 3), 0.5, 1, 1.5);
    ASSERT_VALUES(precond_result(precond, STRATA_TRANSPOSED, b, 3), 0.5, 1, 1.5);
    OK(strata_precond_update(precond, make_matrix(scaled_csr(matrix_t(), 0.5))));
    ASSERT_VALUES(precond_result(precond, STRATA_PLAIN, b, 3), 2, 4, 6);
}

TEST_EACH(the_symbolic_phase_reads_no_values, EVERYWHERE, COUNT_OF(factorizations))
{
    strata_precond *precond = analyze_precond(make_matrix(scaled_csr(matrix_t(), NAN)),
                                              factorizations[run], (strata_precond_options){0});
    void *x = DEVICE_VECTOR(2, 4, 10);
    REFUSED(strata_precond_apply(precond, STRATA_PLAIN, x, x), "strata_precond_update");
    OK(strata_precond_update(precond, make_matrix(matrix_t())));
    OK(strata_precond_apply(precond, STRATA_PLAIN, x, x));
    ASSERT_VECTOR(x, 1, 2, 3);
}

TEST(split_factors_are_snapshots_until_refreshed, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_precond *ilu = make_precond(matrix, STRATA_PRECOND_ILU);
    strata_precond *ic = make_precond(matrix, STRATA_PRECOND_IC);
    strata_matrix *lower = make_factor(ilu, STRATA_LOWER);
    strata_matrix *upper = make_factor(ilu, STRATA_UPPER);
    strata_matrix *root = make_factor(ic, STRATA_LOWER);
    ASSERT_VALUES(matrix_result(upper, STRATA_TRANSPOSED, VECTOR(1, 0, 0)), 4, -1, 0);

    set_values(matrix, scaled_csr(matrix_t(), 4));
    OK(strata_precond_update(ilu, matrix));
    OK(strata_precond_update(ic, matrix));
    ASSERT_MATRIX(upper, u_of_t(), fixture.tolerance);
    OK(strata_matrix_refresh_factor(lower, ilu));
    OK(strata_matrix_refresh_factor(upper, ilu));
    OK(strata_matrix_refresh_factor(root, ic));
    ASSERT_MATRIX(lower, l_of_t(), fixture.tolerance);
    ASSERT_MATRIX(upper, scaled_csr(u_of_t(), 4), fixture.tolerance);
    ASSERT_MATRIX(root, scaled_csr(cholesky_of_t(), 2), fixture.tolerance);
    ASSERT_VALUES(matrix_result(upper, STRATA_TRANSPOSED, VECTOR(1, 0, 0)), 16, -4, 0);
}

TEST(sweeps_over_the_split_factors_are_the_preconditioner, EVERYWHERE)
{
    const HostCsr csr = structure_named("random 513").csr;
    const int32_t n = csr.rows;
    strata_precond *ilu = make_precond(make_matrix(csr), STRATA_PRECOND_ILU);
    strata_sweep *lower = make_sweep(make_factor(ilu, STRATA_LOWER), STRATA_LOWER,
                                     (strata_sweep_options){.unit_diagonal = 1});
    strata_sweep *upper =
        make_sweep(make_factor(ilu, STRATA_UPPER), STRATA_UPPER, (strata_sweep_options){0});
    const Value *b = random_vector(n);
    ASSERT_CLOSE(sweep_result(upper, STRATA_PLAIN, sweep_result(lower, STRATA_PLAIN, b, n), n),
                 precond_result(ilu, STRATA_PLAIN, b, n), n, fixture.tolerance);
}

TEST_EACH(jacobi_and_the_identity_in_every_form, EVERYWHERE, 2)
{
    enum { ROWS = 1025 };
    const HostCsr csr = tridiagonal(ROWS, 0, 1, 7);
    Application application = {.name = strata_precond_kind_name((strata_precond_kind)run),
                               .rows = ROWS,
                               .tolerance = fixture.tolerance};
    for (int32_t row = 0; row < ROWS; row++) {
        csr.values[csr.offsets[row]] = value_of(row % 5 - 2.5, row % 3);
    }
    for (int k = 0; k < SAMPLES; k++) {
        Value *x = random_vector(ROWS);
        application.b[k] = scaled(x, 1, ROWS);
        for (int32_t row = 0; row < ROWS && run == STRATA_PRECOND_JACOBI; row++) {
            x[row] /= csr.values[csr.offsets[row]];
        }
        application.x[k] = x;
    }
    application.precond = make_precond(make_matrix(csr), (strata_precond_kind)run);
    for (int form = 0; form < FORMS; form++) {
        application.op = form < FORMS / 2 ? STRATA_PLAIN : STRATA_TRANSPOSED;
        check_form(&application, form);
    }
}

TEST_EACH(ilu0_of_structures, KERNELS | HALVED, structure_count())
{
    compare_factorization(structure(run), STRATA_PRECOND_ILU, 2);
}

TEST_EACH(ic0_of_structures, KERNELS | HALVED, structure_count())
{
    compare_factorization(structure(run), STRATA_PRECOND_IC, 1);
}
