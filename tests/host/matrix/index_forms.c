/* Positions, maps and orders come in either width and base, on the host or the device. */
#include "support/algebra.h"
#include "support/index_form.h"

enum { COUNT = 3 };

static void *three(Form form, int32_t first, int32_t second, int32_t third)
{
    return placed_indices(form, (const int32_t[]){first, second, third}, COUNT);
}

static void expect_three(Form form, const void *got, int32_t first, int32_t second, int32_t third)
{
    check_placed(form, got, encoded(form, (const int32_t[]){first, second, third}, COUNT), COUNT,
                 index_width(form));
}

TEST_EACH(diagonal_positions_in_every_form, F64_ONLY, INDEX_FORMS)
{
    const Form form = form_of(run);
    const strata_matrix *a = make_matrix(DENSE(3, 3, 1, 2, 0, 3, 0, 0, 0, 4, 5));
    void *positions = three(form, 9, 9, 9);
    OK(strata_matrix_diagonal(a, form.index, form.base, form.memory, positions, NULL));
    expect_three(form, positions, 0, -1, 4);
}

TEST_EACH(sum_maps_in_every_form, F64_ONLY, INDEX_FORMS)
{
    const Form form = form_of(run);
    const strata_matrix *a = make_matrix(DENSE(1, 5, 1, 0, 1, 0, 1));
    const strata_matrix *b = make_matrix(DENSE(1, 5, 0, 1, 1, 1, 0));
    void *map_a = three(form, 9, 9, 9);
    void *map_b = three(form, 9, 9, 9);
    OK(strata_matrix_add_maps(sum_of(a, b), a, b, form.index, form.base, form.memory, map_a,
                              map_b));
    expect_three(form, map_a, 0, 2, 4);
    expect_three(form, map_b, 1, 2, 3);
}

TEST_EACH(orders_in_every_form, F64_ONLY, INDEX_FORMS)
{
    const Form form = form_of(run);
    const strata_matrix *a = make_matrix(DENSE(3, 3, 1, 2, 3, 4, 5, 6, 7, 8, 9));
    ASSERT_MATRIX(
        MADE(strata_matrix_permute, a, form.index, form.base, form.memory, three(form, 2, 0, 1)),
        DENSE(3, 3, 9, 7, 8, 3, 1, 2, 6, 4, 5), 0);

    strata_matrix *c = NULL;
    REFUSED(strata_matrix_permute(a, form.index, form.base, form.memory, three(form, 2, -1, 1), &c),
            form.base == 1 ? "order[1] is outside the range 1 to 3" : "range 0 to 2");
    REFUSED(strata_matrix_permute(a, form.index, form.base, form.memory, three(form, 2, 0, 2), &c),
            form.base == 1 ? "leaves out 2" : "leaves out 1");
}
