/* ILU and IC with an ordering or a matching. */
#include "support/blocks.h"
#include "support/orders.h"
#include "support/solving.h"

#include <math.h>
#include <stdio.h>

enum { EDGE = 9, ROWS = EDGE * EDGE, TEXT_BYTES = 256 };

/* Positive definite if `symmetric`, and otherwise dominant. Its rows differ in scale. */
static HostCsr uneven_grid(bool symmetric)
{
    const HostCsr csr = with_phases(scaled_csr(diffusion(EDGE, 1, 2), 1), 1);
    for (int32_t row = 0; row < ROWS; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            const int32_t column = csr.columns[e];
            csr.values[e] *= (1 + row % 3) * (column == row ? 2 : 1) *
                             (symmetric ? 1 + column % 3 : 1 + (column > row) / 2.0);
        }
    }
    return csr;
}

/* B(i, j) = row_scales[rows[i]] A(rows[i], columns[j]) column_scales[columns[j]] */
typedef struct {
    const int32_t *orders[2];
    const Value *scales[2];
    strata_precond *precond; /* Of B, as it is. */
} ByHand;

static ByHand reorder_by_hand(HostCsr csr, bool matches, const char *method, const int32_t *given,
                              const char *settings)
{
    const strata_matrix *a = make_matrix(csr);
    const HostMatching matching =
        matches ? found_matching(a)
                : (HostMatching){identity_order(ROWS), filled(1, ROWS), filled(1, ROWS)};
    a = MADE(strata_matrix_scale, a, to_device(matching.row_scales, ROWS),
             to_device(matching.column_scales, ROWS));
    a = MADE(strata_matrix_permute_rows, a, STRATA_I32, 0, STRATA_HOST, matching.order);
    const int32_t *columns = given != NULL ? given : found_order(a, method);
    a = MADE(strata_matrix_permute, a, STRATA_I32, 0, STRATA_HOST, columns);
    int32_t *rows = HOST_ARRAY(int32_t, ROWS);
    for (int32_t k = 0; k < ROWS; k++) {
        rows[k] = matching.order[columns[k]];
    }
    return (ByHand){
        {rows, columns}, {matching.row_scales, matching.column_scales}, precond_from(a, settings)};
}

static Value *result_by_hand(ByHand hand, strata_op op, const Value *b)
{
    const int first = op != STRATA_PLAIN;
    const int last = 1 - first;
    Value *x = HOST_ARRAY(Value, ROWS);
    for (int32_t k = 0; k < ROWS; k++) {
        x[k] = hand.scales[first][hand.orders[first][k]] * b[hand.orders[first][k]];
    }
    const Value *y = precond_result(hand.precond, op, x, ROWS);
    for (int32_t k = 0; k < ROWS; k++) {
        x[hand.orders[last][k]] = hand.scales[last][hand.orders[last][k]] * y[k];
    }
    return x;
}

static void check_applies(strata_precond *precond, ByHand hand, const char *name)
{
    for (strata_op op = STRATA_PLAIN; op <= last_op(); op++) {
        Application application = {.name = name,
                                   .precond = precond,
                                   .op = op,
                                   .rows = ROWS,
                                   .tolerance = 10 * fixture.tolerance};
        for (int k = 0; k < SAMPLES; k++) {
            application.b[k] = random_vector(ROWS);
            application.x[k] = result_by_hand(hand, op, application.b[k]);
        }
        for (int form = 0; form < 4 * WIDTHS; form++) {
            check_form(&application, form);
        }
    }
}

