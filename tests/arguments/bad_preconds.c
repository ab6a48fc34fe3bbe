/* Bad arguments for preconditioners. */
#include "arguments/faults.h"

#include <stdio.h>

#define PRECOND_OPTIONS(options) \
    READ(options), FINITE((options)->absolute_shift), FINITE((options)->relative_shift), \
        NOT_NEGATIVE((options)->pivot_threshold), COUNT((options)->block_width), \
        WRONG((options)->fill, -1, "is -1"), WRONG((options)->fill_limit, -1, "is -1"), \
        TAG((options)->sweeps, 100), NOT_NEGATIVE((options)->relaxation), \
        WRONG((options)->relaxation, 1.5, "is 1.5"), \
        WRONG((options)->degree, 1, "does not apply"), \
        WRONG((options)->unknowns_per_node, 2, "is 2")

TEST(making_a_preconditioner, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    strata_precond_kind kind = STRATA_PRECOND_DILU;
    strata_precond_options *options = BLANK(strata_precond_options);
    strata_precond **precond = handle_place();
    REFUSES(strata_precond_create(matrix, kind, options, precond), SQUARE(matrix),
            TAG(kind, STRATA_PRECOND_CPR), PRECOND_OPTIONS(options), RESULT(precond));
    keep_precond(*precond);
    REFUSES(strata_precond_analyze(matrix, kind, options, precond), SQUARE(matrix),
            TAG(kind, STRATA_PRECOND_CPR), PRECOND_OPTIONS(options), RESULT(precond));
    keep_precond(*precond);
}

TEST(the_options_of_a_cycle, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    strata_precond_options *options = BLANK(strata_precond_options);
    make_precond(matrix, STRATA_PRECOND_JACOBI); /* The matrix keeps its diagonal's places. */
    strata_precond *made[2] = {NULL, NULL};
    options->degree = 100;
    REFUSES(strata_precond_create(matrix, STRATA_PRECOND_CHEBYSHEV, options, &made[0]),
            TAG(options->degree, 100), WRONG(options->degree, (INT64_C(1) << 32) + 1, "is "));
    options->degree = 0;
    REFUSES(strata_precond_create(matrix, STRATA_PRECOND_AMG, options, &made[1]),
            COUNT(options->unknowns_per_node),
            MISFIT(options->unknowns_per_node, 2, "does not divide the 3 rows"));
    keep_precond(made[0]);
    keep_precond(made[1]);
}

