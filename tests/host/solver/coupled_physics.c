/* The Schur preconditioner, CPR and the defaults on the coupled problems of the application suite.
 */
#include "support/physics.h"

/* The norms of A cos(i) and of b at size 9 are from an independent assembly in SciPy. The limits
 * are twice the counts of a prototype in SciPy, at the small size and at the benchmark's. */
static const struct {
    const char *name;
    double norms[2];
    const char *settings;
    int64_t small_size;
    int64_t limits[2];
} suite[] = {
    {"euler",
     {9.257699214682e+02, 1.738533778576e+01},
     "method=gmres restart=100 precond=ilu0",
     16,
     {40, 110}},
    {"reservoir", {1.591032434882e+04, 2.442041006258e+01}, "precond=cpr", 12, {44, 70}},
    {"stokes", {6.880177078528e+01, 5.039181607942e+00}, "precond=schur", 32, {62, 76}},
    {"oseen", {2.928678867570e+00, 7.204174559072e-02}, "precond=schur", 64, {112, 340}},
    {"darcy", {5.691358232308e+02, 27}, "precond=schur", 16, {40, 50}},
};

TEST_EACH(the_coupled_problems_are_as_defined, ONCE, COUNT_OF(suite))
{
    check_definition(suite[run].name, suite[run].norms);
}

static int64_t named_count(int run, Physics system)
{
    return solve_well(matrix_with_facts(system), suite[run].settings, system.csr, system.b)
        .report.iterations;
}

static const char *settings_found(Physics system)
{
    return solve_well(make_matrix(system.csr), "", system.csr, system.b).report.settings;
}

TEST_EACH(each_converges_with_its_facts_and_its_kind, F64_ONLY, COUNT_OF(suite))
{
    const Physics system = physics(suite[run].name, suite[run].small_size, 0);
    ck_assert_int_le(named_count(run, system), suite[run].limits[0]);
}

/* At these sizes the direct solver is no longer the quickest. */
TEST_EACH(each_converges_with_no_facts_or_settings_in_any_order, F64_ONLY, COUNT_OF(suite))
{
    static const struct {
        int64_t size;
        const char *kind;
    } wanted[] = {{10, "precond=ilu"},
                  {18, "precond=cpr"},
                  {48, "precond=schur"},
                  {48, "precond=schur"},
                  {22, "precond=schur"}};
    const Physics system = physics(suite[run].name, wanted[run].size, 0);
    ck_assert_ptr_nonnull(strstr(settings_found(system), wanted[run].kind));
    ck_assert_ptr_nonnull(strstr(settings_found(shuffled(system)), wanted[run].kind));
}

TEST_EACH(each_converges_at_full_size_without_the_direct_solver, GPU_ONLY | F64_ONLY,
          COUNT_OF(suite))
{
    const Physics system = physics(suite[run].name, 0, 0);
    ck_assert_int_le(named_count(run, system), suite[run].limits[1]);
    ck_assert_ptr_null(strstr(settings_found(system), "precond=direct"));
}

TEST(stated_fields_make_the_defaults_take_the_schur_preconditioner, EVERYWHERE)
{
    const Physics system = physics("stokes", 16, 0);
    strata_matrix *matrix = matrix_with_facts(system);
    ck_assert_ptr_nonnull(strstr(solve_well(matrix, "", system.csr, system.b).report.settings,
                                 "precond.complement=given"));
    ck_assert_ptr_nonnull(
        strstr(solve_well(matrix, "method=minres", system.csr, system.b).report.settings,
               "precond.form=diagonal"));
}

TEST_EACH(the_complement_follows_from_the_first_field, F64_ONLY, 3)
{
    static const char *const wanted[][2] = {{"stokes", "precond.complement=diagonal"},
                                            {"oseen", "precond.complement=commutator"},
                                            {"darcy", "precond.complement=product"}};
    strata_pivot_report report = {.size = sizeof report};
    const strata_matrix *matrix = make_matrix(physics(wanted[run][0], 12, 0).csr);
    OK(strata_precond_check(make_precond(matrix, STRATA_PRECOND_SCHUR), &report));
    ck_assert_msg(strstr(report.settings, wanted[run][1]) != NULL, "%s", report.settings);
}
