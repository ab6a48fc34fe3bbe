/* Positions, maps and orders come in either width and base, on the host or the device. */
#include "support/algebra.h"

enum { FORMS = 8, COUNT = 3 };

typedef struct {
    strata_index index;
    int32_t base;
    strata_memory memory;
    size_t bytes;
} Form;

static Form form_of(int run)
{
    const bool wide = run % 2 == 1;
    return (Form){wide ? STRATA_I64 : STRATA_I32, run / 2 % 2, (strata_memory)(run / 4),
                  wide ? sizeof(int64_t) : sizeof(int32_t)};
}

/* Indices from 0, in the form and on the host. */
static void *spelled(Form form, int32_t first, int32_t second, int32_t third)
{
    const int32_t indices[COUNT] = {first, second, third};
    void *array = host_bytes(COUNT * form.bytes);
    for (int k = 0; k < COUNT; k++) {
        if (form.index == STRATA_I64) {
            ((int64_t *)array)[k] = indices[k] + form.base;
        } else {
            ((int32_t *)array)[k] = indices[k] + form.base;
        }
    }
    return array;
}

static void *placed(Form form, void *host)
{
    return form.memory == STRATA_HOST ? host : upload(host, COUNT, form.bytes);
}

static void expect_indices(Form form, const void *got, const void *wanted)
{
    const void *host = form.memory == STRATA_HOST ? got : download(got, COUNT, form.bytes);
    ASSERT_SAME_BYTES(host, wanted, COUNT * form.bytes);
}

TEST_EACH(diagonal_positions_in_every_form, F64_ONLY, FORMS)
{
    const Form form = form_of(run);
    const strata_matrix *a = make_matrix(DENSE(3, 3, 1, 2, 0, 3, 0, 0, 0, 4, 5));
    void *positions = placed(form, spelled(form, 9, 9, 9));
    OK(strata_matrix_diagonal(a, form.index, form.base, form.memory, positions, NULL));
    expect_indices(form, positions, spelled(form, 0, -1, 4));
}

TEST_EACH(sum_maps_in_every_form, F64_ONLY, FORMS)
{
    const Form form = form_of(run);
    const strata_matrix *a = make_matrix(DENSE(1, 5, 1, 0, 1, 0, 1));
    const strata_matrix *b = make_matrix(DENSE(1, 5, 0, 1, 1, 1, 0));
    void *map_a = placed(form, spelled(form, 9, 9, 9));
    void *map_b = placed(form, spelled(form, 9, 9, 9));
    OK(strata_matrix_add_maps(sum_of(a, b), a, b, form.index, form.base, form.memory, map_a,
                              map_b));
    expect_indices(form, map_a, spelled(form, 0, 2, 4));
    expect_indices(form, map_b, spelled(form, 1, 2, 3));
}

TEST_EACH(orders_in_every_form, F64_ONLY, FORMS)
{
    const Form form = form_of(run);
    const strata_matrix *a = make_matrix(DENSE(3, 3, 1, 2, 3, 4, 5, 6, 7, 8, 9));
    ASSERT_MATRIX(MADE(strata_matrix_permute, a, form.index, form.base, form.memory,
                       placed(form, spelled(form, 2, 0, 1))),
                  DENSE(3, 3, 9, 7, 8, 3, 1, 2, 6, 4, 5), 0);

    strata_matrix *c = NULL;
    REFUSED(strata_matrix_permute(a, form.index, form.base, form.memory,
                                  placed(form, spelled(form, 2, -1, 1)), &c),
            form.base == 1 ? "order[1] is outside the range 1 to 3" : "range 0 to 2");
    REFUSED(strata_matrix_permute(a, form.index, form.base, form.memory,
                                  placed(form, spelled(form, 2, 0, 2)), &c),
            form.base == 1 ? "leaves out 2" : "leaves out 1");
}
