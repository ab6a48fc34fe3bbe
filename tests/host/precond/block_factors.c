/* Jacobi and the incomplete factorizations by blocks. Where no row needs exchanging, ILU and IC on
 * full blocks equal the scalar ones, which share none of their elimination. */
#include "support/blocks.h"
#include "support/combs.h"
#include "support/node_blocks.h"

#include <math.h>
#include <stdio.h>

static strata_precond *with_size(const strata_matrix *matrix, const char *settings, int32_t size)
{
    char text[200];
    snprintf(text, sizeof text, "%s precond.unknowns_per_node=%d", settings, size);
    return precond_from(matrix, text);
}

static bool is_by_blocks(strata_precond *precond)
{
    return strstr(report_of(precond).settings, "unknowns_per_node") != NULL;
}

static void expect_same(strata_precond *tested, strata_precond *reference, int32_t n,
                        double tolerance)
{
    const Value *b = random_vector(n);
    for (strata_op op = STRATA_PLAIN; op <= STRATA_CONJUGATE_TRANSPOSED; op++) {
        ASSERT_CLOSE(precond_result(tested, op, b, n), precond_result(reference, op, b, n), n,
                     tolerance);
    }
}

static void expect_exact(strata_precond *precond, HostCsr csr)
{
    const Value *x = random_vector(csr.rows);
    for (strata_op op = STRATA_PLAIN; op <= STRATA_CONJUGATE_TRANSPOSED; op++) {
        ASSERT_CLOSE(precond_result(precond, op, host_product(csr, op, x), csr.rows), x, csr.rows,
                     10 * fixture.tolerance);
    }
}

/* With levels so wide that the GPU sweeps them by node. The hub's rows fit no team's room. */
static HostCsr wide_blocks(int32_t size, bool is_symmetric)
{
    return blocks_on(random_graph(60000 / (size * size) + 400, 70, is_symmetric), size);
}

TEST_EACH(ilu_by_blocks_is_the_scalar_one, KERNELS, 16)
{
    const int32_t size = 2 + run / 2;
    const HostCsr csr = wide_blocks(size, run % 2);
    strata_matrix *matrix = matrix_of_blocks(scaled_csr(csr, 3), size);
    strata_precond *precond = precond_from(matrix, "precond=ilu");
    ck_assert(is_by_blocks(precond));
    set_values(matrix, csr);
    OK(strata_precond_update(precond, matrix));
    expect_same(precond, with_size(matrix, "precond=ilu", 1), csr.rows, fixture.tolerance);

    const Value *b = random_vector(csr.rows);
    const Value *first = precond_result(precond, STRATA_PLAIN, b, csr.rows);
    OK(strata_precond_update(precond, matrix));
    ASSERT_CLOSE(precond_result(precond, STRATA_PLAIN, b, csr.rows), first, csr.rows, 0);
}

/* A sweep by node orders up to 64 blocks of a row by their levels, and takes more as they come. */
TEST(a_hub_among_wide_levels_is_swept_by_node, GPU_ONLY | REAL_ONLY)
{
    const HostCsr csr = blocks_on(with_hub(comb_csr((Comb){8000, 400, 1, 1}), 4200, 70), 4);
    const strata_matrix *matrix = matrix_of_blocks(csr, 4);
    expect_same(precond_from(matrix, "precond=ilu"), with_size(matrix, "precond=ilu", 1), csr.rows,
                fixture.tolerance);
}

TEST_EACH(settings_work_as_for_scalars, KERNELS, 18)
{
    static const char *const settings[] = {
        "precond=ic",
        "precond=ic precond.fill=1",
        "precond=ilu precond.fill=2",
        "precond=ilu precond.absolute_shift=0.5 precond.relative_shift=0.25",
        "precond=ilu precond.sweeps=40",
        "precond=ilu precond.store_f32=true"};
    const int32_t sizes[] = {2, 5, 11};
    const int32_t size = sizes[run / 6];
    const char *text = settings[run % 6];
    const HostCsr csr = strstr(text, "fill") != NULL || size > 5
                            ? blocks_on(random_graph(300 / size, 0, false), size)
                            : wide_blocks(size, false);
    const strata_matrix *matrix = make_matrix(csr);
    strata_precond *by_blocks = with_size(matrix, text, size);
    strata_precond *scalar = precond_from(matrix, text);
    expect_same(by_blocks, scalar, csr.rows,
                strstr(text, "f32") != NULL ? 1e-5 : 10 * fixture.tolerance);
    ASSERT_EQUAL(report_of(by_blocks).factor_nnz, report_of(scalar).factor_nnz);
}

