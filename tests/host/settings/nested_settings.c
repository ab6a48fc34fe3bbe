/* The settings of a preconditioner's parts. */
#include "support/objects.h"

TEST(a_parts_words_go_under_its_name_in_any_order, ONCE)
{
    const char *wanted = "method=fgmres precond=schur precond.first=cpr precond.second=jacobi "
                         "precond.first.method=gmres precond.first.rtol=0.01 "
                         "precond.first.second=ilu precond.first.second.fill=2";
    ck_assert_str_eq(normal_form("Precond.First.Second.Fill = 2  precond.first.rtol=1e-2\r\n"
                                 "precond.second=jacobi # a comment\n"
                                 "precond.first.second=ILU precond.first.method=gmres\n"
                                 "precond.first=cpr precond=schur method=fgmres"),
                     wanted);
    ck_assert_str_eq(normal_form(wanted), wanted);
}

TEST(each_fault_is_named_by_its_whole_key, ONCE)
{
    static const char *const cases[][2] = {
        {"precond=amg precond.first=ilu", "precond.first does not apply"},
        {"precond=amg precond.first.fill=1", "precond.first does not apply"},
        {"precond=schur precond.first.fill=1", "name one with precond.first"},
        {"precond=schur precond.first=amg precond.first.fill=1",
         "precond.first.fill does not apply"},
        {"precond=schur precond.first=ilu precond.first.fil=1", "nearest is precond.first.fill"},
        {"precond=schur precond.first=ilu precond.first.fill=-1", "precond.first.fill is -1"},
        {"precond=schur precond.first=ilu0 precond.first.fill=1", "use precond.first=ilu"},
        {"precond=schur precond.third=ilu", "no setting \"precond.third\""},
        {"precond=schur precond.first.use_guess=true", "no setting \"precond.first.use_guess\""},
        {"precond=cpr precond.second.rtol=0.1", "name one with precond.second.method"},
        {"precond=schur precond.smoother=ilu", "as in precond.first.smoother"},
        {"precond=schur precond.first.method=cg precond.first.rtol=1", "would do nothing"},
        {"precond=schur precond.first.method=cg precond.first.max_iterations=0",
         "would do nothing"},
        {"method=cg precond=schur precond.first.method=cg", "use method=fgmres"},
        {"precond=schur precond.first=cpr precond.first.method=gmres precond.first.first.method=cg",
         "use precond.first.method=fgmres"},
        {"precond=cpr precond.second=cpr precond.second.second=cpr "
         "precond.second.second.second=cpr",
         "parts nest at most 3 deep"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        describe("%s", cases[k][0]);
        REFUSED(strata_settings_check(cases[k][0], NULL), cases[k][1]);
    }
}
