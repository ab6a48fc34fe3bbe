/* What complex values add to sparse algebra. */
#include "support/products.h"

#include <math.h>

/* Its values are aligned only as one part is. */
static strata_matrix *lent(HostCsr csr)
{
    strata_csr arrays = device_arrays(csr);
    arrays.values = to_device(csr.values, csr.nnz);
    return MADE(strata_matrix_borrow, fixture.context, &arrays);
}

static HostCsr adjoint(HostCsr csr)
{
    return host_op(STRATA_CONJUGATE_TRANSPOSED, csr);
}

/* alpha A B from lent operands, and from conjugate transposes. */
static void check_product(HostCsr given_a, HostCsr given_b)
{
    const HostCsr a = with_integers(given_a);
    const HostCsr b = with_integers(given_b);
    const Value alpha = value_of(2, -1);
    const HostCsr wanted = host_multiply(alpha, a, b);
    for (int conjugates = 0; conjugates < 2; conjugates++) {
        const strata_op op = conjugates ? STRATA_CONJUGATE_TRANSPOSED : STRATA_PLAIN;
        const strata_matrix *left = lent(host_op(op, a));
        const strata_matrix *right = lent(host_op(op, b));
        strata_matrix *c = MADE(strata_matrix_multiply_pattern, op, left, op, right);
        OK(strata_matrix_multiply_update_complex(c, &alpha, left, right));
        ASSERT_MATRIX(c, wanted, 0);
    }
}

TEST_EACH(every_bin_takes_lent_and_conjugated_operands, COMPLEX_ONLY | KERNELS, PRODUCT_SHAPES)
{
    const Factors factors = product_shape(run);
    check_product(factors.a, factors.b);
}

TEST(grouped_rows_take_lent_and_conjugated_operands, COMPLEX_ONLY | KERNELS)
{
    enum { ROWS = 16500, INNER = 400 };
    int32_t *lengths = HOST_ARRAY(int32_t, ROWS);
    for (int32_t row = 0; row < ROWS; row += 20) {
        lengths[row] = row % 61;
    }
    check_product(csr_with_lengths(ROWS, INNER, lengths), random_csr(INNER, 150, 12));
}

TEST(huge_rows_take_lent_and_conjugated_operands, COMPLEX_ONLY | KERNELS)
{
    check_product(csr_with_lengths(3, 20000, (const int32_t[]){20000, 2, 15000}),
                  random_csr(20000, 9000, 6));
}

TEST(the_parts_of_a_huge_row_have_scales_of_their_own, COMPLEX_ONLY | WIDE_ONLY)
{
    enum { N = 16384 };
    const Value *column = filled(value_of(0x3p600, -0x5p-600), N);
    const strata_matrix *c = product_of(make_matrix(csr_from_dense(1, N, filled(1, N))),
                                        make_matrix(csr_from_dense(N, 1, column)));
    ck_assert(read_back(c).values[0] == (double)N * column[0]);
}

TEST_EACH(a_gram_matrix_has_a_real_diagonal, COMPLEX_ONLY, 4)
{
    static const int32_t shapes[][3] = {
        {300, 300, 4}, {300, 200, 40}, {60, 3000, 900}, {40000, 3, 3}};
    const HostCsr csr = random_csr(shapes[run][0], shapes[run][1], shapes[run][2]);
    const strata_matrix *a = make_matrix(scaled_csr(csr, value_of(1.0 / 3, 1.0 / 7)));
    const HostCsr c =
        read_back(MADE(strata_matrix_multiply, 1, STRATA_CONJUGATE_TRANSPOSED, a, STRATA_PLAIN, a));
    const Triplet *entries = triplets_of(c, 0);
    int32_t unreal = 0;
    for (int32_t e = 0; e < c.nnz; e++) {
        unreal += entries[e].row == entries[e].column && cimag(entries[e].value) != 0;
    }
    ASSERT_EQUAL(unreal, 0);
}

TEST_EACH(sums_take_complex_factors_and_every_op, EVERYWHERE, (OPS * OPS))
{
    const strata_op op_a = (strata_op)(run % OPS);
    const strata_op op_b = (strata_op)(run / OPS);
    const HostCsr a = with_integers(random_csr(90, 130, 70));
    const HostCsr b = with_integers(random_csr(90, 130, 70));
    const strata_matrix *left = lent(host_op(op_a, a));
    const strata_matrix *right = make_matrix(host_op(op_b, b));
    strata_matrix *c = MADE(strata_matrix_add, 2, op_a, left, -3, op_b, right);
    ASSERT_MATRIX(c, host_add(2, a, -3, b), 0);
    const Value alpha = value_of(1, 2);
    const Value beta = value_of(-3, 0.5);
    OK(strata_matrix_add_update_complex(c, &alpha, left, &beta, right));
    ASSERT_MATRIX(c, host_add(alpha, a, beta, b), 0);
}

TEST(a_conjugate_transpose_conjugates_at_each_refresh, EVERYWHERE)
{
    const HostCsr csr = random_csr(70, 110, 30);
    strata_matrix *a = make_matrix(csr);
    strata_matrix *c = MADE(strata_matrix_conjugate_transpose, a);
    ASSERT_MATRIX(c, adjoint(csr), 0);
    const Value *x = random_vector(csr.cols);
    matrix_result(c, STRATA_TRANSPOSED, x);

    const HostCsr later = with_integers(csr);
    set_values(a, later);
    const int64_t requests = allocations();
    OK(strata_matrix_refresh(c, a));
    ASSERT_EQUAL(allocations(), requests);
    ASSERT_MATRIX(c, adjoint(later), 0);
    ASSERT_CLOSE(matrix_result(c, STRATA_CONJUGATE_TRANSPOSED, x),
                 host_product(later, STRATA_PLAIN, x), csr.rows, fixture.tolerance);
    ASSERT_MATRIX(MADE(strata_matrix_transpose, c), host_op(STRATA_TRANSPOSED, adjoint(later)), 0);
}

TEST_EACH(dropping_goes_by_the_modulus, COMPLEX_ONLY, 3)
{
    const double unit = ldexp(1, (run - 1) * (fixture.is_wide ? 700 : 100));
    const Value kept = value_of(3, -4) * unit;
    const Value nan = value_of(0, NAN);
    const strata_matrix *a =
        make_matrix(DENSE(1, 4, kept, value_of(3, 3) * unit, nan, value_of(0, 6) * unit));
    ASSERT_MATRIX(MADE(strata_matrix_drop, a, 4.5 * unit),
                  DENSE(1, 4, kept, 0, nan, value_of(0, 6) * unit), 0);
}