/* Along a line of nodes nothing is dropped. */
TEST_EACH(rows_are_exchanged_within_a_block, EVERYWHERE, 10)
{
    const int32_t sizes[] = {2, 3, 8, 33, 128};
    const int32_t size = sizes[run / 2];
    const HostCsr csr = with_rows_rotated(blocks_on(tridiagonal(384 / size, 1, 1, 1), size), size);
    expect_exact(
        precond_from(matrix_of_blocks(csr, size), run % 2 ? "precond=dilu" : "precond=ilu"), csr);
}

static HostCsr only_diagonal_blocks(HostCsr csr, int32_t size)
{
    HostCsr kept = empty_csr(csr.rows, csr.cols, csr.nnz);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            if (csr.columns[e] / size == row / size) {
                append_entry(&kept, csr.columns[e], csr.values[e]);
            }
        }
        end_row(&kept, row);
    }
    return kept;
}

TEST_EACH(jacobi_inverts_the_diagonal_blocks, EVERYWHERE, 4)
{
    const int32_t size = 2 + 3 * run;
    const HostCsr csr = with_rows_rotated(blocks_on(random_graph(200, 0, false), size), size);
    expect_exact(make_precond(matrix_of_blocks(csr, size), STRATA_PRECOND_JACOBI),
                 only_diagonal_blocks(csr, size));
}

/* With every block a multiple of one, DILU is the scalar one of those multiples, times it. */
TEST(dilu_changes_only_the_diagonal_blocks, EVERYWHERE)
{
    const HostCsr graph = blocks_on(random_graph(40, 10, false), 1);
    const Value block[2][2] = {{0, 2}, {1, 0}};
    HostCsr csr = blocks_on(graph, 2);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t k = 0; k < csr.offsets[row + 1] - csr.offsets[row]; k++) {
            csr.values[csr.offsets[row] + k] =
                graph.values[graph.offsets[row / 2] + k / 2] * block[row % 2][k % 2];
        }
    }
    const Value *b = random_vector(graph.rows);
    const Value *x = precond_result(make_precond(make_matrix(graph), STRATA_PRECOND_DILU),
                                    STRATA_PLAIN, b, graph.rows);
    Value *wide_b = filled(0, csr.rows);
    Value *wide_x = filled(0, csr.rows);
    for (int64_t node = 0; node < graph.rows; node++) {
        wide_b[2 * node] = b[node];
        wide_x[2 * node + 1] = x[node] / 2;
    }
    ASSERT_CLOSE(precond_result(make_precond(matrix_of_blocks(csr, 2), STRATA_PRECOND_DILU),
                                STRATA_PLAIN, wide_b, csr.rows),
                 wide_x, csr.rows, fixture.tolerance);
}

TEST_EACH(many_columns_are_solved_in_any_form, KERNELS, 8)
{
    const HostCsr csr = run < 4 ? wide_blocks(3, run % 2) : blocks_on(tridiagonal(50, 1, 1, 1), 3);
    strata_precond *precond =
        precond_from(matrix_of_blocks(csr, 3), run < 6 ? "precond=ilu" : "precond=jacobi");
    Application application = {.name = "blocks",
                               .precond = precond,
                               .op = op_in_turn(run < 4 ? run / 2 : run % 2, run),
                               .rows = csr.rows,
                               .tolerance = fixture.tolerance};
    for (int k = 0; k < SAMPLES; k++) {
        application.b[k] = random_vector(csr.rows);
        application.x[k] = precond_result(precond, application.op, application.b[k], csr.rows);
    }
    check_columns(&application, STRATA_ROW_MAJOR, 3, true, 1);
    check_columns(&application, STRATA_COLUMN_MAJOR, 9, false, 1);
}

