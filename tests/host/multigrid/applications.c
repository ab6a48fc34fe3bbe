/* Multigrid and the defaults on the application suite, and on matrices that were rescaled. */
#include "support/physics.h"

#include <math.h>

/* The norms of A cos(i) and of b at size 9 are from an independent assembly in SciPy. The limits
 * are twice the counts of a prototype in SciPy, at the small size and at the benchmark's. */
static const struct {
    const char *name;
    double norms[2];
    int64_t small_size;
    int64_t limits[2];
} suite[] = {
    {"beam", {1.464707982270e+02, 8.485281374239e+01}, 8, {48, 54}},
    {"cube", {7.199433329217e+01, 30}, 16, {30, 36}},
    {"lattice", {1.941336531638e+01, 3.162277660168e+01}, 12, {66, 98}},
    {"quadratic", {1.221620801173e+01, 1.427560904627e-02}, 16, {22, 28}},
    {"stretched", {8.836856156593e+01, 3.360380433641e-02}, 32, {40, 46}},
    {"rotated", {8.336888447921, 9}, 256, {86, 140}},
    {"porous", {8.012940348537e+05, 1.718309513740}, 24, {26, 30}},
    {"bubble", {9.827453056716e-02, 1.645867016718}, 32, {24, 32}},
    {"recirculating", {2.376145047643, 9}, 256, {60, 112}},
};

TEST_EACH(the_suite_is_as_defined, ONCE, COUNT_OF(suite))
{
    check_definition(suite[run].name, suite[run].norms);
}

/* The peak includes A itself, b and x. */
static strata_solve_report solve_within_memory(Physics system, const char *settings)
{
    const void *mark = defer_mark();
    OK(strata_context_reset_peak(fixture.context));
    const strata_solve_report report =
        solve_well(matrix_with_facts(system), settings, system.csr, system.b).report;
    ck_assert_double_lt((double)peak_bytes() / (12.0 * system.csr.nnz + 4.0 * system.csr.rows), 8);
    release_since(mark);
    return report;
}

TEST_EACH(each_application_converges_in_little_memory, F64_ONLY, COUNT_OF(suite))
{
    const Physics system = physics(suite[run].name, suite[run].small_size, 0);
    ck_assert_int_le(solve_within_memory(system, "precond=amg").iterations, suite[run].limits[0]);
    /* At this size the defaults may stay with Jacobi, whose iterations share a launch. */
    ck_assert_int_le(solve_within_memory(system, "").iterations, 200);
}

TEST_EACH(at_full_size_the_defaults_take_multigrid_at_once, GPU_ONLY | F64_ONLY, COUNT_OF(suite))
{
    const Physics system = physics(suite[run].name, 0, 0);
    const int64_t named = solve_within_memory(system, "precond=amg").iterations;
    ck_assert_int_le(named, suite[run].limits[1]);
    const strata_solve_report chosen = solve_within_memory(system, "");
    ASSERT_EQUAL(chosen.precond_kind, STRATA_PRECOND_AMG);
    ck_assert_int_le(chosen.iterations, named + 3);
}

static int64_t multigrid_count(HostCsr csr, const Value *b)
{
    return solve_well(make_matrix(csr), "precond=amg", csr, b).report.iterations;
}

static HostCsr with_rows_scaled(HostCsr csr, const Value *factors)
{
    const HostCsr result = scaled_csr(csr, 1);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            result.values[e] *= factors[row];
        }
    }
    return result;
}

TEST_EACH(the_scaling_of_rows_or_unknowns_hardly_matters, EVERYWHERE, 4)
{
    const HostCsr grid = with_identity_rows(64, 1);
    const HostCsr symmetric = diffusion(64, 1, 1);
    Value *factors = random_vector(grid.rows);
    for (int32_t row = 0; row < grid.rows; row++) {
        factors[row] = pow(10, creal(factors[row]) * (run < 2 ? 1 : 4));
    }
    const HostCsr csr =
        run % 2 == 0 ? scaled_both_ways(symmetric, factors) : with_rows_scaled(grid, factors);
    Value *x = random_vector(csr.rows);
    for (int32_t row = 0; row < csr.rows && run % 2 == 0; row++) {
        x[row] /= factors[row];
    }
    ck_assert_int_le(multigrid_count(csr, host_product(csr, STRATA_PLAIN, x)), 20);
}

