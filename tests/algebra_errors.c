/* Sparse algebra with bad arguments, and without enough memory. */
#include "support/algebra.h"

#include <math.h>

static const strata_op plain = STRATA_PLAIN;

TEST(operands_that_do_not_fit_together, F64_ONLY)
{
    strata_matrix *t = make_matrix(matrix_t());
    const strata_matrix *wide = make_matrix(DENSE(2, 3, 1, 2, 3, 4, 5, 6));
    strata_matrix *c = t;
    REFUSED(strata_matrix_multiply(1, plain, t, plain, wide, &c), "3 x 3 and B is 2 x 3");
    ck_assert(c == NULL);
    REFUSED(strata_matrix_multiply_pattern(STRATA_TRANSPOSED, wide, plain, t, &c),
            "A transposed is 3 x 2");
    REFUSED(strata_matrix_add(1, plain, wide, 1, STRATA_TRANSPOSED, wide, &c), "a sum needs");
    REFUSED(strata_matrix_add_pattern(plain, wide, plain, t, &c), "a sum needs");
    REFUSED(strata_matrix_multiply(1, bad_tag, t, plain, t, &c), "op_a");
    REFUSED(strata_matrix_add(1, plain, t, 1, bad_tag, t, &c), "op_b");
    REFUSED(strata_matrix_multiply(1, plain, NULL, plain, t, &c), "a is NULL");
    REFUSED(strata_matrix_add(1, plain, t, 1, plain, NULL, &c), "b is NULL");
    REFUSED(strata_matrix_multiply(1, plain, t, plain, t, NULL), "c is NULL");

    strata_matrix *square = product_of(t, t);
    strata_csr arrays = host_arrays(matrix_t());
    arrays.type = STRATA_F32;
    const strata_matrix *narrow = create_matrix(arrays);
    REFUSED(strata_matrix_multiply(1, plain, t, plain, narrow, &c), "value types");
    REFUSED(strata_matrix_multiply_update(square, 1, narrow, t), "value type");
    switch_to_cpu();
    const strata_matrix *foreign = make_matrix(matrix_t());
    REFUSED(strata_matrix_add(1, plain, t, 1, plain, foreign, &c), "contexts");
    REFUSED(strata_matrix_multiply_update(square, 1, t, foreign), "context");
}

TEST(a_refused_update_leaves_the_result_alone, EVERYWHERE)
{
    const HostCsr lower = DENSE(2, 2, 1, 0, 2, 3);
    const strata_matrix *a = make_matrix(lower);
    const strata_matrix *doubled = make_matrix(scaled_csr(lower, 2));
    const strata_matrix *others[] = {make_matrix(DENSE(2, 2, 1, 2, 0, 3)), make_matrix(matrix_t())};
    strata_matrix *product = product_of(a, a);
    strata_matrix *sum = sum_of(a, a);
    strata_matrix *transpose = MADE(strata_matrix_transpose, a);
    strata_matrix *copy = MADE(strata_matrix_scale, a, NULL, NULL);
    const char *changed = "pattern has changed";
    for (int k = 0; k < 2; k++) {
        REFUSED(strata_matrix_multiply_update(product, 1, others[k], a), changed);
        REFUSED(strata_matrix_multiply_update(product, 1, doubled, others[k]), changed);
        REFUSED(strata_matrix_add_update(sum, 1, doubled, 1, others[k]), changed);
        REFUSED(strata_matrix_add_maps(sum, others[k], a, STRATA_I32, 0, STRATA_HOST, NULL, NULL),
                changed);
        REFUSED(strata_matrix_refresh(transpose, others[k]), changed);
        REFUSED(strata_matrix_scale_update(copy, others[k], NULL, NULL), changed);
    }
    REFUSED(strata_matrix_multiply_update(product, 1, product, a), "its own operand");
    REFUSED(strata_matrix_multiply_update(sum, 1, a, a), "not made by strata_matrix_multiply");
    REFUSED(strata_matrix_add_update(product, 1, a, 1, a), "not made by strata_matrix_add");
    REFUSED(strata_matrix_refresh(MADE(strata_matrix_drop, a, 0), a), "not made by");
    REFUSED(strata_matrix_scale_update(transpose, a, NULL, NULL), "not made by");
    REFUSED(strata_matrix_add_update(sum, 1, a, 1, NULL), "b is NULL");
    REFUSED(strata_matrix_add_maps(sum, a, a, STRATA_I32, 0, bad_tag, NULL, NULL), "memory");
    REFUSED(strata_matrix_add_maps(NULL, a, a, STRATA_I32, 0, STRATA_HOST, NULL, NULL),
            "c is NULL");
    REFUSED(strata_matrix_multiply_update(NULL, 1, a, a), "c is NULL");
    REFUSED(strata_matrix_refresh(NULL, a), "c is NULL");
    REFUSED(strata_matrix_scale_update(NULL, a, NULL, NULL), "c is NULL");
    ASSERT_MATRIX(product, DENSE(2, 2, 1, 0, 8, 9), 0);
    ASSERT_MATRIX(sum, scaled_csr(lower, 2), 0);
}

