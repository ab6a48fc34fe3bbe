/* Submatrices by sets of indices. */
#include "support/orders.h"

static strata_matrix *submatrix(const strata_matrix *a, int32_t row_count, const int32_t *rows,
                                int32_t column_count, const int32_t *columns)
{
    return MADE(strata_matrix_submatrix, a, STRATA_I32, 0, STRATA_HOST, row_count, rows,
                column_count, columns);
}

TEST(the_sets_give_the_order, EVERYWHERE)
{
    const strata_matrix *a = make_matrix(DENSE(3, 4, 1, 2, 0, 3, 0, 4, 5, 0, 6, 0, 7, 8));
    const int64_t rows[] = {3, 1};
    const int64_t columns[] = {4, 2, 1};
    ASSERT_MATRIX(MADE(strata_matrix_submatrix, a, STRATA_I64, 1, STRATA_HOST, 2, rows, 3, columns),
                  DENSE(2, 3, 8, 0, 6, 3, 2, 1), 0);
}

TEST(a_set_may_be_empty_or_meet_no_entry, EVERYWHERE)
{
    const strata_matrix *a = make_matrix(matrix_t());
    const int32_t ends[] = {0, 2};
    ASSERT_MATRIX(submatrix(a, 1, ends, 1, ends + 1), DENSE(1, 1, 0), 0);
    ASSERT_MATRIX(submatrix(a, 0, NULL, 2, ends), empty_csr(0, 2, 0), 0);
    ASSERT_MATRIX(submatrix(a, 1, ends, 0, NULL), csr_from_dense(1, 0, NULL), 0);
}

/* The leading rows and columns. */
static HostCsr corner(HostCsr whole, int32_t rows, int32_t cols)
{
    HostCsr csr = empty_csr(rows, cols, whole.nnz);
    for (int32_t row = 0; row < rows; row++) {
        for (int32_t e = whole.offsets[row]; e < whole.offsets[row + 1]; e++) {
            if (whole.columns[e] < cols) {
                append_entry(&csr, whole.columns[e], whole.values[e]);
            }
        }
        end_row(&csr, row);
    }
    return csr;
}

TEST_EACH(it_is_a_corner_of_the_permuted_matrix_and_follows_updates, EVERYWHERE, 6)
{
    const int32_t n = 5 << 2 * run;
    const HostCsr csr = with_integers(random_csr(n, n, n < 200 ? n : 200));
    const int32_t *rows = random_order(n);
    const int32_t *columns = run % 2 == 0 ? random_order(n) : identity_order(n);
    const int32_t row_count = 1 + random_below(n);
    const int32_t column_count = 1 + random_below(n);
    const HostCsr wanted = corner(host_permute(csr, rows, columns), row_count, column_count);
    strata_matrix *a = make_matrix(csr);
    strata_matrix *c = submatrix(a, row_count, rows, column_count, columns);
    ASSERT_MATRIX(c, wanted, 0);

    set_values(a, scaled_csr(csr, 2));
    OK(strata_matrix_refresh(c, a));
    ASSERT_MATRIX(c, scaled_csr(wanted, 2), 0);
}
