/* Triangular solves. */
#include "support/blocks.h"
#include "support/comparisons.h"

#include <math.h>

static const strata_sweep_options plain = {0};
static const strata_sweep_options unit = {.unit_diagonal = 1};

TEST(the_other_triangle_is_ignored, EVERYWHERE)
{
    const strata_matrix *lower = make_matrix(DENSE(2, 2, 2, NAN, 3, 4));
    const strata_matrix *upper = make_matrix(DENSE(2, 2, 2, 3, NAN, 4));
    for (strata_op op = STRATA_PLAIN; op <= STRATA_CONJUGATE_TRANSPOSED; op++) {
        const strata_matrix *matrix = op == STRATA_PLAIN ? upper : lower;
        const strata_triangle side = op == STRATA_PLAIN ? STRATA_UPPER : STRATA_LOWER;
        ASSERT_VALUES(sweep_result(make_sweep(matrix, side, unit), op, VECTOR(7, 2), 2), 1, 2);
        ASSERT_VALUES(sweep_result(make_sweep(matrix, side, plain), op, VECTOR(8, 8), 2), 1, 2);
    }
}

TEST(alpha_scales_and_x_may_be_b, EVERYWHERE)
{
    void *x = DEVICE_VECTOR(4, 7, 10);
    OK(strata_sweep_apply(make_sweep(make_matrix(matrix_t()), STRATA_LOWER, plain), STRATA_PLAIN,
                          -2, x, x));
    ASSERT_VECTOR(x, -2, -4, -6);
}

TEST(a_unit_diagonal_may_be_absent_zero_or_nan, EVERYWHERE)
{
    HostCsr csr = DENSE(3, 3, NAN, 0, 0, 2, 0, 0, 0, 3, 1);
    csr.values[3] = 0;
    strata_sweep *sweep = make_sweep(make_matrix(csr), STRATA_LOWER, unit);
    ASSERT_VALUES(sweep_result(sweep, STRATA_PLAIN, VECTOR(1, 4, 9), 3), 1, 2, 3);
    ASSERT_VALUES(sweep_result(sweep, STRATA_TRANSPOSED, VECTOR(5, 11, 3), 3), 1, 2, 3);
    sweep = make_sweep(make_matrix(empty_csr(3, 3, 0)), STRATA_UPPER, unit);
    ASSERT_VALUES(sweep_result(sweep, STRATA_PLAIN, VECTOR(1, 2, 3), 3), 1, 2, 3);
}

TEST(a_missing_or_zero_diagonal_names_its_first_row, EVERYWHERE)
{
    strata_sweep *sweep = NULL;
    FAILS(strata_sweep_create(make_matrix(DENSE(3, 3, 1, 0, 0, 1, 0, 1, 0, 1, 0)), STRATA_UPPER,
                              NULL, &sweep),
          STRATA_ERROR_MISSING_DIAGONAL, "row 1");
    ASSERT_EQUAL(strata_error_row(), 1);

    const HostCsr csr = tridiagonal(3000, 0, 1, 0);
    csr.values[2999] = csr.values[1700] = -0.0;
    FAILS(strata_sweep_create(make_matrix(csr), STRATA_LOWER, NULL, &sweep), STRATA_ERROR_PIVOT,
          "row 1700");
    ASSERT_EQUAL(strata_error_row(), 1700);
    ck_assert_ptr_null(sweep);
}

TEST(values_are_a_snapshot_until_the_update, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_sweep *sweep = make_sweep(matrix, STRATA_LOWER, plain);
    set_values(matrix, scaled_csr(matrix_t(), 2));
    ASSERT_VALUES(sweep_result(sweep, STRATA_PLAIN, VECTOR(4, 7, 10), 3), 1, 2, 3);
    ASSERT_VALUES(sweep_result(sweep, STRATA_TRANSPOSED, VECTOR(2, 5, 12), 3), 1, 2, 3);
    OK(strata_sweep_update(sweep, matrix));
    ASSERT_VALUES(sweep_result(sweep, STRATA_PLAIN, VECTOR(4, 7, 10), 3), 0.5, 1, 1.5);
    ASSERT_VALUES(sweep_result(sweep, STRATA_TRANSPOSED, VECTOR(2, 5, 12), 3), 0.5, 1, 1.5);
    OK(strata_sweep_update(sweep, make_matrix(scaled_csr(matrix_t(), -1))));
    ASSERT_VALUES(sweep_result(sweep, STRATA_PLAIN, VECTOR(4, 7, 10), 3), -1, -2, -3);
}

static const char *const one_of_each_kind[] = {"random 1025",        "5-point, small",
                                               "band of 1025",       "random, long rows",
                                               "5-point, long rows", "tridiagonal, long rows"};

