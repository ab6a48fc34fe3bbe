/* Bad arguments for sparse algebra. */
#include "arguments/faults.h"
#include "support/algebra.h"

#define FACTORS(op_a, a, op_b, b) \
    TAG(op_a, STRATA_CONJUGATE_TRANSPOSED), TAG(op_b, STRATA_CONJUGATE_TRANSPOSED), OPERAND(a), \
        OPERAND(b), MISFIT(a, oblong(), "A is 1 x 2 and B transposed is 3 x 3"), \
        MISFIT(b, oblong(), "A is 3 x 3 and B transposed is 2 x 1")

TEST(making_products_and_sums, EVERYWHERE)
{
    strata_op op_a = STRATA_PLAIN;
    strata_op op_b = STRATA_TRANSPOSED;
    const strata_matrix *a = make_matrix(matrix_t());
    const strata_matrix *b = a;
    strata_matrix **c = handle_place();
    REFUSES(strata_matrix_multiply(1, op_a, a, op_b, b, c), FACTORS(op_a, a, op_b, b), RESULT(c));
    keep_matrix(*c);
    REFUSES(strata_matrix_multiply_pattern(op_a, a, op_b, b, c), FACTORS(op_a, a, op_b, b),
            RESULT(c));
    keep_matrix(*c);
    REFUSES(strata_matrix_add(1, op_a, a, 1, op_b, b, c), FACTORS(op_a, a, op_b, b), RESULT(c));
    keep_matrix(*c);
    REFUSES(strata_matrix_add_pattern(op_a, a, op_b, b, c), FACTORS(op_a, a, op_b, b), RESULT(c));
    keep_matrix(*c);

    a = oblong();
    REFUSED(strata_matrix_multiply(1, STRATA_PLAIN, a, STRATA_PLAIN, a, c), "a product needs");
    REFUSED(strata_matrix_add(1, STRATA_PLAIN, a, 1, STRATA_TRANSPOSED, a, c), "a sum needs");
}

/* A result that another kind of call made, or none did. */
#define DERIVED(c, other, maker) \
    GIVEN(c), MISFIT(c, other, "not made by " maker), \
        MISFIT(c, MADE(strata_matrix_drop, c, 0), "not made by " maker), \
        MISFIT(c, make_matrix(matrix_t()), "not made by " maker)

#define SOURCE(operand, c) LIKE_T(operand), WRONG(operand, c, "is c itself")

TEST(updating_products_and_sums, EVERYWHERE)
{
    const strata_matrix *a = make_matrix(matrix_t());
    const strata_matrix *b = make_matrix(scaled_csr(matrix_t(), 2));
    strata_matrix *sum = sum_of(a, a);
    strata_matrix *c = product_of(a, a);
    REFUSES(strata_matrix_multiply_update(c, 1, a, b), DERIVED(c, sum, "strata_matrix_multiply"),
            SOURCE(a, c), SOURCE(b, c));
    ASSERT_MATRIX(c, host_multiply(2, matrix_t(), matrix_t()), 0);
    const void *alpha = VECTOR(value_of(1, 2));
    REFUSES(strata_matrix_multiply_update_complex(c, alpha, a, b),
            DERIVED(c, sum, "strata_matrix_multiply"), GIVEN(alpha), SOURCE(a, c), SOURCE(b, c));
    ASSERT_MATRIX(c, host_multiply(value_of(2, 4), matrix_t(), matrix_t()), 0);

    strata_matrix *product = c;
    c = sum;
    REFUSES(strata_matrix_add_update(c, 1, a, 1, b), DERIVED(c, product, "strata_matrix_add"),
            SOURCE(a, c), SOURCE(b, c));
    ASSERT_MATRIX(c, scaled_csr(matrix_t(), 3), 0);
    const void *beta = VECTOR(value_of(2, 1));
    REFUSES(strata_matrix_add_update_complex(c, alpha, a, beta, b),
            DERIVED(c, product, "strata_matrix_add"), GIVEN(alpha), GIVEN(beta), SOURCE(a, c),
            SOURCE(b, c));
    ASSERT_MATRIX(c, scaled_csr(matrix_t(), value_of(5, 4)), 0);

    strata_index index = STRATA_I32;
    int32_t base = 0;
    strata_memory memory = STRATA_DEVICE;
    void *map_a = device_room(cosines(7), 7);
    void *map_b = device_room(cosines(7), 7);
    REFUSES(strata_matrix_add_maps(c, a, b, index, base, memory, map_a, map_b),
            DERIVED(c, product, "strata_matrix_add"), SOURCE(a, c), SOURCE(b, c),
            INDEX_FORM(index, base, memory), OPTIONAL_ARRAY(map_a), OPTIONAL_ARRAY(map_b),
            APART(map_b, map_a));
}

