/* Problems of 100,000 rows to a million: too slow for a run under compute-sanitizer. */
#include "support/comparisons.h"
#include "support/nans.h"

enum { MILLION = 1000000 };

TEST_EACH(a_million_levels, F64_ONLY, 2)
{
    ASSERT_EQUAL(
        make_levels(make_matrix(tridiagonal(MILLION, run - 1, 1, -run)), (strata_triangle)run)
            .count,
        MILLION);
}

TEST(a_running_sum_of_a_million, EVERYWHERE)
{
    check_running_sum(MILLION, fixture.is_wide ? STRATA_LOWER : STRATA_UPPER, false);
}

/* Small integers, so that any order of summing is exact in any type. */
TEST(one_row_of_a_million_among_short_ones, EVERYWHERE)
{
    enum { ROWS = 5000 };
    int32_t *lengths = HOST_ARRAY(int32_t, ROWS);
    for (int32_t row = 0; row < ROWS; row++) {
        lengths[row] = row == 1234 ? MILLION : random_below(8);
    }
    const HostCsr csr = csr_with_lengths(ROWS, MILLION, lengths);
    for (int32_t e = 0; e < csr.nnz; e++) {
        csr.values[e] = 1 + random_below(3);
    }
    Value *x = HOST_ARRAY(Value, MILLION);
    for (int32_t k = 0; k < MILLION; k++) {
        x[k] = 1 + random_below(3);
    }
    strata_matrix *matrix = make_matrix(csr);
    ASSERT_CLOSE(matrix_result(matrix, STRATA_PLAIN, x), host_product(csr, STRATA_PLAIN, x), ROWS,
                 0);
    ASSERT_CLOSE(matrix_result(matrix, STRATA_TRANSPOSED, x),
                 host_product(csr, STRATA_TRANSPOSED, x), MILLION, 0);
}

/* An arrow whose last row and column are full, so that ILU(0) is exact. The row comes in reverse,
 * and every sum is of small integers. */
TEST(one_row_of_a_million_in_a_triangle, KERNELS)
{
    enum { LAST = MILLION - 1 };
    HostCsr csr = empty_csr(MILLION, MILLION, 3 * (int64_t)MILLION);
    for (int32_t row = 0; row < LAST; row++) {
        append_entry(&csr, row, 1);
        append_entry(&csr, LAST, -1);
        end_row(&csr, row);
    }
    for (int32_t column = LAST; column >= 0; column--) {
        append_entry(&csr, column, 1);
    }
    end_row(&csr, LAST);
    const strata_matrix *matrix = make_matrix(csr);
    ASSERT_EQUAL(make_levels(matrix, STRATA_LOWER).count, 2);

    const Value *ones = filled(1, MILLION);
    Value *b = filled(1, MILLION);
    b[LAST] = MILLION;
    strata_sweep *sweep = make_sweep(matrix, STRATA_LOWER, (strata_sweep_options){0});
    ASSERT_CLOSE(sweep_result(sweep, STRATA_PLAIN, b, MILLION), ones, MILLION, 0);
    ASSERT_CLOSE(precond_result(make_precond(matrix, STRATA_PRECOND_ILU), STRATA_PLAIN,
                                host_product(csr, STRATA_PLAIN, ones), MILLION),
                 ones, MILLION, fixture.tolerance);
}

/* Size changes nothing for the CPU back end, so these are for the GPU. */
TEST_EACH(large_levels_and_spmv, GPU_ONLY | F64_ONLY, large_structure_count())
{
    compare_levels(large_structure(run));
    compare_spmv(large_structure(run).csr);
}

TEST_EACH(large_sweeps, GPU_ONLY | HALVED, large_structure_count())
{
    compare_sweeps(large_structure(run), 0);
}

TEST_EACH(large_factorizations, GPU_ONLY | HALVED, large_structure_count())
{
    const bool cholesky = (run + (int)fixture.type) % 2 == 1;
    compare_factorization(large_structure(run), cholesky ? STRATA_PRECOND_IC : STRATA_PRECOND_ILU,
                          0);
}

TEST_EACH(large_blocks, GPU_ONLY | F64_ONLY, large_structure_count())
{
    compare_wide_sweep(large_structure(run));
}