TEST(partly_filled_blocks_are_padded_while_that_pays, EVERYWHERE)
{
    const HostCsr full = blocks_on(random_graph(100, 0, false), 3);
    strata_precond *padded =
        precond_from(matrix_of_blocks(with_holes(full, 4, false), 3), "precond=ilu");
    expect_same(padded, precond_from(make_matrix(with_holes(full, 4, true)), "precond=ilu"),
                full.rows, fixture.tolerance);

    const strata_matrix *sparse = matrix_of_blocks(tridiagonal(60, -1, 4, -2), 6);
    ck_assert(!is_by_blocks(precond_from(sparse, "precond=ilu")));
    ASSERT_EQUAL(report_of(with_size(sparse, "precond=ilu", 6)).factor_nnz, 28 * 36);
}

TEST(a_named_kind_takes_only_a_stated_block_size, EVERYWHERE)
{
    const HostCsr csr = physics("euler", 6, 0).csr;
    const strata_matrix *bare = make_matrix(csr);
    int64_t found = 0;
    OK(strata_matrix_get_block_size(bare, &found));
    ASSERT_EQUAL(found, 5);
    for (strata_precond_kind kind = STRATA_PRECOND_JACOBI; kind <= STRATA_PRECOND_DILU; kind++) {
        const strata_matrix *matrix =
            kind == STRATA_PRECOND_IC ? make_matrix(physics("cube", 4, 0).csr) : bare;
        ck_assert(!is_by_blocks(make_precond(matrix, kind)));
    }
    const strata_matrix *stated = matrix_of_blocks(csr, 5);
    ck_assert(is_by_blocks(make_precond(stated, STRATA_PRECOND_DILU)));
    ck_assert(!is_by_blocks(precond_from(stated, "precond=dilu precond.relaxation=0.1")));
    ck_assert(!is_by_blocks(precond_from(stated, "precond=ilu precond.matching=product")));
}

static void set_diagonal_block(HostCsr csr, int32_t node, const Value values[4])
{
    for (int32_t row = 2 * node; row < 2 * node + 2; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            const int32_t column = csr.columns[e];
            csr.values[e] = column / 2 == node ? values[row % 2 * 2 + column % 2] : 0;
        }
    }
}

TEST_EACH(a_bad_block_is_named_by_its_node, EVERYWHERE, 5)
{
    const struct {
        const char *settings;
        Value block[4];
        const char *cause;
    } cases[] = {
        {"precond=ilu", {1, 2, 2, 4}, "singular diagonal block of node 77,"},
        {"precond=jacobi", {0.1, 0.7, 0.3, 2.1}, "singular diagonal block of node 77,"},
        {"precond=dilu", {0, 0, 0, 0}, "singular diagonal block of node 77,"},
        {"precond=ilu", {1, NAN, 0, 1}, "non-finite pivot in the diagonal block of node 77,"},
        {"precond=ic", {1, 2, 2, 1}, "negative pivot in the diagonal block of node 77,"},
    };
    const HostCsr good = wide_blocks(2, true);
    const HostCsr bad = scaled_csr(good, 1);
    set_diagonal_block(bad, 77, cases[run].block);
    strata_matrix *matrix = matrix_of_blocks(good, 2);
    strata_precond *precond = precond_from(matrix, cases[run].settings);
    const Value *b = cosines(good.rows);
    const Value *wanted = precond_result(precond, STRATA_PLAIN, b, good.rows);
    set_values(matrix, bad);
    FAILS(strata_precond_update(precond, matrix), STRATA_ERROR_PIVOT, cases[run].cause);
    ASSERT_EQUAL(strata_error_row(), 154);
    for (strata_op op = STRATA_PLAIN; op <= STRATA_CONJUGATE_TRANSPOSED; op++) {
        ASSERT_CLOSE(precond_result(precond, op, b, good.rows), filled(NAN, good.rows), good.rows,
                     0);
    }
    set_values(matrix, good);
    OK(strata_precond_update(precond, matrix));
    ASSERT_CLOSE(precond_result(precond, STRATA_PLAIN, b, good.rows), wanted, good.rows, 0);
}

