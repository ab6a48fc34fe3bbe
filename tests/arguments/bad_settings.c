/* Bad arguments for the calls that take or describe settings. */
#include "arguments/faults.h"

#define SETTINGS(settings) GIVEN(settings), MISFIT(settings, "rtl=1", "the nearest is rtol")

TEST(checking_and_describing_settings, ONCE)
{
    const char *settings = "method=cg";
    REFUSES(strata_settings_check(settings, NULL), SETTINGS(settings));

    int64_t index = 0;
    strata_setting_info *info = BLANK(strata_setting_info);
    REFUSES(strata_settings_get_info(index, info), TAG(index, (int)strata_settings_count() - 1),
            GIVEN(info), SIZED(info));
    ck_assert_str_eq(info->key, "method");
}

TEST(making_a_preconditioner_from_settings, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(matrix_t());
    const char *settings = "precond=ilu";
    strata_precond **precond = handle_place();
    REFUSES(strata_precond_create_from_settings(matrix, settings, precond), SQUARE(matrix),
            SETTINGS(settings), MISFIT(settings, "", "must name a kind"),
            MISFIT(settings, "precond=ilu method=cg", "method is a solver's setting"),
            RESULT(precond));
    keep_precond(*precond);
}

TEST(a_tag_that_is_no_type_has_no_name_and_no_size, ONCE)
{
    ck_assert(strata_type_name((strata_type)bad_tag) == NULL &&
              strata_type_bytes((strata_type)bad_tag) == 0);
    ck_assert_str_eq(strata_type_name(STRATA_F32), "f32");
    ASSERT_EQUAL(strata_type_bytes(STRATA_F64), 8);
    ck_assert_str_eq(strata_type_name(STRATA_C64), "c64");
    ASSERT_EQUAL(strata_type_bytes(STRATA_C128), 16);
}
