/* What passes through a preconditioner to its parts: updates, transposes, blocks and reports. */
#include "support/blocks.h"
#include "support/physics.h"

#include <math.h>

static const struct {
    const char *problem;
    int64_t size;
    const char *settings;
} fixed[] = {
    {"stokes", 12, "precond=schur"},
    {"stokes", 12, "precond=schur precond.complement=diagonal precond.form=diagonal"},
    {"oseen", 12, "precond=schur precond.first=ilu precond.first.fill=1 precond.second=dilu"},
    {"darcy", 7, "precond=schur precond.transposed_use=true"},
    {"euler", 5, "precond=cpr precond.pressure=4 precond.weights=diagonal"},
    {"euler", 5,
     "precond=cpr precond.second=cpr precond.second.unknowns_per_node=5 "
     "precond.second.second=dilu"},
};

static Physics system_for(int run)
{
    Physics system = physics(fixed[run].problem, fixed[run].size, 0);
    system.csr = with_phases(system.csr, 1.0 / system.csr.rows);
    describe("%s, %s", fixed[run].problem, fixed[run].settings);
    return system;
}

TEST_EACH(transposes_and_blocks_pass_through, EVERYWHERE, COUNT_OF(fixed))
{
    const Physics system = system_for(run);
    const int32_t n = system.csr.rows;
    strata_precond *precond = precond_from(matrix_with_facts(system), fixed[run].settings);
    check_adjoint(precond, n);
    Application application = {.name = fixed[run].settings,
                               .precond = precond,
                               .op = op_in_turn(run % 2, run),
                               .rows = n,
                               .tolerance = 100 * fixture.tolerance};
    for (int k = 0; k < SAMPLES; k++) {
        application.b[k] = random_vector(n);
        application.x[k] = precond_result(precond, application.op, application.b[k], n);
    }
    check_columns(&application, STRATA_ROW_MAJOR, 3, true, 1);
    check_columns(&application, STRATA_COLUMN_MAJOR, 2, false, 1);
}

/* The Schur matrix is left out, as it would have to be scaled too. */
TEST_EACH(an_update_passes_through_and_allocates_nothing, EVERYWHERE, COUNT_OF(fixed))
{
    Physics system = system_for(run);
    system.schur.rows = 0;
    const int32_t n = system.csr.rows;
    strata_matrix *matrix = matrix_with_facts(system);
    strata_precond *precond = precond_from(matrix, fixed[run].settings);
    const Value *b = random_vector(n);
    const Value *before = precond_result(precond, STRATA_PLAIN, b, n);
    set_values(matrix, scaled_csr(system.csr, 4));
    const int64_t requests = allocations();
    OK(strata_precond_update(precond, matrix));
    ASSERT_EQUAL(allocations(), requests);
    ASSERT_CLOSE(scaled(precond_result(precond, STRATA_PLAIN, b, n), 4, n), before, n,
                 fixture.tolerance);
}

TEST_EACH(the_reported_settings_make_the_same_preconditioner, EVERYWHERE, COUNT_OF(fixed))
{
    const Physics system = system_for(run);
    const int32_t n = system.csr.rows;
    const strata_matrix *matrix = matrix_with_facts(system);
    strata_precond *precond = precond_from(matrix, fixed[run].settings);
    const strata_pivot_report report = report_of(precond);
    ck_assert(strstr(report.settings, "precond.first=") &&
              strstr(report.settings, "precond.second="));
    const Value *b = random_vector(n);
    ASSERT_CLOSE(precond_result(precond_from(matrix, report.settings), STRATA_PLAIN, b, n),
                 precond_result(precond, STRATA_PLAIN, b, n), n, 0);
}

TEST_EACH(each_agrees_with_the_cpu, GPU_ONLY | WIDE_ONLY, COUNT_OF(fixed))
{
    const Physics system = system_for(run);
    const int32_t n = system.csr.rows;
    const Value *b = random_vector(n);
    const Value *got = precond_result(precond_from(matrix_with_facts(system), fixed[run].settings),
                                      STRATA_PLAIN, b, n);
    switch_to_cpu();
    ASSERT_CLOSE(got,
                 precond_result(precond_from(matrix_with_facts(system), fixed[run].settings),
                                STRATA_PLAIN, b, n),
                 n, 1e-6);
}

#define INNER_SOLVE "precond=schur precond.first.method=cg precond.first.rtol=1e-3"

TEST(an_inner_solve_saves_outer_iterations, EVERYWHERE)
{
    const Physics system = physics("stokes", 16, 0);
    strata_matrix *matrix = matrix_with_facts(system);
    const Solution nested = solve_well(matrix, INNER_SOLVE, system.csr, system.b);
    ASSERT_EQUAL(nested.report.method, STRATA_METHOD_FGMRES);
    ck_assert_ptr_nonnull(strstr(nested.report.settings, "precond.first.method=cg"));
    ck_assert_int_lt(nested.report.iterations,
                     solve_well(matrix, "precond=schur", system.csr, system.b).report.iterations);
}

TEST(an_inner_solve_is_transposed_too, WIDE_ONLY)
{
    const Physics system = physics("oseen", 8, 0);
    check_adjoint(precond_from(matrix_with_facts(system),
                               "precond=schur precond.complement=diagonal precond.first=ilu0 "
                               "precond.first.method=gmres precond.first.rtol=1e-14"),
                  system.csr.rows);
}

TEST(an_inner_solve_passes_a_bad_pivot_on_as_nan, EVERYWHERE)
{
    const HostCsr csr = tridiagonal(6, -1, 4, -1);
    strata_matrix *matrix = matrix_with_facts((Physics){.csr = csr, .block_size = 2});
    strata_precond *precond =
        precond_from(matrix, "precond=cpr precond.first.method=gmres precond.second.method=gmres");
    csr.values[0] = NAN;
    set_values(matrix, csr);
    OK(strata_precond_enqueue_update(precond, matrix));
    ASSERT_CLOSE(precond_result(precond, STRATA_PLAIN, cosines(6), 6), filled(NAN, 6), 6, 0);
}

TEST(a_handle_that_varies_is_refused_by_a_method_that_needs_a_fixed_one, EVERYWHERE)
{
    strata_matrix *matrix = matrix_with_facts(physics("stokes", 4, 0));
    strata_precond *precond = precond_from(matrix, INNER_SOLVE);
    strata_solver *solver = NULL;
    REFUSED(strata_solver_create_from_settings(matrix, precond, NULL, "method=cg", &solver),
            "use method=fgmres");
}
