/* The smallest inputs that between them reach every kernel that uses shared memory, for tools such
 * as racecheck that are too slow for the other tests. */
#include "support/blocks.h"
#include "support/combs.h"
#include "support/comparisons.h"
#include "support/direct.h"
#include "support/node_blocks.h"
#include "support/products.h"

static const struct {
    const char *name;
    Comb comb;
} combs[] = {
    {"a chain", {600, 1, 2, 2}},
    {"a chain that is scanned, and factored as a fixed point", {5000, 1, 1, 1}},
    {"a chain, with long rows by pieces", {200, 1, 70, 70}},
    {"tiles with one entry in a row", {1100, 8, 1, 1}},
    {"a chain, with long rows by entries", {300, 1, 2, 140}},
    {"tiles with steps of one slice", {1100, 8, 2, 2}},
    {"tiles with steps of two slices", {2200, 40, 2, 2}},
    {"tiles with steps of four slices, one of them empty", {2200, 80, 2, 2}},
    {"levels, with rows that fit 64 entries", {2400, 800, 2, 2}},
    {"levels, with rows that fit 32 entries", {4800, 1600, 2, 2}},
    {"levels, with rows that fit 16 entries", {9600, 3200, 2, 2}},
};

TEST_EACH(small_levels_sweeps_and_factors, KERNELS, COUNT_OF(combs))
{
    const Structure tested = {combs[run].name, run, comb_csr(combs[run].comb)};
    compare_levels(tested);
    compare_wide_sweep(tested);
    compare_factorization(tested, STRATA_PRECOND_ILU, 0);
}

/* A grid has no triangles, so its pivots are found by a sweep. */
TEST(small_sweep_for_the_pivots, GPU_ONLY)
{
    compare_factorization((Structure){"a grid", 0, gallery_csr("grid2d", 40)}, STRATA_PRECOND_ILU,
                          0);
}

/* A has rows of 3, 12 and `inner` entries, and then empty ones. */
static const struct {
    const char *name;
    int32_t rows, inner, cols, b_length;
} products[] = {
    {"merged, and hashed by a warp", 3, 40, 2000, 6},
    {"hashed by groups of lanes", 16384, 20, 200, 6},
    {"a small window, and pieces", 3, 40, 20000, 100},
    {"a large window", 3, 40, 500000, 100},
    {"hashed by a block, and many windows", 3, 40, 3000000, 100},
    {"a huge row", 3, 2100, 500, 1},
};

static Factors random_factors(int run)
{
    const int32_t inner = products[run].inner;
    int32_t *a_lengths = HOST_ARRAY(int32_t, products[run].rows);
    a_lengths[0] = 3;
    a_lengths[1] = 12;
    a_lengths[2] = inner;
    int32_t *b_lengths = HOST_ARRAY(int32_t, inner);
    for (int32_t row = 0; row < inner; row++) {
        b_lengths[row] = products[run].b_length;
    }
    const HostCsr a = csr_with_lengths(products[run].rows, inner, a_lengths);
    return (Factors){a, csr_with_lengths(inner, products[run].cols, b_lengths)};
}

TEST_EACH(small_products, KERNELS, COUNT_OF(products))
{
    describe("%s", products[run].name);
    const Factors factors = random_factors(run);
    check_exactly(STRATA_PLAIN, with_integers(factors.a), STRATA_PLAIN, with_integers(factors.b));
}

/* Only a product with a million entries in A goes by runs, masks its rows or records its pieces. */
static Factors large_factors(int run)
{
    if (run == 0) {
        return broken_stencils((Diagonals){20, 5, 9}, (Diagonals){2, 2, 0});
    }
    return run == 1 ? grouped_factors(6) : made_large(random_factors(2));
}

TEST_EACH(small_records, GPU_ONLY | WIDE_ONLY, 3)
{
    const Factors factors = large_factors(run);
    const strata_matrix *a = make_matrix(factors.a);
    const strata_matrix *b = make_matrix(factors.b);
    strata_matrix *c = MADE(strata_matrix_multiply_pattern, STRATA_PLAIN, a, STRATA_PLAIN, b);
    OK(strata_matrix_multiply_update(c, 1, a, b));
    const Value *x = random_vector(factors.b.cols);
    ASSERT_CLOSE(host_product(read_back(c), STRATA_PLAIN, x),
                 host_product(factors.a, STRATA_PLAIN, host_product(factors.b, STRATA_PLAIN, x)),
                 factors.a.rows, fixture.tolerance);
}

TEST(small_rows_that_span_chunks, KERNELS)
{
    static const int32_t lengths[] = {3, 5000, 0, 200, 1};
    const HostCsr a = with_integers(csr_with_lengths(COUNT_OF(lengths), 6000, lengths));
    const HostCsr b = with_integers(csr_with_lengths(COUNT_OF(lengths), 6000, lengths));
    compare_spmv(a);
    ASSERT_MATRIX(sum_of(make_matrix(a), make_matrix(b)), host_add(1, a, 1, b), 0);
}

static const struct {
    strata_precond_kind kind;
    strata_precond_options options;
} preconditioners[] = {
    {STRATA_PRECOND_AMG, {0}},
    {STRATA_PRECOND_IC, {.fill = 1, .sweeps = 2}},
};

static const Value *preconditioned(int index, HostCsr csr, const Value *b)
{
    strata_precond *precond = make_precond_with(make_matrix(csr), preconditioners[index].kind,
                                                preconditioners[index].options);
    return finite_values(precond_result(precond, STRATA_PLAIN, b, csr.rows), csr.rows);
}