/* The absolute shift shows the scales, which the factorization would otherwise not feel. */
TEST_EACH(applies_equal_those_of_a_matrix_reordered_by_hand, EVERYWHERE, 16)
{
    static const char *const orderings[] = {"amd", "dissection", "given", "natural"};
    static const char *const options[] = {"precond.fill=1 precond.block_width=3", "",
                                          "precond.sweeps=2 precond.block_width=100"};
    const int ordering = run % 4;
    const bool matches = run / 4 % 2;
    const bool is_ic = run / 8;
    char plain[TEXT_BYTES];
    char settings[2 * TEXT_BYTES];
    snprintf(plain, sizeof plain, "precond=%s precond.absolute_shift=0.25 %s", is_ic ? "ic" : "ilu",
             options[run % 3]);
    snprintf(settings, sizeof settings, "%s precond.ordering=%s precond.matching=%s", plain,
             orderings[ordering], matches ? "product" : "none");
    const HostCsr csr =
        host_permute(uneven_grid(is_ic), matches && !is_ic ? random_order(ROWS) : NULL, NULL);
    strata_matrix *a = make_matrix(csr);
    if (ordering < ORDER_METHODS && !order_method(ordering).is_built) {
        strata_precond *precond = NULL;
        FAILS(strata_precond_create_from_settings(a, settings, &precond), STRATA_ERROR_UNSUPPORTED,
              order_method(ordering).package);
        return;
    }
    const int32_t *own[] = {NULL, NULL, random_order(ROWS), identity_order(ROWS)};
    OK(strata_matrix_set_order(a, STRATA_I32, 0, STRATA_HOST, own[2]));
    check_applies(precond_from(a, settings),
                  reorder_by_hand(csr, matches, orderings[ordering], own[ordering], plain),
                  settings);
}

static strata_matrix *with_random_order(HostCsr csr)
{
    strata_matrix *a = make_matrix(csr);
    random_seed(1);
    OK(strata_matrix_set_order(a, STRATA_I32, 0, STRATA_HOST, random_order(csr.rows)));
    return a;
}

#define BOTH " precond.ordering=given precond.matching=product"

TEST(a_stated_order_alone_changes_no_bit, EVERYWHERE)
{
    const HostCsr csr = uneven_grid(false);
    const Value *b = cosines(ROWS);
    strata_precond *precond = precond_from(with_random_order(csr), "precond=ilu");
    ASSERT_CLOSE(
        precond_result(precond, STRATA_PLAIN, b, ROWS),
        precond_result(precond_from(make_matrix(csr), "precond=ilu"), STRATA_PLAIN, b, ROWS), ROWS,
        0);
    make_factor(precond, STRATA_LOWER);
}

TEST(reordered_ic_reads_only_the_lower_triangle, EVERYWHERE)
{
    static const char settings[] = "precond=ic precond.relative_threshold=0.01" BOTH;
    const HostCsr csr = uneven_grid(true);
    const HostCsr spoiled = scaled_csr(csr, 1);
    for (int32_t row = 0; row < ROWS; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            spoiled.values[e] = csr.columns[e] > row ? 1e9 : csr.values[e];
        }
    }
    const HostCsr lower =
        read_back(MADE(strata_matrix_triangle, make_matrix(csr), STRATA_LOWER, 1));
    const HostCsr forms[] = {csr, spoiled, lower};
    const Value *x[COUNT_OF(forms)];
    for (int k = 0; k < COUNT_OF(forms); k++) {
        x[k] = precond_result(precond_from(with_random_order(forms[k]), settings), STRATA_PLAIN,
                              cosines(ROWS), ROWS);
        ASSERT_CLOSE(x[k], x[0], ROWS, 0);
    }
}

/* The matching is off the diagonal here, and the shift lets IC through. */
TEST(ic_stays_symmetric_whatever_the_matching, EVERYWHERE)
{
    strata_precond *precond =
        precond_from(with_random_order(DENSE(3, 3, 1, 8, 0, 8, 2, 3, 0, 3, 40)),
                     "precond=ic precond.absolute_shift=2" BOTH);
    const Value *first = precond_result(precond, STRATA_PLAIN, VECTOR(1, 0, 0), 3);
    const Value *second = precond_result(precond, STRATA_PLAIN, VECTOR(0, 1, 0), 3);
    ck_assert(creal(first[0]) > 0 && first[1] != 0);
    ASSERT_CLOSE(first + 1, second, 1, fixture.tolerance);
}