/* The first operand is good, and has new values. */
TEST(a_refused_update_leaves_the_result_alone, EVERYWHERE)
{
    const strata_matrix *t = make_matrix(matrix_t());
    const strata_matrix *doubled = make_matrix(scaled_csr(matrix_t(), 2));
    strata_matrix *product = MADE(strata_matrix_multiply, 1, STRATA_TRANSPOSED, t, STRATA_PLAIN, t);
    strata_matrix *sum = sum_of(t, t);
    REFUSED(strata_matrix_multiply_update(product, 1, doubled, oblong()), "pattern has changed");
    REFUSED(strata_matrix_add_update(sum, 1, doubled, 1, oblong()), "pattern has changed");
    ASSERT_MATRIX(product, host_multiply(1, matrix_t(), matrix_t()), 0);
    ASSERT_MATRIX(sum, scaled_csr(matrix_t(), 2), 0);
}

TEST(permuting, EVERYWHERE)
{
    const strata_matrix *a = make_matrix(matrix_t());
    strata_index index = STRATA_I64;
    int32_t base = 0;
    strata_memory memory = STRATA_DEVICE;
    void *order = order_of(2, 1, 0);
    strata_matrix **c = handle_place();
    REFUSES(strata_matrix_permute(a, index, base, memory, order, c), SQUARE(a),
            INDEX_FORM(index, base, memory), MISFIT(base, 1, "order[2]"), DEVICE_ARRAY(order),
            MISFIT(order, order_of(1, 2, 3), "order[2]"),
            MISFIT(order, order_of(0, -1, 2), "order[1]"),
            MISFIT(order, order_of(0, (INT64_C(1) << 32) + 1, 2), "order[1]"),
            MISFIT(order, order_of(2, 0, 2), "leaves out 1"), RESULT(c));
    ASSERT_MATRIX(keep_matrix(*c), matrix_t(), 0);
}

#define INDEX_SET(count, set) \
    TAG(count, 3), DEVICE_ARRAY(set), MISFIT(set, order_of(1, 2, 3), #set "[2] is outside"), \
        MISFIT(set, order_of(0, (INT64_C(1) << 32) + 1, 2), #set "[1] is outside"), \
        MISFIT(set, order_of(2, 0, 2), #set " holds 2 twice")

TEST(extracting_a_submatrix, EVERYWHERE)
{
    const strata_matrix *a = make_matrix(matrix_t());
    strata_index index = STRATA_I64;
    int32_t base = 0;
    strata_memory memory = STRATA_DEVICE;
    int64_t row_count = 3;
    int64_t column_count = 3;
    void *rows = order_of(2, 1, 0);
    void *columns = rows;
    strata_matrix **c = handle_place();
    REFUSES(
        strata_matrix_submatrix(a, index, base, memory, row_count, rows, column_count, columns, c),
        GIVEN(a), INDEX_FORM(index, base, memory), INDEX_SET(row_count, rows),
        INDEX_SET(column_count, columns), RESULT(c));
    ASSERT_MATRIX(keep_matrix(*c), matrix_t(), 0);
}

TEST(making_a_matrix_from_one, EVERYWHERE)
{
    const strata_matrix *a = make_matrix(matrix_t());
    strata_matrix **c = handle_place();
    REFUSES(strata_matrix_transpose(a, c), GIVEN(a), RESULT(c));
    keep_matrix(*c);
    REFUSES(strata_matrix_conjugate_transpose(a, c), GIVEN(a), RESULT(c));
    keep_matrix(*c);

    strata_triangle triangle = STRATA_LOWER;
    REFUSES(strata_matrix_triangle(a, triangle, 1, c), GIVEN(a), TAG(triangle, STRATA_UPPER),
            RESULT(c));
    keep_matrix(*c);

    void *row_factors = DEVICE_VECTOR(1, 2, 3);
    void *column_factors = row_factors;
    REFUSES(strata_matrix_scale(a, row_factors, column_factors, c), GIVEN(a),
            OPTIONAL_ARRAY(row_factors), OPTIONAL_ARRAY(column_factors), RESULT(c));
    keep_matrix(*c);

    double tolerance = 2;
    REFUSES(strata_matrix_drop(a, tolerance, c), GIVEN(a), WRONG(tolerance, -1, "is -1"),
            WRONG(tolerance, NAN, "is nan"), RESULT(c));
    ASSERT_MATRIX(keep_matrix(*c), tridiagonal(3, 0, 4, 0), 0);
}

TEST(updating_a_matrix_from_one, EVERYWHERE)
{
    const strata_matrix *a = make_matrix(matrix_t());
    strata_matrix *copy = MADE(strata_matrix_scale, a, NULL, NULL);
    strata_matrix *transpose = MADE(strata_matrix_transpose, a);
    strata_matrix *c = transpose;
    REFUSES(strata_matrix_refresh(c, a), DERIVED(c, copy, "strata_matrix_transpose"), SOURCE(a, c));

    c = copy;
    void *row_factors = DEVICE_VECTOR(2, 2, 2);
    void *column_factors = row_factors;
    REFUSES(strata_matrix_scale_update(c, a, row_factors, column_factors),
            DERIVED(c, transpose, "strata_matrix_scale"), SOURCE(a, c), OPTIONAL_ARRAY(row_factors),
            OPTIONAL_ARRAY(column_factors));
    ASSERT_MATRIX(c, scaled_csr(matrix_t(), 4), 0);
}
