/* Bad arguments for matchings, orders and permutations of rows. */
#include "arguments/faults.h"
#include "support/orders.h"

#define ORDER(index, base, memory, order) \
    INDEX_FORM(index, base, memory), MISFIT(base, 1, "order[2]"), OPTIONAL_ARRAY(order), \
        MISFIT(order, order_of(1, 2, 3), "order[2]"), \
        MISFIT(order, order_of(0, -1, 2), "order[1]"), \
        MISFIT(order, order_of(0, (INT64_C(1) << 32) + 1, 2), "order[1]")

TEST(giving_an_order, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_index index = STRATA_I64;
    int32_t base = 0;
    strata_memory memory = STRATA_DEVICE;
    void *order = order_of(2, 1, 0);
    REFUSES(strata_matrix_set_order(matrix, index, base, memory, order), SQUARE(matrix),
            ORDER(index, base, memory, order),
            MISFIT(order, order_of(2, 0, 2), "order[2] is 2, as order[0] is"));

    const strata_matrix *a = matrix;
    strata_matrix **c = handle_place();
    REFUSES(strata_matrix_permute_rows(a, index, base, memory, order, c), SQUARE(a), GIVEN(order),
            ORDER(index, base, memory, order), MISFIT(order, order_of(2, 0, 2), "leaves out 1"),
            RESULT(c));
    keep_matrix(*c);
}

TEST(finding_a_matching, EVERYWHERE)
{
    const strata_matrix *a = make_matrix(matrix_t());
    strata_index index = STRATA_I64;
    int32_t base = 0;
    strata_memory memory = STRATA_DEVICE;
    void *order = order_of(0, 0, 0);
    void *row_scales = device_room(VECTOR(0, 0, 0), 3);
    void *column_scales = device_nans(3);
    REFUSES(strata_matrix_find_matching(a, index, base, memory, order, row_scales, column_scales),
            SQUARE(a), INDEX_FORM(index, base, memory), OPTIONAL_ARRAY(order),
            OPTIONAL_ARRAY(row_scales), OPTIONAL_ARRAY(column_scales),
            APART(column_scales, row_scales), MISFIT(row_scales, order, "overlap"));
}

/* REFUSES would end with a call that must work, which takes the library. */
TEST(finding_an_order, EVERYWHERE)
{
    const strata_matrix *a = make_matrix(matrix_t());
    const char *method = "amd";
    strata_index index = STRATA_I64;
    int32_t base = 0;
    strata_memory memory = STRATA_DEVICE;
    void *order = order_of(0, 0, 0);
    const Fault faults[] = {SQUARE(a), GIVEN(method), WRONG(method, "metis", "is \"metis\""),
                            INDEX_FORM(index, base, memory), DEVICE_ARRAY(order)};
    Planting planting = {
        .call = "strata_matrix_find_order()", .faults = faults, .count = COUNT_OF(faults)};
    while (plant_next(&planting)) {
        judge(&planting, strata_matrix_find_order(a, method, index, base, memory, order), __FILE__,
              __LINE__);
    }
    ASSERT_EQUAL(strata_matrix_find_order(a, method, index, base, memory, order),
                 order_method(0).is_built ? STRATA_OK : STRATA_ERROR_UNSUPPORTED);
}
