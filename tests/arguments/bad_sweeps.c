/* Bad arguments for level schedules and sweeps. */
#include "arguments/faults.h"

TEST(making_levels, F64_ONLY)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    strata_triangle triangle = STRATA_LOWER;
    strata_levels **levels = handle_place();
    REFUSES(strata_levels_create(matrix, triangle, levels), SQUARE(matrix),
            TAG(triangle, STRATA_UPPER), RESULT(levels));
    keep_levels(*levels);
}

TEST(viewing_levels, F64_ONLY)
{
    strata_levels *levels = NULL;
    OK(strata_levels_create(make_matrix(matrix_t()), STRATA_LOWER, &levels));
    keep_levels(levels);
    strata_levels_arrays *view = BLANK(strata_levels_arrays);
    REFUSES(strata_levels_view(levels, view), GIVEN(levels), GIVEN(view), SIZED(view));
    ASSERT_EQUAL(view->count, 3);
}

TEST(making_a_sweep, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    strata_triangle triangle = STRATA_LOWER;
    strata_sweep_options *options = BLANK(strata_sweep_options);
    strata_sweep **sweep = handle_place();
    REFUSES(strata_sweep_create(matrix, triangle, options, sweep), SQUARE(matrix),
            TAG(triangle, STRATA_UPPER), READ(options), COUNT(options->block_width), RESULT(sweep));
    keep_sweep(*sweep);
}

/* The good calls are in place, so a refused one that had written b would show. */
TEST(using_a_sweep, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    strata_sweep *sweep = make_sweep(matrix, STRATA_LOWER, (strata_sweep_options){0});
    REFUSES(strata_sweep_update(sweep, matrix), GIVEN(sweep), LIKE_T(matrix));
    REFUSES(strata_sweep_enqueue_update(sweep, matrix), GIVEN(sweep), LIKE_T(matrix));
    REFUSES(strata_sweep_check(sweep), GIVEN(sweep));

    strata_op op = STRATA_PLAIN;
    void *b = device_room(VECTOR(16, 24, 33, -4, 1, 4), 6);
    void *x = b;
    REFUSES(strata_sweep_apply(sweep, op, 1, b, x), GIVEN(sweep),
            TAG(op, STRATA_CONJUGATE_TRANSPOSED), DEVICE_ARRAY(b), DEVICE_ARRAY(x), APART(x, b));

    strata_layout layout = STRATA_COLUMN_MAJOR;
    int64_t width = 2;
    int64_t ldb = 3;
    int64_t ldx = 3;
    REFUSES(strata_sweep_apply_block(sweep, op, layout, width, 1, b, ldb, x, ldx), GIVEN(sweep),
            TAG(op, STRATA_CONJUGATE_TRANSPOSED), BLOCKS(layout, width, b, ldb, x, ldx),
            MISFIT(ldx, 4, "overlap"));
    ASSERT_VECTOR(x, 1, 2, 3, -1, 0, 1);

    const void *alpha = VECTOR(64);
    REFUSES(strata_sweep_apply_block_complex(sweep, op, layout, width, alpha, b, ldb, x, ldx),
            GIVEN(sweep), TAG(op, STRATA_CONJUGATE_TRANSPOSED), GIVEN(alpha),
            BLOCKS(layout, width, b, ldb, x, ldx));
    ASSERT_VECTOR(x, 16, 36, 57, -16, -4, 15);
}