TEST(bad_arguments_for_one_operand, F64_ONLY)
{
    const strata_matrix *t = make_matrix(matrix_t());
    strata_matrix *c = NULL;
    REFUSED(strata_matrix_transpose(NULL, &c), "a is NULL");
    REFUSED(strata_matrix_permute(t, STRATA_I32, 0, STRATA_HOST, NULL, &c), "order is NULL");
    REFUSED(strata_matrix_permute(t, STRATA_I32, 0, STRATA_HOST, (const int32_t[]){1, 2, 3}, &c),
            "order[2]");
    REFUSED(strata_matrix_permute(t, STRATA_I32, 0, STRATA_HOST, (const int32_t[]){0, -1, 2}, &c),
            "order[1]");
    REFUSED(strata_matrix_permute(t, STRATA_I32, 0, STRATA_HOST, (const int32_t[]){2, 0, 2}, &c),
            "leaves out 1");
    REFUSED(
        strata_matrix_permute(make_matrix(DENSE(1, 2, 1, 1)), STRATA_I32, 0, STRATA_HOST, NULL, &c),
        "square");
    REFUSED(strata_matrix_triangle(t, bad_tag, 0, &c), "triangle");
    REFUSED(strata_matrix_drop(t, -1, &c), "tolerance");
    REFUSED(strata_matrix_drop(t, NAN, &c), "tolerance");
    const char *misaligned = (const char *)device_nans(4) + 1;
    REFUSED(strata_matrix_scale(t, misaligned, NULL, &c), "row_factors");
    REFUSED(strata_matrix_scale(t, NULL, misaligned, &c), "column_factors");
    ck_assert(c == NULL);
}

enum { MAKERS = 8 };

static strata_status make(int maker, const strata_matrix *a, const strata_matrix *b,
                          strata_matrix **c)
{
    static const int32_t order[] = {2, 0, 1};
    switch (maker) {
    case 0:
        return strata_matrix_multiply(1, plain, a, plain, b, c);
    case 1:
        return strata_matrix_multiply(1, STRATA_TRANSPOSED, a, STRATA_TRANSPOSED, a, c);
    case 2:
        return strata_matrix_add(1, plain, a, 1, STRATA_TRANSPOSED, a, c);
    case 3:
        return strata_matrix_transpose(a, c);
    case 4:
        return strata_matrix_permute(a, STRATA_I32, 0, STRATA_HOST, order, c);
    case 5:
        return strata_matrix_triangle(a, STRATA_UPPER, 1, c);
    case 6:
        return strata_matrix_scale(a, NULL, NULL, c);
    default:
        return strata_matrix_drop(a, 2, c);
    }
}

TEST_EACH(each_allocation_of_the_algebra_fails_in_turn, F64_ONLY, MAKERS)
{
    const HostCsr left = DENSE(3, 3, 1, 2, 0, 0, 3, 4, 0, 0, 5);
    const HostCsr right = with_runs(csr_with_lengths(3, 9000, (const int32_t[]){400, 30, 1}), 8);
    const strata_matrix *b = make_matrix(right);
    const HostCsr wanted = read_back(MADE(make, run, make_matrix(left), b));
    const int64_t held = bytes_held();
    TestAllocator *allocator = fixture.allocator;
    for (int64_t k = 1;; k++) {
        describe("maker %d, allocation %lld", run, (long long)k);
        const void *mark = defer_mark();
        const strata_matrix *a = make_matrix(left);
        strata_matrix *c = NULL;
        allocator->failing_request = allocator->requests + k;
        const strata_status status = make(run, a, b, &c);
        if (allocator->requests < allocator->failing_request) {
            allocator->failing_request = 0;
            ck_assert(keep_matrix(c) != NULL && k > 1);
            return;
        }
        FAILS(status, STRATA_ERROR_OUT_OF_MEMORY, "out of memory");
        ck_assert(c == NULL);
        ASSERT_MATRIX(MADE(make, run, a, b), wanted, 0);
        release_since(mark);
        ASSERT_EQUAL(bytes_held(), held);
    }
}