TEST(updates_and_declared_applies_allocate_nothing, EVERYWHERE)
{
    const HostCsr csr = host_permute(uneven_grid(false), random_order(ROWS), NULL);
    strata_matrix *a = with_random_order(csr);
    strata_precond *precond =
        precond_from(a, "precond=ilu precond.transposed_use=true precond.block_width=2" BOTH);
    const Value *before = precond_result(precond, STRATA_PLAIN, cosines(ROWS), ROWS);
    set_values(a, scaled_csr(csr, 4));
    void *x = to_device(cosines(INT64_C(5) * ROWS), INT64_C(5) * ROWS);
    const int64_t made = allocations();
    OK(strata_precond_enqueue_update(precond, a));
    OK(strata_precond_apply_block(precond, STRATA_TRANSPOSED, STRATA_ROW_MAJOR, 5, x, 5, x, 5));
    ASSERT_EQUAL(allocations(), made);
    ASSERT_CLOSE(precond_result(precond, STRATA_PLAIN, cosines(ROWS), ROWS),
                 scaled(before, 0.25, ROWS), ROWS, fixture.tolerance);
}

TEST(a_matching_lets_ilu_solve_shuffled_rows, EVERYWHERE)
{
    const HostCsr csr = host_permute(uneven_grid(false), random_order(ROWS), NULL);
    strata_matrix *a = make_matrix(csr);
    strata_precond *precond = NULL;
    FAILS(strata_precond_create_from_settings(a, "precond=ilu", &precond),
          STRATA_ERROR_MISSING_DIAGONAL, "diagonal");
    const Value *b = cosines(ROWS);
    const Solution solution =
        solve(solver_from(a, "precond=ilu precond.matching=product"), b, NULL, ROWS);
    ck_assert_double_le(true_residual(csr, b, solution.x), 2 * default_rtol());
    ck_assert_int_le(solution.report.iterations, 10);
}

TEST(faults_name_the_callers_row, EVERYWHERE)
{
    HostCsr csr = DENSE(3, 3, 0, 2, 0, 0, 0, 3, 4, 0, 0);
    strata_matrix *a = make_matrix(csr);
    OK(strata_matrix_set_order(a, STRATA_I32, 0, STRATA_HOST, (const int32_t[]){1, 0, 2}));
    strata_precond *precond = precond_from(a, "precond=ilu" BOTH);
    csr.values[2] = 0; /* Row 2 is matched to unknown 0, and is B's row 1. */
    set_values(a, csr);
    FAILS(strata_precond_update(precond, a), STRATA_ERROR_PIVOT, "zero pivot in row 2 ");
    strata_pivot_report report = {.size = sizeof report};
    FAILS(strata_precond_check(precond, &report), STRATA_ERROR_PIVOT, "row 2 ");
    ASSERT_EQUAL(report.failed_row, 2);
    ASSERT_EQUAL(report.inserted_diagonals, 0);
    ck_assert(is_nan(precond_result(precond, STRATA_PLAIN, VECTOR(1, 1, 1), 3)[0]));
    FAILS(strata_precond_create_from_settings(a, "precond=ilu" BOTH, &precond), STRATA_ERROR_PIVOT,
          "structurally singular");

    a = make_matrix(DENSE(3, 3, 1, 0, 0, 0, 1, 1, 0, 1, 0));
    OK(strata_matrix_set_order(a, STRATA_I32, 0, STRATA_HOST, (const int32_t[]){2, 0, 1}));
    FAILS(strata_precond_create_from_settings(a, "precond=ilu precond.ordering=given", &precond),
          STRATA_ERROR_MISSING_DIAGONAL, "row 2 ");
    FAILS(strata_precond_create_from_settings(a, "precond=ic precond.insert_diagonal=true" BOTH,
                                              &precond),
          STRATA_ERROR_PIVOT, "row 2 ");
}

TEST(reordered_factors_are_not_given_out, EVERYWHERE)
{
    strata_precond *precond = precond_from(with_random_order(matrix_t()), "precond=ilu" BOTH);
    strata_matrix *factor = NULL;
    REFUSED(strata_precond_extract_factor(precond, STRATA_LOWER, &factor), "strata_matrix_permute");
}

TEST(an_empty_matrix_is_reordered, EVERYWHERE)
{
    strata_precond *precond = precond_from(make_matrix(empty_csr(0, 0, 0)), "precond=ilu" BOTH);
    OK(strata_precond_apply(precond, STRATA_PLAIN, NULL, NULL));
}
