/* How well multigrid converges, and what its levels are. */
#include "support/multigrid.h"

#include "support/data.h"

#include <math.h>

static strata_precond *multigrid_of(HostCsr csr)
{
    return make_precond(make_matrix(csr), STRATA_PRECOND_AMG);
}

static const struct {
    const char *name;
    int64_t sizes[2];
} hard_problems[] = {{"poisson3d", {12, 32}}, {"contrast3d", {32, 44}}, {"aniso2d", {48, 192}}};

TEST_EACH(counts_hardly_grow_with_the_grid, F64_ONLY, COUNT_OF(hard_problems))
{
    int64_t counts[2];
    for (int k = 0; k < 2; k++) {
        describe("%s:%d", hard_problems[run].name, (int)hard_problems[run].sizes[k]);
        const HostCsr csr = gallery_csr(hard_problems[run].name, hard_problems[run].sizes[k]);
        const Value *b = filled(1, csr.rows);
        const Solution solution = solve_with(csr, STRATA_PRECOND_AMG, method_options(0), b);
        ck_assert_double_le(true_residual(csr, b, solution.x), 1e-8);
        counts[k] = solution.report.iterations;
    }
    ck_assert_int_le(counts[1], 21);
    ck_assert_int_le(counts[1], counts[0] + 4);
}

static const struct {
    const char *name;
    int64_t size;
} problems[] = {{"grid2d", 70}, {"grid3d-27", 14},  {"elastic3d", 8}, {"mesh-shuffled", 16},
                {"band", 3000}, {"powerlaw", 6000}, {"aniso2d", 64},  {"contrast3d", 16}};

static HostCsr problem(int run)
{
    describe("%s", problems[run].name);
    return gallery_csr(problems[run].name, problems[run].size);
}

TEST_EACH(a_cycle_is_definite_and_repeats_to_the_bit, EVERYWHERE, COUNT_OF(problems))
{
    const HostCsr csr = problem(run);
    strata_precond *precond = multigrid_of(csr);
    check_definite(precond, csr.rows);
    ck_assert_int_le(cg_count(csr, precond), 20);
    const Value *b = random_vector(csr.rows);
    ASSERT_CLOSE(precond_result(multigrid_of(csr), STRATA_PLAIN, b, csr.rows),
                 precond_result(precond, STRATA_PLAIN, b, csr.rows), csr.rows, 0);
}

/* The first six have random weights, so no tie is left for rounding to break. */
TEST_EACH(the_kernels_make_the_oracles_cycle, GPU_ONLY | WIDE_ONLY, 6)
{
    const HostCsr csr = problem(run);
    const Value *b = random_vector(csr.rows);
    const Value *got = precond_result(multigrid_of(csr), STRATA_PLAIN, b, csr.rows);
    switch_to_cpu();
    ASSERT_CLOSE(got, precond_result(multigrid_of(csr), STRATA_PLAIN, b, csr.rows), csr.rows, 1e-9);
}

TEST(the_summary_lists_shrinking_levels, EVERYWHERE)
{
    const HostCsr csr = gallery_csr("poisson3d", 20);
    const strata_matrix *matrix = make_matrix(csr);
    OK(strata_context_reset_peak(fixture.context));
    const int64_t before = bytes_held();
    const strata_multigrid_info summary = summary_of(make_precond(matrix, STRATA_PRECOND_AMG));
    ASSERT_EQUAL(summary.levels, 3);
    ASSERT_EQUAL(summary.rows[0], csr.rows);
    ASSERT_EQUAL(summary.nnz[0], csr.nnz);
    ck_assert(summary.rows[1] < csr.rows / 8 && summary.rows[2] < summary.rows[1] / 8);
    ck_assert(summary.rows[3] == 0 && summary.nnz[3] == 0);
    ck_assert_double_eq_tol(summary.operator_complexity,
                            1 + (double)(summary.nnz[1] + summary.nnz[2]) / csr.nnz, 1e-12);

    ck_assert_int_lt(peak_bytes() - before, 6 * (int64_t)(4 + fixture.value_bytes) * csr.nnz);
}

TEST(a_small_matrix_is_inverted, EVERYWHERE)
{
    ASSERT_VALUES(precond_result(multigrid_of(matrix_t()), STRATA_PLAIN, VECTOR(2, 4, 10), 3), 1, 2,
                  3);
    const int32_t sizes[] = {1, 31, 32, 33, 97, 128};
    for (int k = 0; k < COUNT_OF(sizes); k++) {
        describe("%d rows", sizes[k]);
        const HostCsr csr = tridiagonal(sizes[k], value_of(-1, 0.5), value_of(4, 1), -2);
        const Value *x = random_vector(csr.rows);
        ASSERT_CLOSE(precond_result(multigrid_of(csr), STRATA_PLAIN,
                                    host_product(csr, STRATA_PLAIN, x), csr.rows),
                     x, csr.rows, 10 * fixture.tolerance);
    }
}

