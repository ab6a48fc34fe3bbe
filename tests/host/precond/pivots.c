/* Bad pivots: how they are reported, shifted away and replaced. */
#include "support/objects.h"
#include "support/structures.h"

#include <math.h>

enum { KINDS = 3 };

/* Jacobi, ILU(0) and IC(0). */
static strata_precond_kind kind_of(int run)
{
    return (strata_precond_kind)(STRATA_PRECOND_JACOBI + run % KINDS);
}

static strata_pivot_report checked(strata_precond *precond, strata_status status, const char *words)
{
    strata_pivot_report report = {.size = sizeof report};
    FAILS(strata_precond_check(precond, &report), status, words);
    ASSERT_EQUAL(report.failed_row, status == STRATA_OK ? -1 : strata_error_row());
    return report;
}

static strata_precond *enqueued(HostCsr csr, strata_precond_kind kind,
                                strata_precond_options options)
{
    const strata_matrix *matrix = make_matrix(csr);
    strata_precond *precond = analyze_precond(matrix, kind, options);
    OK(strata_precond_enqueue_update(precond, matrix));
    return precond;
}

static const strata_precond_options defaults = {0};

TEST_EACH(the_last_pivot_is_checked_and_the_handle_recovers, EVERYWHERE, 3)
{
    const strata_matrix *singular = make_matrix(DENSE(2, 2, 1, 1, 1, 1));
    strata_precond *precond = NULL;
    FAILS(strata_precond_create(singular, STRATA_PRECOND_ILU + run, NULL, &precond),
          STRATA_ERROR_PIVOT, "zero pivot in row 1");
    ASSERT_EQUAL(strata_error_row(), 1);
    ck_assert_ptr_null(precond);

    precond = analyze_precond(singular, STRATA_PRECOND_ILU + run, defaults);
    FAILS(strata_precond_update(precond, singular), STRATA_ERROR_PIVOT, "row 1");
    strata_matrix *factor = NULL;
    FAILS(strata_precond_extract_factor(precond, STRATA_LOWER, &factor), STRATA_ERROR_PIVOT,
          "row 1");
    OK(strata_precond_update(precond, make_matrix(DENSE(2, 2, 1, 1, 1, 2))));
    ASSERT_VALUES(precond_result(precond, STRATA_PLAIN, VECTOR(3, 5), 2), 1, 2);
}

TEST_EACH(a_missing_diagonal_is_named_as_the_input_counts, EVERYWHERE, ITERATIVE_KINDS - 1)
{
    strata_csr arrays = host_arrays(DENSE(2, 2, 2, 1, 1, 0));
    strata_precond *precond = NULL;
    FAILS(
        strata_precond_analyze(create_matrix(arrays), STRATA_PRECOND_JACOBI + run, NULL, &precond),
        STRATA_ERROR_MISSING_DIAGONAL, "row 1 (counting from 0)");
    arrays.base = 1;
    arrays.row_offsets = (int32_t[]){1, 3, 4};
    arrays.col_indices = (int32_t[]){1, 2, 1};
    FAILS(strata_precond_create(create_matrix(arrays), STRATA_PRECOND_JACOBI + run, NULL, &precond),
          STRATA_ERROR_MISSING_DIAGONAL, "row 2 (counting from 1)");
    ASSERT_EQUAL(strata_error_row(), 1);
}

TEST(ic_reports_a_negative_pivot_that_ilu_accepts, EVERYWHERE)
{
    const strata_pivot_report report = checked(enqueued(kershaw(), STRATA_PRECOND_IC, defaults),
                                               STRATA_ERROR_PIVOT, "negative pivot in row 3");
    ASSERT_VALUES(VECTOR(report.failed_pivot), -5);
    ASSERT_EQUAL(report.replaced_pivots, 0);
    checked(enqueued(kershaw(), STRATA_PRECOND_ILU, defaults), STRATA_OK, NULL);
}

TEST(a_large_enough_shift_repairs_ic, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(kershaw());
    strata_precond *precond = analyze_precond(matrix, STRATA_PRECOND_IC,
                                              (strata_precond_options){.relative_shift = 0.15});
    FAILS(strata_precond_update(precond, matrix), STRATA_ERROR_PIVOT, "row 3");
    OK(strata_precond_set_shift(precond, 0, 0.16));
    OK(strata_precond_update(precond, matrix));
    ASSERT_MATRIX(matrix, kershaw(), 0);
}