#define OPTION(field, value, kinds) \
    {#field, {sizeof(strata_precond_options), .field = (value)}, kinds}

TEST(an_option_is_for_some_kinds_and_refused_by_the_others, F64_ONLY)
{
    const struct {
        const char *name;
        strata_precond_options options;
        const char *kinds;
    } scopes[] = {
        OPTION(absolute_shift, 1, "jacobi ilu ic dilu"),
        OPTION(relative_shift, 1, "jacobi ilu ic dilu"),
        OPTION(pivot_threshold, 1, "jacobi ilu ic dilu"),
        OPTION(insert_diagonal, 1, "jacobi ilu ic dilu"),
        OPTION(block_width, 2, "none jacobi ilu ic dilu chebyshev amg cholesky ldl lu direct"),
        OPTION(fill, 1, "ilu ic"),
        OPTION(fill_limit, 9, "ilu ic"),
        OPTION(grow_shift, 1, "ilu ic dilu"),
        OPTION(store_f32, 1, "ilu ic dilu chebyshev amg cholesky ldl lu direct"),
        OPTION(sweeps, 1, "ilu ic dilu"),
        OPTION(relaxation, 1, "dilu"),
        OPTION(degree, 1, "chebyshev"),
        OPTION(unknowns_per_node, 3, "jacobi ilu ic dilu amg"),
    };
    const strata_matrix *matrix = make_matrix(matrix_t());
    for (int k = 0; k < COUNT_OF(scopes) * PRECOND_KINDS; k++) {
        const strata_precond_kind kind = (strata_precond_kind)(k % PRECOND_KINDS);
        const int option = k / PRECOND_KINDS;
        char list[96];
        char word[32];
        char words[64];
        snprintf(list, sizeof list, " %s ", scopes[option].kinds);
        snprintf(word, sizeof word, " %s ", strata_precond_kind_name(kind));
        snprintf(words, sizeof words, " %s does not apply to", scopes[option].name);
        describe("%s for%s", scopes[option].name, word);
        const bool applies = strstr(list, word) != NULL;
        strata_precond *precond = NULL;
        FAILS(strata_precond_create(matrix, kind, &scopes[option].options, &precond),
              applies ? STRATA_OK : STRATA_ERROR_ARGUMENT, applies ? NULL : words);
        keep_precond(precond);
    }
}

/* One that has no values yet. */
#define UPDATED(precond, matrix) \
    GIVEN(precond), \
        MISFIT(precond, analyze_precond(matrix, STRATA_PRECOND_ILU, (strata_precond_options){0}), \
               "strata_precond_update")

TEST_EACH(updating_a_preconditioner, EVERYWHERE, PRECOND_KINDS)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    strata_precond *precond = make_precond(matrix, (strata_precond_kind)run);
    REFUSES(strata_precond_update(precond, matrix), GIVEN(precond), LIKE_T(matrix));
    REFUSES(strata_precond_enqueue_update(precond, matrix), GIVEN(precond), LIKE_T(matrix));
    strata_pivot_report *report = BLANK(strata_pivot_report);
    REFUSES(strata_precond_check(precond, report), UPDATED(precond, matrix), SIZED(report));
    ASSERT_EQUAL(report->failed_row, -1);
}

TEST(setting_shifts, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    strata_precond *precond = make_precond(matrix, STRATA_PRECOND_JACOBI);
    double absolute_shift = 1;
    double relative_shift = 1;
    REFUSES(strata_precond_set_shift(precond, absolute_shift, relative_shift), GIVEN(precond),
            MISFIT(precond, make_precond(matrix, STRATA_PRECOND_AMG), "shift does not apply"),
            FINITE(absolute_shift), FINITE(relative_shift));
    REFUSED(strata_precond_set_shift(precond, 5, NAN), "relative_shift");
    OK(strata_precond_update(precond, matrix));
    ASSERT_VALUES(precond_result(precond, STRATA_PLAIN, VECTOR(9, 18, 27), 3), 1, 2, 3);
}

/* The good calls are in place, so a refused one that had written b would show. */
TEST(applying_a_preconditioner, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    strata_precond *precond = make_precond(matrix, STRATA_PRECOND_ILU);
    strata_op op = STRATA_PLAIN;
    void *b = device_room(VECTOR(4, 4, 36, 3, 2, 3), 6);
    void *x = b;
    REFUSES(strata_precond_apply(precond, op, b, x), UPDATED(precond, matrix),
            TAG(op, STRATA_CONJUGATE_TRANSPOSED), DEVICE_ARRAY(b), DEVICE_ARRAY(x), APART(x, b));

    strata_layout layout = STRATA_COLUMN_MAJOR;
    int64_t width = 2;
    int64_t ldb = 3;
    int64_t ldx = 3;
    REFUSES(strata_precond_apply_block(precond, op, layout, width, b, ldb, x, ldx),
            UPDATED(precond, matrix), TAG(op, STRATA_CONJUGATE_TRANSPOSED),
            BLOCKS(layout, width, b, ldb, x, ldx), MISFIT(ldx, 4, "overlap"));
    ASSERT_VECTOR(x, 1, 2, 3, 1, 1, 1);
}

#define FACTORED(precond, matrix) \
    UPDATED(precond, matrix), \
        MISFIT(precond, make_precond(matrix, STRATA_PRECOND_JACOBI), "no triangular"), \
        MISFIT(precond, make_precond(matrix, STRATA_PRECOND_AMG), "no triangular")

