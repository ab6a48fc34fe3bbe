/* Fill-reducing orders, and the caller's own. */
#include "support/orders.h"
#include "support/solving.h"

/* The entries of the complete factors. */
static int64_t fill_of(const strata_matrix *matrix, const char *settings)
{
    return report_of(precond_from(matrix, settings)).factor_nnz;
}

static const char natural_fill[] = "precond=ilu precond.fill=64";

TEST_EACH(orders_repeat_and_reduce_fill, F64_ONLY, ORDER_METHODS)
{
    const OrderMethod method = order_method(run);
    const HostCsr csr = diffusion(30, 1, 1);
    const strata_matrix *a = make_matrix(csr);
    if (!method.is_built) {
        FAILS(strata_matrix_find_order(a, method.name, STRATA_I32, 0, STRATA_HOST,
                                       identity_order(csr.rows)),
              STRATA_ERROR_UNSUPPORTED, method.package);
        return;
    }
    const int32_t *order = found_order(a, method.name);
    ASSERT_SAME_BYTES(found_order(a, method.name), order, sizeof *order * (size_t)csr.rows);
    const strata_matrix *permuted =
        MADE(strata_matrix_permute, a, STRATA_I32, 0, STRATA_HOST, order);
    ck_assert_int_lt(3 * fill_of(permuted, natural_fill), 2 * fill_of(a, natural_fill));
}

TEST_EACH(the_hub_of_an_arrow_goes_last, ONCE, ORDER_METHODS)
{
    enum { ROWS = 1000 };
    HostCsr csr = empty_csr(ROWS, ROWS, ROWS);
    for (int32_t row = 0; row < ROWS; row++) {
        append_entry(&csr, 0, 1);
        end_row(&csr, row);
    }
    const OrderMethod method = order_method(run);
    if (method.is_built) {
        ASSERT_EQUAL(found_order(make_matrix(csr), method.name)[ROWS - 1], 0);
        found_order(make_matrix(empty_csr(0, 0, 0)), method.name);
        found_order(make_matrix(tridiagonal(1, 0, 1, 0)), method.name);
    }
}

TEST(a_stated_order_outlasts_a_refusal_until_it_is_withdrawn, EVERYWHERE)
{
    static const char given[] = "precond=ilu precond.fill=64 precond.ordering=given";
    strata_matrix *a = make_matrix(DENSE(3, 3, 4, 1, 1, 1, 4, 0, 1, 0, 4));
    OK(strata_matrix_set_order(a, STRATA_I64, 1, STRATA_HOST, (const int64_t[]){2, 3, 1}));
    ASSERT_EQUAL(fill_of(a, given), 7);
    ASSERT_EQUAL(fill_of(a, natural_fill), 9);
    REFUSED(strata_matrix_set_order(a, STRATA_I32, 0, STRATA_HOST, (const int32_t[]){0, 1, 1}),
            "order[2] is 1, as order[1] is");
    ASSERT_EQUAL(fill_of(a, given), 7);
    OK(strata_matrix_set_order(a, STRATA_I32, 0, STRATA_HOST, NULL));
    strata_precond *precond = NULL;
    REFUSED(strata_precond_create_from_settings(a, given, &precond), "has no order");
}
