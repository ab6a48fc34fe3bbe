/* Level schedules. */
#include "support/comparisons.h"
#include "support/objects.h"

TEST(a_worked_lower_pattern, F64_ONLY)
{
    const strata_levels_arrays levels = make_levels(
        make_matrix(DENSE(4, 4, 1, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1, 0, 0, 1, 0, 1)), STRATA_LOWER);
    ASSERT_EQUAL(levels.rows, 4);
    ASSERT_EQUAL(levels.count, 2);
    ASSERT_INDICES(levels.row_levels, 0, 0, 1, 1);
    ASSERT_INDICES(levels.level_ptrs, 0, 2, 4);
    ASSERT_INDICES(levels.level_rows, 0, 1, 2, 3);
}

TEST(each_triangle_ignores_the_other_and_needs_no_diagonal, EVERYWHERE)
{
    const strata_matrix *matrix =
        make_matrix(DENSE(4, 4, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0));
    const strata_levels_arrays lower = make_levels(matrix, STRATA_LOWER);
    ASSERT_INDICES(lower.row_levels, 0, 1, 2, 0);
    ASSERT_INDICES(lower.level_rows, 0, 3, 1, 2);
    const strata_levels_arrays upper = make_levels(matrix, STRATA_UPPER);
    ASSERT_INDICES(upper.row_levels, 1, 1, 0, 0);
    ASSERT_INDICES(upper.level_rows, 2, 3, 0, 1);
}

TEST(stored_zeros_count, F64_ONLY)
{
    const strata_matrix *matrix = make_matrix(scaled_csr(matrix_t(), 0));
    ASSERT_EQUAL(make_levels(matrix, STRATA_LOWER).count, 3);
    ASSERT_EQUAL(make_levels(matrix, STRATA_UPPER).count, 3);
}

TEST(a_bidiagonal_has_a_level_a_row, F64_ONLY)
{
    const strata_matrix *lower = make_matrix(tridiagonal(257, -1, 1, 0));
    const strata_matrix *upper = make_matrix(tridiagonal(257, 0, 1, -1));
    ASSERT_EQUAL(make_levels(lower, STRATA_LOWER).count, 257);
    ASSERT_EQUAL(make_levels(lower, STRATA_UPPER).count, 1);
    ASSERT_EQUAL(make_levels(upper, STRATA_LOWER).count, 1);
    ASSERT_EQUAL(make_levels(upper, STRATA_UPPER).count, 257);
}

TEST(no_rows_make_no_levels_and_no_entries_one, F64_ONLY)
{
    const strata_levels_arrays none = make_levels(make_matrix(empty_csr(0, 0, 0)), STRATA_LOWER);
    ASSERT_EQUAL(none.count, 0);
    ASSERT_INDICES(none.level_ptrs, 0);
    const strata_levels_arrays one = make_levels(make_matrix(empty_csr(3, 3, 0)), STRATA_UPPER);
    ASSERT_EQUAL(one.count, 1);
    ASSERT_INDICES(one.level_ptrs, 0, 3);
    ASSERT_INDICES(one.level_rows, 0, 1, 2);
}

TEST_EACH(levels_of_structures, F64_ONLY, structure_count())
{
    compare_levels(structure(run));
}