TEST_EACH(convection_is_solved_by_the_other_methods, EVERYWHERE, 2)
{
    const HostCsr csr = gallery_csr("convdiff3d", 20);
    const Solution solution = solve_with(csr, STRATA_PRECOND_AMG, method_options(1 + run),
                                         host_product(csr, STRATA_PLAIN, cosines(csr.rows)));
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    ck_assert_int_le(solution.report.iterations, 16);
}

/* Two diffusing unknowns a node, each entry times [[1, -0.5], [-0.5, 1]]. Their difference is as
 * smooth as their sum, and an aggregate that mixes them cannot hold it. */
static HostCsr two_species(HostCsr grid)
{
    HostCsr csr = empty_csr(2 * grid.rows, 2 * grid.rows, 4 * (int64_t)grid.nnz);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = grid.offsets[row / 2]; e < grid.offsets[row / 2 + 1]; e++) {
            for (int32_t kind = 0; kind < 2; kind++) {
                append_entry(&csr, 2 * grid.columns[e] + kind,
                             grid.values[e] * (kind == row % 2 ? 1 : -0.5));
            }
        }
        end_row(&csr, row);
    }
    return csr;
}

TEST(the_unknowns_of_a_node_are_kept_apart, EVERYWHERE)
{
    const HostCsr csr = two_species(gallery_csr("grid2d", 60));
    const strata_precond_options options = {.unknowns_per_node = 2};
    strata_precond *apart = make_precond_with(make_matrix(csr), STRATA_PRECOND_AMG, options);
    check_definite(apart, csr.rows);
    strata_precond *mixed =
        precond_from(make_matrix(csr), "precond=amg precond.unknowns_per_node=1");
    ck_assert_int_le(3 * cg_count(csr, apart), 2 * cg_count(csr, mixed));
    ASSERT_EQUAL(cg_count(csr, multigrid_of(csr)), cg_count(csr, apart));
}

TEST(an_update_keeps_the_levels_and_follows_the_values, EVERYWHERE)
{
    const HostCsr csr = gallery_csr("poisson3d", 16);
    Value *factors = filled(1, csr.rows);
    for (int32_t row = 0; row < csr.rows; row++) {
        factors[row] += 30.0 * row / csr.rows;
    }
    const HostCsr changed = scaled_both_ways(csr, factors);
    strata_precond *precond = multigrid_of(csr);
    const strata_multigrid_info before = summary_of(precond);
    const int64_t stale = cg_count(changed, precond);
    OK(strata_precond_update(precond, make_matrix(changed)));
    const strata_multigrid_info after = summary_of(precond);
    ASSERT_SAME_BYTES(after.nnz, before.nnz, sizeof after.nnz);
    check_definite(precond, csr.rows);
    ck_assert_int_le(cg_count(changed, precond), stale / 4);
}

TEST(the_real_matrices_take_half_of_jacobis_count, F64_ONLY | NEEDS_DATA)
{
    const Answers answers = read_answers("matrices");
    int solved = 0;
    int halved = 0;
    for (int row = 0; row < answers.rows; row++) {
        double jacobi = 0;
        if (answer_number(answers, row, "cg+jacobi", &jacobi)) {
            const char *name = answer_text(answers, row, "matrix");
            describe("%s", name);
            strata_matrix *matrix = public_matrix(name);
            strata_precond *precond = make_precond(matrix, STRATA_PRECOND_AMG);
            ck_assert_double_lt(summary_of(precond).operator_complexity, 2.5);
            halved += 2 * (double)cg_count(read_back(matrix), precond) <= jacobi;
            solved++;
        }
    }
    ASSERT_EQUAL(solved, 11);
    ck_assert_int_ge(halved, 8);
}

TEST(a_graph_with_a_pattern_of_blocks_is_coarsened_as_a_graph, F64_ONLY)
{
    const strata_matrix *matrix = make_matrix(gallery_csr("elastic3d", 8));
    ASSERT_EQUAL(
        summary_of(precond_from(matrix, "precond=amg")).nnz[1],
        summary_of(precond_from(matrix, "precond=amg precond.unknowns_per_node=1")).nnz[1]);
}