/* Multigrid's finest level is just too large for a single block. */
TEST_EACH(small_preconditioners, GPU_ONLY | WIDE_ONLY, COUNT_OF(preconditioners))
{
    const HostCsr csr = gallery_csr("grid2d", 42);
    const Value *b = random_vector(csr.rows);
    const Value *got = preconditioned(run, csr, b);
    switch_to_cpu();
    ASSERT_CLOSE(got, preconditioned(run, csr, b), csr.rows, 1e-9);
}

/* One column against the CPU back end, and three together against that one. */
static void compare_by_blocks(Physics system, const char *settings)
{
    const int32_t n = system.csr.rows;
    Application application = {.name = settings,
                               .precond = precond_from(matrix_with_facts(system), settings),
                               .rows = n,
                               .tolerance = 1e-9};
    strata_context *tested = switch_to_cpu();
    strata_precond *oracle = precond_from(matrix_with_facts(system), settings);
    for (int k = 0; k < SAMPLES; k++) {
        application.b[k] = random_vector(n);
        application.x[k] =
            finite_values(precond_result(oracle, STRATA_PLAIN, application.b[k], n), n);
    }
    fixture.context = tested;
    check_columns(&application, STRATA_COLUMN_MAJOR, 1, false, 1);
    check_columns(&application, STRATA_ROW_MAJOR, 3, false, 1);
}

/* The first is swept by node, and the second has a hub that fits no team's room. The last is too
 * large for the kernels of one size. */
TEST_EACH(small_factors_by_blocks, GPU_ONLY | WIDE_ONLY, 3)
{
    const int32_t sizes[] = {4, 2, 9};
    const HostCsr graph = run == 0 ? comb_csr((Comb){1200, 400, 1, 1})
                                   : with_hub(comb_csr((Comb){60, 7, 1, 1}), 30, 20);
    compare_by_blocks((Physics){.csr = blocks_on(graph, sizes[run]), .block_size = sizes[run]},
                      "precond=ilu precond.block_width=3");
}

/* It has just enough nodes for the products by blocks. */
TEST(small_multigrid_by_nodes, GPU_ONLY | WIDE_ONLY)
{
    compare_by_blocks(truss(24, true), "precond=amg precond.block_width=3");
}

static void check_solve(HostCsr csr, strata_solver_options options, int64_t least_iterations)
{
    const Value *b = random_vector(csr.rows);
    const Solution solution = solve_with(csr, STRATA_PRECOND_NONE, options, b);
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    ck_assert_int_ge(solution.report.iterations, least_iterations);
    ck_assert_double_le(true_residual(csr, b, solution.x), 1.1 * default_rtol());
}

/* GMRES has a kernel for a basis of more than 16 vectors. */
TEST_EACH(small_solves, WIDE_ONLY, METHODS)
{
    const strata_solver_options options = method_options(run);
    check_solve(with_phases(tridiagonal(300, -1, 3, -1), 1), options,
                options.method == STRATA_METHOD_GMRES ? 18 : 1);
}

/* CG and BiCGSTAB, in a lone block's shared memory and in several blocks'. small_solves has them in
 * registers. */
TEST_EACH(small_resident_solves, GPU_ONLY | WIDE_ONLY, 4)
{
    const strata_solver_options options = {.method = run % 2 == 0 ? STRATA_METHOD_CG
                                                                  : STRATA_METHOD_BICGSTAB};
    check_solve(with_phases(tridiagonal(run < 2 ? 1540 : 2400, -1, 30, -1), 1), options, 2);
}

/* Its hub's row is summed by a block of its own, for the residual and for the statistics. */
TEST(small_solve_with_a_huge_row, GPU_ONLY | WIDE_ONLY)
{
    const HostCsr csr = with_hub(tridiagonal(33001, 0, 4, 0), 16500, 16500);
    solve_well(make_matrix(csr), "method=gmres", csr, random_vector(csr.rows));
}

TEST(small_solve_by_blocks, GPU_ONLY | WIDE_ONLY)
{
    const HostCsr csr = blocks_on(comb_csr((Comb){520, 100, 1, 1}), 3);
    solve_well(matrix_of_blocks(csr, 3), "method=gmres precond=jacobi", csr,
               random_vector(csr.rows));
}

/* It has so many entries that its columns are compressed. */
TEST(small_product_with_codes, GPU_ONLY | WIDE_ONLY)
{
    const HostCsr csr = comb_csr((Comb){33000, 1, 16, 16});
    const Value *x = random_vector(csr.rows);
    ASSERT_CLOSE(matrix_result(make_matrix(csr), STRATA_PLAIN, x),
                 host_product(csr, STRATA_PLAIN, x), csr.rows, fixture.tolerance);
}

/* With more than 1,024 chunks, a product's sum ends in a kernel of its own. */
TEST(small_solve_with_many_chunks, WIDE_ONLY)
{
    check_solve(tridiagonal(1000000, 0, 2, 0), method_options(0), 1);
}

/* Between them: postponed updates, several children, and partners with and without symmetry. */
TEST_EACH(small_complete_factorizations, WIDE_ONLY, 6)
{
    const HostCsr matrices[] = {arrow(560, 560), saddle_point(12, 40), hollow_grid(8, 0.01, 1)};
    const HostCsr csr = matrices[run / 2];
    const char *settings = run % 2 == 0
                               ? "precond=ldl precond.ordering=natural precond.matching=none"
                               : "precond=lu precond.ordering=natural precond.matching=none";
    check_exact(precond_from(make_matrix(csr), settings), STRATA_PLAIN, csr, 1e3);
}
