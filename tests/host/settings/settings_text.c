/* Settings as text: the spellings, the refusals, and the table. */
#include "support/objects.h"

#include <stdio.h>

TEST(every_spelling_means_the_same, ONCE)
{
    static const char *const texts[] = {
        "method=gmres rtol=1e-10 precond=ilu precond.fill=2 precond.store_f32=true",
        "precond.store_f32=1 precond.fill=2.0 precond=ilu rtol=0.0000000001 method=gmres",
        "METHOD=GMRES RTOL=1.0D-10 Precond=ILU precond.Fill=+2 precond.store-f32=.TRUE.",
        "\xEF\xBB\xBF# caf\xC3\xA9\r\nmethod = gmres\r\n\r\n\trtol= 1E-10 # tight\r\nprecond "
        "=ilu\r\n"
        "precond.fill=2e0#level\rprecond.store_f32=yes\r\n",
        "method=gmres method=gmres rtol=1e-10\n"
        "precond=ilu precond.fill=2 precond.store_f32=on",
    };
    for (int k = 0; k < COUNT_OF(texts); k++) {
        ck_assert_str_eq(normal_form(texts[k]), texts[0]);
    }
    ck_assert_str_eq(normal_form(""), "");
    ck_assert_str_eq(normal_form(" # nothing\n"), "");
    ck_assert_str_eq(normal_form("precond=ic0 precond.fill=-0"), "precond=ic precond.fill=0");
    ck_assert_str_eq(normal_form("rtol=0 max_iterations=0"), "rtol=0 max_iterations=0");
}

