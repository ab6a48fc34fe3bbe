/* Products whose work is nearly all in a few rows. */
#include "support/products.h"

#include <float.h>
#include <math.h>

static HostCsr with_equal_rows(int32_t rows, int32_t cols, int32_t length, int32_t long_row,
                               int32_t long_length)
{
    int32_t *lengths = HOST_ARRAY(int32_t, rows);
    for (int32_t row = 0; row < rows; row++) {
        lengths[row] = row == long_row ? long_length : length;
    }
    return csr_with_lengths(rows, cols, lengths);
}

static const struct {
    const char *name;
    int32_t a_lengths[4];
    int32_t inner, cols, b_length, long_b_length;
} shapes[] = {
    {"in A", {2, 20000, 0, 40}, 20000, 30000, 2, 2},
    {"in B", {3, 1, 2, 0}, 3, 100000, 5, 80000},
    {"in both", {5, 0, 1, 9000}, 9000, 90000, 1, 70000},
    {"a few", {6000, 3, 10000, 5000}, 10000, 5000, 3, 900},
    {"into three columns", {30000, 1, 4000, 7}, 30000, 3, 2, 3},
    {"of empty rows of B", {1, 9000, 2, 0}, 9000, 10, 0, 0},
    {"of packed words", {300, 2, 0, 1}, 300, 500, 400, 500},
    {"across windows of bits", {20000, 5, 19000, 18000}, 20000, 40000000, 1, 100},
};

static Factors huge_shape(int index)
{
    describe("huge rows %s", shapes[index].name);
    return (Factors){csr_with_lengths(4, shapes[index].inner, shapes[index].a_lengths),
                     with_equal_rows(shapes[index].inner, shapes[index].cols,
                                     shapes[index].b_length, 1, shapes[index].long_b_length)};
}

static Factors whole_huge_shape(int index)
{
    const Factors factors = huge_shape(index);
    return (Factors){with_integers(factors.a), with_integers(factors.b)};
}

TEST_EACH(huge_rows_are_exact_for_integers, KERNELS, COUNT_OF(shapes))
{
    const Factors factors = whole_huge_shape(run);
    check_exactly(STRATA_PLAIN, factors.a, STRATA_PLAIN, factors.b);
}

TEST_EACH(huge_rows_repeat_their_bits_and_match_the_cpu, GPU_ONLY | WIDE_ONLY, COUNT_OF(shapes))
{
    check_repeats(huge_shape(run));
}

TEST(a_nan_in_a_huge_row_reaches_only_its_own_products, KERNELS)
{
    const Factors factors = whole_huge_shape(3);
    for (int32_t e = 0; e < factors.b.nnz; e += 7) {
        factors.b.values[e] = e % 5 == 0 ? NAN : INFINITY;
    }
    check_exactly(STRATA_PLAIN, factors.a, STRATA_PLAIN, factors.b);
}

/* Each entry is summed on its own scale, from the subnormal numbers to the largest. */
TEST(a_huge_row_keeps_every_bit_at_every_scale, F64_ONLY)
{
    enum { N = 8192 };
    const HostCsr a = csr_from_dense(1, 2 * N, filled(0.5, 2 * (int64_t)N));
    HostCsr b = empty_csr(2 * N, N, 2 * (int64_t)N);
    Value *wanted = HOST_ARRAY(Value, N);
    for (int32_t k = 0; k < N; k++) {
        wanted[k] = 2 * ldexp((k % 2 - 0.5) * (1 + random_unit()), k % 2094 - 1070);
    }
    wanted[N - 1] = DBL_MAX;
    for (int32_t row = 0; row < 2 * N; row++) {
        append_entry(&b, row % N, wanted[row % N]);
        end_row(&b, row);
    }
    for (int32_t k = 0; k < N; k++) {
        wanted[k] = 2 * (0.5 * wanted[k]);
    }
    const HostCsr c = read_back(product_of(make_matrix(a), make_matrix(b)));
    ASSERT_EQUAL(c.nnz, N);
    for (int32_t k = 0; k < N; k++) {
        ck_assert_msg(c.values[k] == wanted[k], "entry %d is %a, not %a", k, creal(c.values[k]),
                      creal(wanted[k]));
    }
}

/* More entries than one window of sums holds. */
TEST(large_rows_stay_within_the_scratch_limit, GPU_ONLY)
{
    enum { N = 2500000, ROWS = 3 };
    const HostCsr ones = csr_from_dense(ROWS, N, filled(1, (int64_t)ROWS * N));
    const HostCsr b = with_integers(tridiagonal(N, 1, 1, 1));
    const HostCsr c = product_within_scratch_limit(STRATA_PLAIN, ones, STRATA_PLAIN, b);
    const Value *wanted = host_product(b, STRATA_TRANSPOSED, ones.values);
    ASSERT_EQUAL(c.nnz, ones.nnz);
    ASSERT_SAME_BYTES(c.columns, ones.columns, sizeof(int32_t) * (size_t)c.nnz);
    for (int64_t row = 0; row < ROWS; row++) {
        ASSERT_CLOSE(c.values + row * N, wanted, N, 0);
    }
}