/* In the first, rounding fills a zero that makes it singular. In the second, the pivot is tiny but
 * above the threshold. */
TEST_EACH(a_block_that_only_rounding_inverts_is_singular, EVERYWHERE, 2)
{
    const HostCsr csr = run == 0 ? DENSE(3, 3, 4, 0, 0, -3, 0, 0, -5, -4, 6)
                                 : DENSE(3, 3, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9);
    strata_precond *precond = NULL;
    FAILS(strata_precond_create_from_settings(
              matrix_of_blocks(csr, 3),
              run == 0 ? "precond=ilu" : "precond=ilu precond.pivot_threshold=1e-30", &precond),
          STRATA_ERROR_PIVOT, "singular diagonal block of node 0,");
}

TEST(sparse_blocks_are_padded_where_scalars_have_no_pivots, EVERYWHERE)
{
    const HostCsr csr = DENSE(2, 2, 0, 1, 2, 0);
    expect_exact(precond_from(matrix_of_blocks(csr, 2), "precond=ilu"), csr);
}

TEST(a_missing_block_can_be_inserted_and_its_pivots_replaced, EVERYWHERE)
{
    const strata_matrix *matrix =
        matrix_of_blocks(DENSE(4, 4, 1, 1, 0, 0, 1, 2, 0, 0, 3, 3, 0, 0, 3, 3, 0, 0), 2);
    strata_precond *precond = NULL;
    FAILS(strata_precond_create(matrix, STRATA_PRECOND_ILU, NULL, &precond),
          STRATA_ERROR_MISSING_DIAGONAL, "block in node 1,");
    precond = precond_from(matrix,
                           "precond=ilu precond.insert_diagonal=true precond.pivot_threshold=0.5");
    ASSERT_EQUAL(report_of(precond).inserted_diagonals, 1);
    ASSERT_EQUAL(report_of(precond).replaced_pivots, 2);
    ASSERT_VALUES(precond_result(precond, STRATA_PLAIN, VECTOR(2, 3, 7, 8), 4), 1, 1, 2, 4);
}

TEST(factors_past_the_range_of_f32_are_refused, WIDE_ONLY)
{
    const strata_matrix *matrix =
        make_matrix(DENSE(4, 4, 1, 0, 1e50, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1));
    strata_precond *precond = NULL;
    FAILS(strata_precond_create_from_settings(
              matrix, "precond=ilu precond.store_f32=true precond.unknowns_per_node=2", &precond),
          STRATA_ERROR_PIVOT, "range of f32");
}

TEST(what_blocks_cannot_do_is_refused, ONCE)
{
    const strata_matrix *matrix = matrix_of_blocks(blocks_on(random_graph(129, 0, true), 2), 2);
    const struct {
        const char *settings;
        strata_status status;
        const char *cause;
    } cases[] = {
        {"precond=ilu precond.unknowns_per_node=4", STRATA_ERROR_ARGUMENT, "divide the 258 rows"},
        {"precond=jacobi precond.unknowns_per_node=129", STRATA_ERROR_ARGUMENT, "at most 128"},
        {"precond=ilu precond.unknowns_per_node=2 precond.matching=product", STRATA_ERROR_ARGUMENT,
         "single rows"},
        {"precond=ilu precond.fill=3 precond.fill_limit=6000", STRATA_ERROR_OVERFLOW,
         "limit of 6000"},
    };
    for (int k = 0; k < COUNT_OF(cases); k++) {
        strata_precond *precond = NULL;
        FAILS(strata_precond_create_from_settings(matrix, cases[k].settings, &precond),
              cases[k].status, cases[k].cause);
    }
    strata_matrix *factor = NULL;
    REFUSED(strata_precond_extract_factor(make_precond(matrix, STRATA_PRECOND_ILU), STRATA_LOWER,
                                          &factor),
            "set unknowns_per_node to 1");
}
