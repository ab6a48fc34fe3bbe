/* y = alpha op(A) x + beta y. */
#include "support/comparisons.h"
#include "support/objects.h"

#include <math.h>

TEST(alpha_and_beta_scale_their_terms, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    void *y = DEVICE_VECTOR(1, 1, -1);
    OK(strata_matrix_apply(matrix, STRATA_PLAIN, 0.5, DEVICE_VECTOR(1, 2, 3), 3, y));
    ASSERT_VECTOR(y, 4, 5, 2);
}

TEST(a_beta_of_zero_never_reads_y, EVERYWHERE)
{
    ASSERT_VALUES(matrix_result(make_matrix(matrix_t()), STRATA_PLAIN, VECTOR(1, 2, 3)), 2, 4, 10);
}

TEST(a_nan_reaches_only_the_rows_that_use_it, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    ASSERT_VALUES(matrix_result(matrix, STRATA_PLAIN, VECTOR(NAN, 2, 3)), NAN, NAN, 10);
    ASSERT_VALUES(matrix_result(matrix, STRATA_PLAIN, VECTOR(1, 2, INFINITY)), 2, -INFINITY,
                  INFINITY);
}

TEST_EACH(the_transpose_follows_updates, EVERYWHERE, 2)
{
    const HostCsr csr = DENSE(2, 3, 1, 0, 2, 0, 3, 4);
    strata_csr arrays = host_arrays(csr);
    arrays.transposed_use = run;
    strata_matrix *matrix = create_matrix(arrays);
    ASSERT_VALUES(matrix_result(matrix, STRATA_TRANSPOSED, VECTOR(1, 10)), 1, 30, 42);
    set_values(matrix, scaled_csr(csr, 2));
    ASSERT_VALUES(matrix_result(matrix, STRATA_TRANSPOSED, VECTOR(1, 10)), 2, 60, 84);
    ASSERT_VALUES(matrix_result(matrix, STRATA_PLAIN, VECTOR(1, 10, 100)), 402, 860);
}

static const int32_t shapes[][3] = {
    {0, 0, 0},       {3, 0, 0},       {0, 3, 0},         {3, 3, 0},         {1, 1, 99},
    {1025, 1, 99},   {1, 1025, 9999}, {31, 33, 33},      {32, 32, 8},       {33, 31, 2},
    {513, 700, 700}, {20000, 900, 6}, {3000, 90000, 80}, {300, 9000, 9000},
};

TEST_EACH(random_shapes, EVERYWHERE, COUNT_OF(shapes))
{
    compare_spmv(random_csr(shapes[run][0], shapes[run][1], shapes[run][2]));
}

TEST(rows_of_every_length, EVERYWHERE)
{
    enum { LONGEST = 1100 };
    int32_t *lengths = HOST_ARRAY(int32_t, LONGEST + 1);
    for (int32_t row = 0; row <= LONGEST; row++) {
        lengths[row] = row;
    }
    compare_spmv(csr_with_lengths(LONGEST + 1, 5000, lengths));
}

TEST(rows_around_each_power_of_two, EVERYWHERE)
{
    enum { ROWS = 3 * 15 };
    int32_t lengths[ROWS];
    for (int32_t row = 0; row < ROWS; row++) {
        lengths[row] = (1 << (row % 15)) + row / 15 - 1;
    }
    compare_spmv(csr_with_lengths(ROWS, 70000, lengths));
}

TEST_EACH(rows_of_one_length, EVERYWHERE, 9)
{
    enum { ROWS = 777 };
    int32_t lengths[ROWS];
    for (int32_t row = 0; row < ROWS; row++) {
        lengths[row] = 1 << run;
    }
    compare_spmv(csr_with_lengths(ROWS, 1000, lengths));
}

/* The short rows leave a row one lane, so several of the others fall to one warp. */
TEST_EACH(neighbouring_long_rows_among_short_ones, EVERYWHERE, 4)
{
    enum { ROWS = 700 };
    static const int32_t long_rows[] = {33, 128, 129, 40, 32, 100, 300};
    int32_t lengths[ROWS];
    for (int32_t row = 0; row < ROWS; row++) {
        lengths[row] = row % 350 < 3 + run + run / 3 ? long_rows[row % 350] : row % 2;
    }
    compare_spmv(csr_with_lengths(ROWS, 1000, lengths));
}

TEST(long_runs_of_empty_rows, EVERYWHERE)
{
    enum { ROWS = 40000 };
    int32_t *lengths = HOST_ARRAY(int32_t, ROWS);
    for (int32_t row = 9000; row < 9500; row++) {
        lengths[row] = random_below(9);
    }
    lengths[14000] = 6000;
    lengths[19001] = 1;
    lengths[30000] = 2048;
    compare_spmv(csr_with_lengths(ROWS, 7000, lengths));
}

/* Large enough for 16-bit codes. A row has columns in 31 or 32 windows of 2,048, but in some
 * stretches of rows in 33, which is too many. A few rows are long, or empty. */
static HostCsr in_windows(int32_t rows_that_fit)
{
    enum { ROWS = 40000, WINDOW = 2048, STRETCH = 1000, LONG = 5000 };
    HostCsr csr = empty_csr(ROWS, ROWS + 7 * 33 * WINDOW, 33 * ROWS + 4 * LONG);
    for (int32_t row = 0; row < ROWS; row++) {
        const int32_t length = row % STRETCH < rows_that_fit ? 31 + row / STRETCH % 2 : 33;
        for (int32_t k = 0; k < LONG && row % 10000 == 5; k++) {
            append_entry(&csr, 3 * k, random_below(7) - 3);
        }
        for (int32_t k = 0; k < length && row % 10000 != 5 && row / 2500 != 3; k++) {
            append_entry(&csr, row + 7 * k * WINDOW + random_below(WINDOW - 100),
                         random_below(7) - 3);
        }
        end_row(&csr, row);
    }
    return csr;
}

static double bytes_for_each_borrowed_entry(HostCsr csr)
{
    const strata_csr arrays = device_arrays(csr);
    const int64_t before = bytes_held();
    strata_matrix *borrowed = NULL;
    OK(strata_matrix_borrow(fixture.context, &arrays, &borrowed));
    keep_matrix(borrowed);
    return (double)(bytes_held() - before) / csr.nnz;
}

TEST_EACH(columns_in_few_windows_or_many, GPU_ONLY, 2)
{
    const HostCsr csr = in_windows(run == 0 ? 800 : 200);
    ck_assert_double_eq_tol(bytes_for_each_borrowed_entry(csr), run == 0 ? 2 : 0.3, 0.5);
    compare_spmv(csr);
}

/* Chunks that differ from the others in one column keep codes of their own. */
TEST(like_chunks_share_their_codes, GPU_ONLY)
{
    HostCsr csr = tridiagonal(400000, 1, 1, 1);
    csr.values = random_vector(csr.nnz);
    for (int32_t row = 100; row < csr.rows; row += 30011) {
        csr.columns[csr.offsets[row]] -= 1 + row % 7;
    }
    ck_assert_double_lt(bytes_for_each_borrowed_entry(csr), 0.7);
    compare_spmv(csr);
}

TEST_EACH(spmv_of_structures, KERNELS | HALVED, structure_count())
{
    compare_spmv(structure(run).csr);
}
