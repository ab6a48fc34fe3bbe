/* Repairs: the shift that grows until a factorization succeeds, and thresholds for each row. */
#include "support/objects.h"

#include <math.h>

static const strata_precond_options growing = {.grow_shift = 1};

static double shift_used(strata_precond *precond, strata_status wanted)
{
    strata_pivot_report report = {.size = sizeof report};
    ASSERT_EQUAL(strata_precond_check(precond, &report), wanted);
    return report.relative_shift;
}

/* Kershaw's matrix needs a shift between 0.15 and 0.16. */
TEST(the_shift_grows_until_ic_succeeds, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(kershaw());
    strata_precond *grown = make_precond_with(matrix, STRATA_PRECOND_IC, growing);
    const double shift = shift_used(grown, STRATA_OK);
    ck_assert(shift > 0.15 && shift < 0.32);
    strata_precond *given = make_precond_with(matrix, STRATA_PRECOND_IC,
                                              (strata_precond_options){.relative_shift = shift});
    ASSERT_MATRIX(make_factor(grown, STRATA_LOWER), read_back(make_factor(given, STRATA_LOWER)), 0);
}

TEST(the_shift_grows_past_a_zero_pivot_in_ilu, EVERYWHERE)
{
    strata_precond *precond =
        make_precond_with(make_matrix(DENSE(2, 2, 1, 1, 1, 1)), STRATA_PRECOND_ILU, growing);
    ck_assert(shift_used(precond, STRATA_OK) == 0.004);
}

TEST(only_a_waiting_update_changes_the_shift, EVERYWHERE)
{
    const HostCsr easy = DENSE(4, 4, 9, -2, 0, 2, -2, 9, -2, 0, 0, -2, 9, -2, 2, 0, -2, 9);
    strata_matrix *matrix = make_matrix(easy);
    strata_precond *precond = make_precond_with(matrix, STRATA_PRECOND_IC, growing);
    ck_assert(shift_used(precond, STRATA_OK) == 0);

    set_values(matrix, kershaw());
    OK(strata_precond_enqueue_update(precond, matrix));
    ck_assert(shift_used(precond, STRATA_ERROR_PIVOT) == 0);
    OK(strata_precond_update(precond, matrix));
    const double grown = shift_used(precond, STRATA_OK);

    set_values(matrix, easy);
    OK(strata_precond_enqueue_update(precond, matrix));
    ck_assert(grown > 0 && shift_used(precond, STRATA_OK) == grown);
    OK(strata_precond_set_shift(precond, 0, 0.01));
    OK(strata_precond_update(precond, matrix));
    ck_assert(shift_used(precond, STRATA_OK) == 0.01);
}

TEST(a_fault_that_no_shift_mends_is_reported_as_it_was, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(DENSE(2, 2, 1, 1, 1, -1));
    strata_precond *precond = analyze_precond(matrix, STRATA_PRECOND_IC, growing);
    FAILS(strata_precond_update(precond, matrix), STRATA_ERROR_PIVOT,
          fixture.is_complex ? "met -2+0i there" : "met -2 there");
    ck_assert(shift_used(precond, STRATA_ERROR_PIVOT) == 0);
    set_values(matrix, DENSE(2, 2, 1, 1, NAN, 1));
    FAILS(strata_precond_update(precond, matrix), STRATA_ERROR_PIVOT, "non-finite");
}

TEST_EACH(a_relative_threshold_follows_each_rows_largest_entry, EVERYWHERE, 3)
{
    static const char *const settings[] = {
        "precond=jacobi precond.insert_diagonal=true precond.relative_threshold=0.25",
        "precond=ilu precond.insert_diagonal=true precond.relative_threshold=0.25",
        "precond=dilu precond.insert_diagonal=true precond.relative_threshold=0.25"};
    const HostCsr csr =
        DENSE(4, 4, 0, 0, 0x1p22, 0, 0, -0x1p-30, 0x1p-20, 0, 0, 0, 0x1p-40, 0, 0, 0, 0, 0);
    strata_precond *precond = precond_from(make_matrix(csr), settings[run]);
    const strata_pivot_report report = report_of(precond);
    ASSERT_EQUAL(report.replaced_pivots, 3);
    /* A row of zeros has no scale, so 1 stands in. */
    ASSERT_VALUES(precond_result(precond, STRATA_PLAIN, VECTOR(0x1p20, -0x1p-22, 0, 0.25), 4), 1, 1,
                  0, 1);
}