TEST_EACH(both_shifts_add_up, EVERYWHERE, KINDS)
{
    strata_precond *precond =
        enqueued(tridiagonal(3, -1, 2, -1), kind_of(run),
                 (strata_precond_options){.absolute_shift = 1.5, .relative_shift = 0.25});
    const Value *b = kind_of(run) == STRATA_PRECOND_JACOBI ? VECTOR(4, 8, 12) : VECTOR(2, 4, 10);
    OK(strata_precond_set_shift(precond, 0, 0));
    ASSERT_VALUES(precond_result(precond, STRATA_PLAIN, b, 3), 1, 2, 3);
}

TEST_EACH(small_pivots_are_replaced_and_counted, EVERYWHERE, KINDS)
{
    const HostCsr csr = tridiagonal(5, 0, 1, 0);
    memcpy(csr.values, VECTOR(0, 0.125, -0.125, 0.5, -2), 5 * sizeof(Value));
    strata_precond *precond =
        enqueued(csr, kind_of(run), (strata_precond_options){.pivot_threshold = 0.5});
    const int64_t replaced = checked(precond, STRATA_OK, NULL).replaced_pivots;
    const Value *x = precond_result(precond, STRATA_PLAIN, filled(1, 5), 5);
    if (kind_of(run) == STRATA_PRECOND_IC) {
        ASSERT_EQUAL(replaced, 4);
        ASSERT_VALUES(x, 2, 2, 2, 2, 2);
    } else {
        ASSERT_EQUAL(replaced, 3);
        ASSERT_VALUES(x, 2, 2, -2, 2, -0.5);
    }
    OK(strata_precond_update(precond, make_matrix(tridiagonal(5, 0, 1, 0))));
    ASSERT_EQUAL(checked(precond, STRATA_OK, NULL).replaced_pivots, 0);
}

TEST(later_rows_use_the_replaced_pivot, EVERYWHERE)
{
    strata_precond *precond = enqueued(tridiagonal(3, 1, 1, 1), STRATA_PRECOND_ILU,
                                       (strata_precond_options){.pivot_threshold = 0.25});
    ASSERT_EQUAL(checked(precond, STRATA_OK, NULL).replaced_pivots, 1);
    ASSERT_MATRIX(make_factor(precond, STRATA_UPPER), DENSE(3, 3, 1, 1, 0, 0, 0.25, 1, 0, 0, -3),
                  fixture.tolerance);
}

static const char *const structure_names[] = {"random 1025", "5-point, small",     "band of 1025",
                                              "dense 33",    "5-point, long rows", "arrow down",
                                              "tridiagonal", "half-width 200"};

/* Every pivot is below the threshold, so the count does not hang on rounding. */
TEST_EACH(shifts_and_thresholds_on_every_path, EVERYWHERE, KINDS *COUNT_OF(structure_names))
{
    const HostCsr csr = structure_named(structure_names[run / KINDS]).csr;
    const strata_precond_options options[] = {{.absolute_shift = 0.5, .relative_shift = -0.125},
                                              {.pivot_threshold = 4}};
    const Value *b = random_vector(csr.rows);
    for (int k = 0; k < COUNT_OF(options); k++) {
        strata_precond *precond = enqueued(csr, kind_of(run), options[k]);
        ASSERT_EQUAL(checked(precond, STRATA_OK, NULL).replaced_pivots, k * csr.rows);
        const Value *got = precond_result(precond, STRATA_PLAIN, b, csr.rows);
        strata_context *tested = switch_to_cpu();
        const Value *wanted =
            precond_result(enqueued(csr, kind_of(run), options[k]), STRATA_PLAIN, b, csr.rows);
        fixture.context = tested;
        ASSERT_CLOSE(got, wanted, csr.rows, 10 * fixture.tolerance);
    }
}

static void fill_row(HostCsr csr, int32_t row, double value)
{
    for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
        csr.values[e] = value;
    }
}

