/* A factor such as alpha that the value type cannot hold. */
#include "support/algebra.h"
#include "support/objects.h"

static void expect_range(strata_status status, const char *words)
{
    const bool fits = fixture.is_wide;
    FAILS(status, fits ? STRATA_OK : STRATA_ERROR_ARGUMENT, fits ? NULL : words);
}

TEST(a_factor_past_the_types_range_is_refused_by_every_call, EVERYWHERE)
{
    const char *alpha =
        fixture.is_complex ? "past the range of c64" : "alpha is 1e+300, past the range of f32";
    const char *beta = fixture.is_complex ? alpha : "beta is -1e+300, past the range of f32";
    strata_matrix *t = make_matrix(matrix_t());
    strata_matrix *c = NULL;
    expect_range(strata_matrix_add(1e300, STRATA_PLAIN, t, 1, STRATA_PLAIN, t, &c), alpha);
    keep_matrix(c);
    expect_range(strata_matrix_multiply(1e300, STRATA_PLAIN, t, STRATA_PLAIN, t, &c), alpha);
    keep_matrix(c);
    expect_range(strata_matrix_add_update(sum_of(t, t), 1, t, -1e300, t), beta);
    expect_range(strata_matrix_multiply_update(product_of(t, t), 1e300, t, t), alpha);

    void *x = DEVICE_VECTOR(1, 2, 3);
    void *y = DEVICE_VECTOR(0, 0, 0);
    expect_range(strata_matrix_apply(t, STRATA_PLAIN, 1, x, -1e300, y), beta);
    expect_range(
        strata_matrix_apply_block(t, STRATA_PLAIN, STRATA_ROW_MAJOR, 1, 1e300, x, 1, 0, y, 1),
        alpha);
    strata_sweep *sweep = make_sweep(t, STRATA_LOWER, (strata_sweep_options){0});
    expect_range(strata_sweep_apply(sweep, STRATA_PLAIN, 1e300, x, y), alpha);
}

static void expect_real(strata_status status, const char *name)
{
    REFUSED(status, name);
    ck_assert_ptr_nonnull(strstr(strata_error_message(), "imaginary"));
}

TEST(a_real_matrix_refuses_an_imaginary_part_in_every_call, REAL_ONLY)
{
    const Value *one = VECTOR(1);
    const Value *turn = VECTOR(1 + 1e-30 * I);
    strata_matrix *t = make_matrix(matrix_t());
    expect_real(strata_matrix_add_update_complex(sum_of(t, t), turn, t, one, t), "alpha");
    expect_real(strata_matrix_add_update_complex(sum_of(t, t), one, t, turn, t), "beta");
    expect_real(strata_matrix_multiply_update_complex(product_of(t, t), turn, t, t), "alpha");

    void *x = DEVICE_VECTOR(1, 2, 3);
    void *y = DEVICE_VECTOR(0, 0, 0);
    const strata_layout layout = STRATA_ROW_MAJOR;
    expect_real(strata_matrix_apply_complex(t, STRATA_PLAIN, turn, x, one, y), "alpha");
    expect_real(
        strata_matrix_apply_block_complex(t, STRATA_PLAIN, layout, 1, one, x, 1, turn, y, 1),
        "beta");
    strata_sweep *sweep = make_sweep(t, STRATA_LOWER, (strata_sweep_options){0});
    expect_real(strata_sweep_apply_block_complex(sweep, STRATA_PLAIN, layout, 1, turn, x, 1, y, 1),
                "alpha");
}