TEST_EACH(a_failed_update_gives_nan_until_a_good_one, EVERYWHERE, COUNT_OF(one_of_each_kind))
{
    const HostCsr good = structure_named(one_of_each_kind[run]).csr;
    const int32_t n = good.rows;
    strata_matrix *matrix = make_matrix(good);
    strata_sweep *sweep = make_sweep(matrix, STRATA_LOWER, plain);
    const Value *b = random_vector(n);
    const Value *x = sweep_result(sweep, STRATA_PLAIN, b, n);

    const HostCsr bad = scaled_csr(good, 1);
    bad.values[bad.nnz - 1] = 0;
    set_values(matrix, bad);
    OK(strata_sweep_enqueue_update(sweep, matrix));
    ASSERT_CLOSE(sweep_result(sweep, STRATA_PLAIN, b, n), filled(NAN, n), n, 0);
    ASSERT_CLOSE(sweep_result(sweep, STRATA_TRANSPOSED, b, n), filled(NAN, n), n, 0);
    FAILS(strata_sweep_check(sweep), STRATA_ERROR_PIVOT, "zero diagonal");
    ASSERT_EQUAL(strata_error_row(), n - 1);

    set_values(matrix, good);
    OK(strata_sweep_enqueue_update(sweep, matrix));
    OK(strata_sweep_check(sweep));
    ASSERT_CLOSE(sweep_result(sweep, STRATA_PLAIN, b, n), x, n, 0);
}

/* The rows of x that depend on an element of b that is not finite. */
static bool *rows_reached(HostCsr csr, strata_triangle side, const Value *b)
{
    bool *reached = HOST_ARRAY(bool, csr.rows);
    for (int32_t k = 0; k < csr.rows; k++) {
        const int32_t row = side == STRATA_LOWER ? k : csr.rows - 1 - k;
        reached[row] = !is_finite_value(b[row]);
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            reached[row] |= reached[csr.columns[e]];
        }
    }
    return reached;
}

/* A kernel that pads its rows must not multiply the padding by a NaN or an Inf. */
TEST_EACH(nan_and_inf_reach_only_the_rows_that_depend_on_them, KERNELS | HALVED,
          2 * structure_count())
{
    const HostCsr csr = structure(run / 2).csr;
    const strata_triangle side = run % 2 == 0 ? STRATA_LOWER : STRATA_UPPER;
    const int32_t n = csr.rows;
    Value *b = random_vector(n + 1);
    b[side == STRATA_LOWER || n == 0 ? 0 : n - 1] = run % 4 < 2 ? INFINITY : NAN;
    b[n / 2] = NAN;
    const Value *got = sweep_result(make_sweep(make_matrix(csr), side, plain), STRATA_PLAIN, b, n);
    switch_to_cpu();
    const Value *wanted =
        sweep_result(make_sweep(make_matrix(csr), side, plain), STRATA_PLAIN, b, n);
    ck_assert(n == 0 || is_nan(wanted[n / 2]));
    const bool *reached = rows_reached(csr, side, b);
    for (int32_t row = 0; row < n; row++) {
        if (is_finite_value(got[row]) == reached[row]) {
            ck_abort_msg("row %d is %g [%s]", row, creal(got[row]), description());
        }
    }
    ASSERT_CLOSE(got, wanted, n, fixture.tolerance);
}

/* A sweep and ILU(0), each plain and transposed, in each layout. */
TEST_EACH(one_analysis_serves_any_width, EVERYWHERE, 8)
{
    const strata_op op = op_in_turn(run / 2 % 2, run);
    const HostCsr csr = tridiagonal(3, value_of(-1, 2), value_of(4, 1), run < 4 ? 0 : -2);
    const strata_matrix *matrix = make_matrix(csr);
    Application application = {
        .name = "T",
        .sweep = run < 4 ? make_sweep(matrix, STRATA_LOWER, plain) : NULL,
        .precond = run < 4 ? NULL : make_precond(matrix, STRATA_PRECOND_ILU),
        .op = op,
        .rows = 3,
        .tolerance = fixture.tolerance,
        .x = {VECTOR(1, 2, 3), VECTOR(-1, 0, 1)},
    };
    for (int k = 0; k < SAMPLES; k++) {
        application.b[k] = host_product(csr, op, application.x[k]);
    }
    const int32_t widths[] = {1, 33, 65, 0, 1};
    for (int k = 0; k < COUNT_OF(widths); k++) {
        check_columns(&application, (strata_layout)(run % 2), widths[k], false, 1);
    }
}

TEST(b_and_x_may_be_columns_of_one_row_major_block, EVERYWHERE)
{
    char *block = DEVICE_VECTOR(4, 0, 7, 0, 10, 0);
    OK(strata_sweep_apply_block(make_sweep(make_matrix(matrix_t()), STRATA_LOWER, plain),
                                STRATA_PLAIN, STRATA_ROW_MAJOR, 1, 1, block, 2,
                                block + fixture.value_bytes, 2));
    ASSERT_VECTOR(block, 4, 1, 7, 2, 10, 3);
}

TEST_EACH(every_form, EVERYWHERE, 3)
{
    compare_sweeps(structure_named(one_of_each_kind[run]), FORMS);
}

/* The CPU back end treats every width alike. */
TEST_EACH(sweeps_of_structures, KERNELS | HALVED, structure_count())
{
    compare_sweeps(structure(run), fixture.backend == STRATA_BACKEND_GPU ? 2 : 1);
}