TEST(extracting_a_factor, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    strata_precond *precond = make_precond(matrix, STRATA_PRECOND_ILU);
    strata_triangle triangle = STRATA_UPPER;
    strata_matrix **factor = handle_place();
    REFUSES(strata_precond_extract_factor(precond, triangle, factor), FACTORED(precond, matrix),
            MISFIT(precond, make_precond(matrix, STRATA_PRECOND_IC), "only a lower"),
            TAG(triangle, STRATA_UPPER), RESULT(factor));
    keep_matrix(*factor);
}

static strata_matrix *lower_factor(const strata_matrix *matrix, strata_precond_kind kind)
{
    return make_factor(make_precond(matrix, kind), STRATA_LOWER);
}

TEST(refreshing_a_factor, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_precond *precond = make_precond(matrix, STRATA_PRECOND_ILU);
    strata_matrix *factor = make_factor(precond, STRATA_LOWER);
    const char *stranger = "did not come from";
    REFUSES(strata_matrix_refresh_factor(factor, precond), FACTORED(precond, matrix), GIVEN(factor),
            MISFIT(factor, matrix, stranger),
            MISFIT(factor, lower_factor(matrix, STRATA_PRECOND_IC), stranger),
            MISFIT(factor, lower_factor(t_in_another_context(), STRATA_PRECOND_ILU), stranger),
            MISFIT(factor, lower_factor(t_of_another_type(), STRATA_PRECOND_ILU), stranger));
}

TEST(describing_multigrid, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    const strata_precond *precond = make_precond(matrix, STRATA_PRECOND_AMG);
    strata_multigrid_info *info = BLANK(strata_multigrid_info);
    REFUSES(strata_multigrid_get_info(precond, info), GIVEN(precond),
            MISFIT(precond, make_precond(matrix, STRATA_PRECOND_CHEBYSHEV), "has no levels"),
            GIVEN(info), SIZED(info));
    ASSERT_EQUAL(info->levels, 1);
}

TEST(finding_aggregates, EVERYWHERE)
{
    const strata_matrix *a = make_matrix(matrix_t());
    int64_t block_size = 1;
    double strength = 0;
    strata_index index = STRATA_I32;
    int32_t base = 0;
    strata_memory memory = STRATA_DEVICE;
    void *aggregates = device_nans(3);
    int64_t *count = &(int64_t){0};
    REFUSES(strata_multigrid_find_aggregates(a, block_size, strength, index, base, memory,
                                             aggregates, count),
            SQUARE(a), WRONG(block_size, 0, "is 0"), WRONG(block_size, 2, "is 2"),
            WRONG(strength, -1, "is -1"), WRONG(strength, NAN, "is "),
            INDEX_FORM(index, base, memory), DEVICE_ARRAY(aggregates), GIVEN(count));
    ASSERT_EQUAL(*count, 1);
    FAILS(strata_multigrid_find_aggregates(make_matrix(tridiagonal(3, 1, NAN, 1)), 1, 0, index,
                                           base, memory, aggregates, count),
          STRATA_ERROR_PIVOT, "row 0");
}

TEST(asking_about_a_complete_factorization, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    const char *settings = "precond=lu precond.ordering=natural";
    strata_direct_info *info = BLANK(strata_direct_info);
    REFUSES(strata_direct_predict(matrix, settings, info), SQUARE(matrix), GIVEN(settings),
            MISFIT(settings, "precond=ilu", "must name cholesky"),
            MISFIT(settings, "", "must name cholesky"),
            MISFIT(settings, "precond=lu precond.ordering=given", "has no order"), GIVEN(info),
            SIZED(info));
    strata_precond *precond = precond_from(matrix, settings);
    REFUSES(strata_direct_get_info(precond, info), GIVEN(precond),
            MISFIT(precond, make_precond(matrix, STRATA_PRECOND_ILU), "no complete factorization"),
            GIVEN(info), SIZED(info));
}