TEST(a_refusal_names_the_key_and_the_cause, ONCE)
{
    static const struct {
        const char *text;
        const char *words;
    } cases[] = {
        {"rtl=1e-8", "no setting \"rtl\"; the nearest is rtol"},
        {"precond=amg precond.fill=0", "precond.fill does not apply to multigrid"},
        {"precond=amg precond.fill=1", "the nearest key that does is precond."},
        {"precond=jacobi precond.grow_shift=1", "the nearest key that does is precond."},
        {"method=cg restart=50", "restart does not apply to cg"},
        {"precond.fill=1", "precond.fill needs a preconditioner"},
        {"precond=ilu0 precond.fill=1", "for precond.fill, use precond=ilu"},
        {"method=qmr", "method is \"qmr\"; it must be one of: auto cg"},
        {"rtol=-1", "rtol is -1; it must be a finite number, at least 0"},
        {"rtol=nan", "rtol is nan"},
        {"rtol=1e999", "finite number"},
        {"atol=auto", "atol is \"auto\""},
        {"restart=0", "from 1 to 1000"},
        {"restart=2.5", "whole number"},
        {"use_guess=maybe", "true or false"},
        {"use_guess", "use_guess needs = and one value"},
        {"rtol= method=cg", "rtol needs = and one value"},
        {"rtol=\n1e-8", "rtol needs = and one value"},
        {"=1", "no key"},
        {"rtol=1e-8 rtol=1e-6", "rtol is given twice, as 1e-08 and as 1e-6"},
        {"rtol=1,5", "a decimal point"},
        {"method=cg, rtol=1e-8", "white space between words"},
        {"method=\"cg\"", "no quotes"},
        {"method: cg", "write key=value"},
        {"rtol=1e\xE2\x88\x92"
         "8",
         "typographic minus"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        const char *form = "";
        REFUSED(strata_settings_check(cases[k].text, &form), cases[k].words);
        ck_assert_ptr_null(form);
    }
}

TEST(the_nearest_key_is_the_one_that_was_meant, ONCE)
{
    static const char *const cases[][2] = {
        {"max_iters=5", "max_iterations"},
        {"maxit=5", "max_iterations"},
        {"tol=1", "rtol"},
        {"fill=1", "precond.fill"},
        {"precond.fil=1", "precond.fill"},
        {"precond_fill=1", "precond.fill"},
        {"pc.degree=1", "precond.degree"},
        {"shift=1", "precond.relative_shift"},
        {"precond.shift=1", "precond.relative_shift"},
        {"preconditioner=auto", "precond"},
        {"pc=ilu", "precond"},
        {"solver=cg", "method"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        REFUSED(strata_settings_check(cases[k][0], NULL), "the nearest is ");
        ck_assert_str_eq(strrchr(strata_error_message(), ' ') + 1, cases[k][1]);
    }
}

TEST(a_refusal_names_its_line, ONCE)
{
    const char *form = NULL;
    REFUSED(strata_settings_check("# a\r\nmethod=cg\r\n\r\nrestart=5\nrtol=0", &form), "line 4 of");
    ASSERT_EQUAL(strata_error_line(), 4);
}

TEST(the_limits_on_length_are_exact, ONCE)
{
    char *text = HOST_ARRAY(char, STRATA_SETTINGS_MAX_BYTES + 2);
    const char *form = NULL;
    memset(text, ' ', STRATA_SETTINGS_MAX_BYTES);
    OK(strata_settings_check(text, &form));
    text[STRATA_SETTINGS_MAX_BYTES] = ' ';
    FAILS(strata_settings_check(text, &form), STRATA_ERROR_OVERFLOW, "limit of 65536 bytes");
    memset(text, 0, 256);
    memset(text, 'x', 128);
    REFUSED(strata_settings_check(text, &form), "no setting");
    text[128] = 'x';
    REFUSED(strata_settings_check(text, &form), "limit of 128");
}

static strata_setting_info info_at(int64_t index)
{
    strata_setting_info info = {.size = sizeof info};
    OK(strata_settings_get_info(index, &info));
    return info;
}

/* The first method or kind that the setting applies to. */
static void name_owner(strata_setting_info info, char *text, size_t bytes)
{
    const bool of_precond = strchr(info.key, '.') != NULL;
    const char *owners = info.applies_to[0] == '\0' && of_precond ? "none" : info.applies_to;
    if (owners[0] != '\0') {
        snprintf(text, bytes, "%s=%.*s", of_precond ? "precond" : "method",
                 (int)strcspn(owners, " "), owners);
    }
}

TEST(every_default_is_valid_and_stays_in_the_normal_form, ONCE)
{
    for (int64_t k = 0; k < strata_settings_count(); k++) {
        const strata_setting_info info = info_at(k);
        char owner[64] = "";
        char text[256];
        name_owner(info, owner, sizeof owner);
        snprintf(text, sizeof text, "%s %s=%s", owner, info.key, info.default_value);
        ck_assert_str_eq(normal_form(text), text + strspn(text, " "));
    }
}

TEST(the_range_of_a_choice_lists_its_names, ONCE)
{
    char names[256] = "one of:";
    for (int k = 0; strata_method_name((strata_method)k) != NULL; k++) {
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, " %s", strata_method_name((strata_method)k));
    }
    ck_assert_str_eq(info_at(0).range, names);
}

TEST(random_words_are_refused_or_read_back_the_same, ONCE)
{
    static const char *const values[] = {"0",  "1",   "3",    "0.1",  "1e-300", "1e30", "-2",
                                         "on", "ilu", "dilu", "auto", "gmres",  "amg",  "0x1p-3"};
    int accepted = 0;
    for (int trial = 0; trial < 5000; trial++) {
        char text[512] = "precond=ilu";
        for (int words = 1 + random_below(3); words > 0; words--) {
            const size_t used = strlen(text);
            snprintf(text + used, sizeof text - used, " %s=%s",
                     info_at(random_below((int32_t)strata_settings_count())).key,
                     values[random_below(COUNT_OF(values))]);
        }
        const char *form = NULL;
        if (strata_settings_check(text, &form) == STRATA_OK) {
            snprintf(text, sizeof text, "%s", form);
            ck_assert_str_eq(normal_form(text), text);
            accepted++;
        }
    }
    ck_assert_int_gt(accepted, 250);
}