TEST_EACH(identity_rows_keep_their_columns, EVERYWHERE, 3)
{
    const HostCsr csr = with_identity_rows(96, pow(1e6, run - 1));
    ck_assert_int_le(multigrid_count(csr, host_product(csr, STRATA_PLAIN, random_vector(csr.rows))),
                     24);
}

TEST_EACH(graded_cells_make_a_singular_unsymmetric_matrix, F64_ONLY, 2)
{
    const HostCsr csr = neumann(96, run == 0 ? 1e2 : 1e5);
    ck_assert_int_le(multigrid_count(csr, host_product(csr, STRATA_PLAIN, random_vector(csr.rows))),
                     44);
}

/* line (x) across + across (x) line, for three-point stencils. */
static HostCsr tensor_sum(int32_t edge, const Value *line, const Value *across, double aspect)
{
    HostCsr csr = empty_csr(edge * edge, edge * edge, 9 * (int64_t)edge * edge);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t k = 0; k < 9; k++) {
            const int32_t x = row % edge + k % 3 - 1;
            const int32_t y = row / edge + k / 3 - 1;
            const Value value =
                aspect * line[k % 3] * across[k / 3] + across[k % 3] * line[k / 3] / aspect;
            if (x >= 0 && x < edge && y >= 0 && y < edge && value != 0) {
                append_entry(&csr, y * edge + x, value);
            }
        }
        end_row(&csr, row);
    }
    return csr;
}

TEST_EACH(upwind_convection_at_any_peclet_number, F64_ONLY, 4)
{
    const double peclet = pow(100, run - 1);
    const HostCsr csr = tensor_sum(96, VECTOR(-1 - peclet, 2 + peclet, -1), VECTOR(0, 1, 0), 1);
    ck_assert_int_le(multigrid_count(csr, filled(1, csr.rows)), 34);
}

TEST_EACH(stretched_bilinear_elements, F64_ONLY, 4)
{
    const HostCsr csr =
        tensor_sum(96, VECTOR(-1, 2, -1), VECTOR(1.0 / 6, 4.0 / 6, 1.0 / 6), pow(5.5, run));
    ck_assert_int_le(multigrid_count(csr, filled(1, csr.rows)), 34);
}

TEST_EACH(each_setting_does_what_it_says, EVERYWHERE, 2)
{
    const Physics system = run == 0 ? physics("stretched", 16, 0) : truss(48, true);
    const int32_t n = system.csr.rows;
    const strata_matrix *matrix = matrix_with_facts(system);
    const int64_t count = cg_count(system.csr, precond_from(matrix, "precond=amg"));
    const char *const stronger[] = {"precond=amg precond.smoother_degree=4",
                                    "precond=amg precond.smoother_degree=4 precond.smoother=jacobi",
                                    "precond=amg precond.smoother_degree=4 precond.cycle=w"};
    for (int k = 0; k < COUNT_OF(stronger); k++) {
        describe("%s", stronger[k]);
        strata_precond *precond = precond_from(matrix, stronger[k]);
        check_definite(precond, n);
        ck_assert_int_lt(cg_count(system.csr, precond), count);
    }
    ck_assert_int_gt(summary_of(precond_from(matrix, "precond=amg precond.strength=0.9")).rows[1],
                     summary_of(precond_from(matrix, "precond=amg precond.strength=0")).rows[1]);
}

TEST(ilu_smooths_better_and_a_w_cycle_corrects_better, F64_ONLY)
{
    const Physics system = physics("recirculating", 96, 0);
    const Value *b = host_product(system.csr, STRATA_PLAIN, cosines(system.csr.rows));
    strata_matrix *matrix = make_matrix(system.csr);
    const int64_t usual = solve_well(matrix, "precond=amg", system.csr, b).report.iterations;
    ck_assert_int_lt(
        solve_well(matrix, "precond=amg precond.smoother=ilu", system.csr, b).report.iterations,
        usual);
    ck_assert_int_lt(
        solve_well(matrix, "precond=amg precond.cycle=w", system.csr, b).report.iterations, usual);
}