TEST_EACH(a_failed_update_gives_nan_until_a_good_one, EVERYWHERE, KINDS *COUNT_OF(structure_names))
{
    const HostCsr good = structure_named(structure_names[run / KINDS]).csr;
    const int32_t n = good.rows;
    strata_matrix *matrix = make_matrix(good);
    strata_precond *precond = make_precond(matrix, kind_of(run));
    strata_solver *solver =
        make_solver(matrix, precond, (strata_solver_options){.method = STRATA_METHOD_GMRES});
    const Value *b = random_vector(n);
    const Value *x = precond_result(precond, STRATA_PLAIN, b, n);

    const double faults[] = {0, NAN, INFINITY};
    for (int k = 0; k < COUNT_OF(faults); k++) {
        const int32_t first = k == 1 ? n - 1 : n / 3;
        const HostCsr bad = scaled_csr(good, 1);
        fill_row(bad, first, faults[k]);
        fill_row(bad, n - 1, faults[k]);
        set_values(matrix, bad);
        OK(strata_precond_enqueue_update(precond, matrix));
        ASSERT_CLOSE(precond_result(precond, (strata_op)(k % 2), b, n), filled(NAN, n), n, 0);
        ASSERT_EQUAL(
            checked(precond, STRATA_ERROR_PIVOT, k == 0 ? "zero" : "non-finite").failed_row, first);
    }
    strata_solve_report report = {.size = sizeof report};
    FAILS(strata_solver_solve(solver, STRATA_DEVICE, to_device(b, n), device_nans(n), &report),
          STRATA_ERROR_PIVOT, "pivot");
    ASSERT_EQUAL(strata_error_row(), n / 3);

    set_values(matrix, good);
    OK(strata_precond_enqueue_update(precond, matrix));
    ASSERT_CLOSE(precond_result(precond, STRATA_PLAIN, b, n), x, n, 0);
    OK(strata_precond_check(precond, NULL));
}

static strata_precond *with_insertion(HostCsr csr, strata_precond_kind kind, double shift)
{
    const strata_precond_options options = {
        .size = sizeof options, .absolute_shift = shift, .insert_diagonal = 1};
    strata_precond *precond = NULL;
    OK(strata_precond_create(make_matrix(csr), kind, &options, &precond));
    return keep_precond(precond);
}

TEST(a_missing_diagonal_is_inserted_on_request, EVERYWHERE)
{
    const HostCsr csr = DENSE(2, 2, 2, 1, 1, 0);
    strata_precond *ilu = with_insertion(csr, STRATA_PRECOND_ILU, 0);
    ASSERT_MATRIX(make_factor(ilu, STRATA_UPPER), DENSE(2, 2, 2, 1, 0, -0.5), fixture.tolerance);
    const strata_pivot_report report = report_of(ilu);
    ASSERT_EQUAL(report.inserted_diagonals, 1);

    ASSERT_MATRIX(make_factor(with_insertion(csr, STRATA_PRECOND_IC, 2), STRATA_LOWER),
                  DENSE(2, 2, 2, 0, 0.5, sqrt(1.75)), fixture.tolerance);
    strata_precond *jacobi = with_insertion(csr, STRATA_PRECOND_JACOBI, 2);
    ASSERT_VALUES(precond_result(jacobi, STRATA_PLAIN, VECTOR(4, 4), 2), 1, 2);
}

/* The long rows take the other path through the GPU's factorization. */
TEST(an_inserted_diagonal_is_a_stored_zero, EVERYWHERE)
{
    enum { ROWS = 1500 };
    const HostCsr random = random_csr(ROWS, ROWS, 700);
    HostCsr lacking = empty_csr(ROWS, ROWS, random.nnz);
    HostCsr stored = empty_csr(ROWS, ROWS, random.nnz + ROWS);
    for (int32_t row = 0; row < ROWS; row++) {
        for (int32_t e = random.offsets[row]; e < random.offsets[row + 1]; e++) {
            if (random.columns[e] != row) {
                append_entry(&lacking, random.columns[e], random.values[e]);
                append_entry(&stored, random.columns[e], random.values[e]);
            }
        }
        append_entry(&stored, row, 0);
        end_row(&lacking, row);
        end_row(&stored, row);
    }
    for (strata_precond_kind kind = STRATA_PRECOND_ILU; kind <= STRATA_PRECOND_IC; kind++) {
        ASSERT_MATRIX(make_factor(with_insertion(lacking, kind, ROWS), STRATA_LOWER),
                      read_back(make_factor(with_insertion(stored, kind, ROWS), STRATA_LOWER)), 0);
    }
}
