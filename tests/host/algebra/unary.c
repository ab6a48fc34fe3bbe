/* Transposes, permutations, triangles, scaling and dropping. */
#include "support/orders.h"

#include <math.h>
#include <stdlib.h>

static const int32_t shapes[][3] = {{0, 0, 0},      {3, 0, 0},      {0, 3, 0},     {5, 5, 0},
                                    {1, 1, 99},     {1025, 1, 99},  {32, 32, 999}, {300, 300, 200},
                                    {40, 900, 600}, {5000, 5000, 9}};

static HostCsr shaped(int run)
{
    return with_integers(random_csr(shapes[run][0], shapes[run][1], shapes[run][2]));
}

/* C stays as it is when A's values double, and then follows without allocating. */
static void check_refresh(strata_matrix *c, strata_matrix *a, HostCsr wanted)
{
    set_values(a, scaled_csr(read_back(a), 2));
    ASSERT_MATRIX(c, wanted, 0);
    const int64_t requests = allocations();
    OK(strata_matrix_refresh(c, a));
    ASSERT_EQUAL(allocations(), requests);
    ASSERT_MATRIX(c, scaled_csr(wanted, 2), 0);
}

static void check_transpose(HostCsr csr)
{
    strata_matrix *a = make_matrix(csr);
    check_refresh(MADE(strata_matrix_transpose, a), a, host_op(STRATA_TRANSPOSED, csr));
}

TEST_EACH(transposes, EVERYWHERE, COUNT_OF(shapes))
{
    check_transpose(shaped(run));
}

/* Long rows with no gaps, with a few, and with one that its mirror lacks. */
TEST_EACH(transposes_of_wide_bands, EVERYWHERE, 3)
{
    enum { N = 200, HALF_WIDTH = 70 };
    HostCsr csr = empty_csr(N, N, (int64_t)N * N);
    for (int32_t i = 0; i < N; i++) {
        for (int32_t j = 0; j < N; j++) {
            const bool is_gap = (run > 0 && (i + j) % 29 == 0) || (run > 1 && i == 99 && j == 29);
            if (abs(i - j) <= HALF_WIDTH && !is_gap) {
                append_entry(&csr, j, i * N + j);
            }
        }
        end_row(&csr, i);
    }
    check_transpose(csr);
}

TEST(transposes_of_a_symmetric_pattern_and_of_one_that_nearly_is, EVERYWHERE)
{
    const HostCsr half = with_integers(random_csr(900, 900, 60));
    HostCsr csr = host_add(1, half, 3, host_op(STRATA_TRANSPOSED, half));
    check_transpose(csr);
    csr.offsets[csr.rows] = --csr.nnz;
    check_transpose(csr);
}

TEST_EACH(permutations, EVERYWHERE, COUNT_OF(shapes))
{
    const int32_t n = shapes[run][0];
    const HostCsr csr = with_integers(random_csr(n, n, shapes[run][2]));
    const int32_t *order = random_order(n);
    strata_matrix *a = make_matrix(csr);
    check_refresh(MADE(strata_matrix_permute, a, STRATA_I32, 0, run % 2,
                       run % 2 == STRATA_HOST ? order : upload(order, n, sizeof *order)),
                  a, host_permute(csr, order, order));
}

typedef bool (*Filter)(Triplet entry, int setting);

static HostCsr filtered(HostCsr csr, Filter keeps, int setting)
{
    Triplet *entries = triplets_of(csr, 0);
    int32_t kept = 0;
    for (int32_t e = 0; e < csr.nnz; e++) {
        entries[kept] = entries[e];
        kept += keeps(entries[e], setting);
    }
    return csr_from_triplets(csr.rows, csr.cols, entries, kept);
}

static bool is_in_triangle(Triplet entry, int form)
{
    return entry.row == entry.column ? form / 2 : (entry.column > entry.row) == form % 2;
}

TEST_EACH(triangles, EVERYWHERE, COUNT_OF(shapes))
{
    const HostCsr csr = shaped(run);
    for (int form = 0; form < 4; form++) {
        strata_matrix *a = make_matrix(csr);
        check_refresh(MADE(strata_matrix_triangle, a, form % 2, form / 2), a,
                      filtered(csr, is_in_triangle, form));
    }
}

static HostCsr diagonal_of(int32_t n)
{
    return with_integers(tridiagonal(n, 0, 1, 0));
}

TEST_EACH(scaling_rows_columns_or_both, EVERYWHERE, COUNT_OF(shapes))
{
    const HostCsr csr = shaped(run);
    const HostCsr left = diagonal_of(csr.rows);
    const HostCsr right = diagonal_of(csr.cols);
    const void *rows = to_device(left.values, csr.rows);
    const void *columns = to_device(right.values, csr.cols);
    const strata_matrix *a = make_matrix(csr);
    strata_matrix *c = MADE(strata_matrix_scale, a, rows, columns);
    ASSERT_MATRIX(c, host_multiply(1, left, host_multiply(1, csr, right)), 0);
    OK(strata_matrix_scale_update(c, a, rows, NULL));
    ASSERT_MATRIX(c, host_multiply(1, left, csr), 0);
    OK(strata_matrix_scale_update(c, a, NULL, columns));
    ASSERT_MATRIX(c, host_multiply(1, csr, right), 0);
    ASSERT_MATRIX(a, csr, 0);
}

static bool is_at_least(Triplet entry, int tolerance)
{
    return is_nan(entry.value) || cabs(entry.value) >= tolerance;
}

TEST_EACH(dropping_keeps_nan_and_the_tolerance_itself, EVERYWHERE, COUNT_OF(shapes))
{
    const HostCsr csr = shaped(run);
    for (int32_t e = 5; e < csr.nnz; e += 41) {
        csr.values[e] = NAN;
    }
    for (int tolerance = 0; tolerance <= 8; tolerance += 4) {
        ASSERT_MATRIX(MADE(strata_matrix_drop, make_matrix(csr), tolerance),
                      filtered(csr, is_at_least, tolerance), 0);
    }
}

TEST(dropping_keeps_a_factors_diagonal, EVERYWHERE)
{
    const strata_matrix *t = make_matrix(matrix_t());
    const strata_matrix *u = make_factor(make_precond(t, STRATA_PRECOND_ILU), STRATA_UPPER);
    for (int again = 0; again < 2; again++) {
        u = MADE(strata_matrix_drop, u, 100);
        ASSERT_MATRIX(u, DENSE(3, 3, 4, 0, 0, 0, 15.0 / 4, 0, 0, 0, 56.0 / 15), fixture.tolerance);
    }
    ASSERT_EQUAL(view_of(MADE(strata_matrix_drop, t, 100)).nnz, 0);
}

TEST(permuted_rows_are_refreshed, EVERYWHERE)
{
    const HostCsr csr = with_integers(random_csr(200, 200, 20));
    const int32_t *order = random_order(csr.rows);
    strata_matrix *a = make_matrix(csr);
    strata_matrix *c = MADE(strata_matrix_permute_rows, a, STRATA_I32, 0, STRATA_HOST, order);
    ASSERT_MATRIX(c, host_permute(csr, order, NULL), 0);
    set_values(a, scaled_csr(csr, 2));
    OK(strata_matrix_refresh(c, a));
    ASSERT_MATRIX(c, host_permute(scaled_csr(csr, 2), order, NULL), 0);
}
