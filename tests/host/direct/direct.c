/* The complete factorizations, on matrices that they suit. */
#include "support/direct.h"

#include "support/blocks.h"
#include "support/orders.h"

#include <math.h>

static HostCsr dense_definite(int32_t n)
{
    return arrow(n, n);
}

/* Between them: one pivot, a forest, a chain, fronts of several tiles that postpone their
 * updates, and fronts that sum. */
enum { DEFINITE = 8 };

static HostCsr definite(int index)
{
    const char *const names[] = {"grid2d", "grid3d-7", "powerlaw"};
    const int64_t sizes[] = {40, 14, 1500};
    switch (index) {
    case 0:
        return DENSE(1, 1, 3);
    case 1:
        return side_by_side(tridiagonal(70, 0, 2, 0), matrix_t());
    case 2:
        return with_phases(tridiagonal(300, -1, 3, -1), 1);
    case 3:
        return dense_definite(710);
    case 4:
        return arrow(3000, 3);
    default:
        return with_phases(real_gallery_csr(names[index - 5], sizes[index - 5]), 1);
    }
}

static const char *const forms[] = {"precond=cholesky", "precond=ldl", "precond=lu",
                                    "precond=direct precond.ordering=dissection",
                                    "precond=lu precond.ordering=dissection precond.matching=none"};

TEST_EACH(every_form_inverts_a_definite_matrix_and_repeats_to_the_bit, HALVED,
          DEFINITE *COUNT_OF(forms))
{
    const HostCsr csr = definite(run % DEFINITE);
    describe("matrix %d, %s", run % DEFINITE, forms[run / DEFINITE]);
    const strata_matrix *matrix = make_matrix(csr);
    strata_precond *precond = precond_from(matrix, forms[run / DEFINITE]);
    for (strata_op op = STRATA_PLAIN; op <= last_op(); op++) {
        check_exact(precond, op, csr, 1);
    }
    const Value *b = random_vector(csr.rows);
    ASSERT_CLOSE(
        precond_result(precond_from(matrix, forms[run / DEFINITE]), STRATA_PLAIN, b, csr.rows),
        precond_result(precond, STRATA_PLAIN, b, csr.rows), csr.rows, 0);
    const strata_direct_info info = factor_info(precond);
    const bool is_lu = info.kind == STRATA_PRECOND_LU;
    ASSERT_EQUAL(is_lu, strstr(forms[run / DEFINITE], "=lu") != NULL);
    ASSERT_EQUAL(info.positive_eigenvalues, is_lu ? -1 : csr.rows);
    ASSERT_EQUAL(info.inertia_is_sure, !is_lu);
}

static HostCsr with_random_values(HostCsr csr, double spread)
{
    const HostCsr result = scaled_csr(csr, 1);
    for (int32_t e = 0; e < csr.nnz; e++) {
        result.values[e] *= 1 + spread * random_unit();
    }
    return result;
}

TEST_EACH(lu_exchanges_rows_and_follows_new_values, HALVED, DEFINITE)
{
    const HostCsr csr = with_random_values(with_rows_shuffled(definite(run)), 0.01);
    strata_matrix *matrix = make_matrix(csr);
    strata_precond *precond = make_precond(matrix, STRATA_PRECOND_LU);
    check_exact(precond, STRATA_PLAIN, csr, 100);

    const HostCsr later = scaled_csr(with_random_values(csr, 0.001), 0x1p-40);
    set_values(matrix, later);
    void *x = device_nans(csr.rows);
    const int64_t requests = allocations();
    OK(strata_precond_update(precond, matrix));
    OK(strata_precond_apply(precond, STRATA_TRANSPOSED, x, x));
    ASSERT_EQUAL(allocations(), requests);
    for (strata_op op = STRATA_PLAIN; op <= last_op(); op++) {
        check_exact(precond, op, later, 100);
    }
}

/* With no diagonal and no matching, only the pivoting within a front can find pivots. */
TEST_EACH(a_front_finds_its_own_pivots, EVERYWHERE, 8)
{
    const int32_t n = 2 + 10 * (run / 2);
    Value *dense = filled(0, (int64_t)n * n);
    for (int32_t k = 0; k < n * n; k++) {
        const int32_t i = k / n;
        const int32_t j = k % n;
        dense[k] = i > j && run % 2 == 1 ? conj(dense[j * n + i])
                                         : value_of((i != j) * random_unit(), (i - j) % 3 / 4.0);
    }
    const HostCsr csr = csr_from_dense(n, n, dense);
    strata_precond *precond = factor_unmatched(csr);
    ASSERT_EQUAL(factor_info(precond).kind, run % 2 == 1 ? STRATA_PRECOND_LDL : STRATA_PRECOND_LU);
    for (strata_op op = STRATA_PLAIN; op <= STRATA_CONJUGATE_TRANSPOSED; op++) {
        check_exact(precond, op, csr, 100);
    }
}

TEST_EACH(ldl_is_sure_of_a_saddle_points_inertia, EVERYWHERE, 3)
{
    const char *const settings[] = {"precond=ldl", "precond=ldl precond.ordering=dissection",
                                    "precond=ldl precond.ordering=natural"};
    const HostCsr csr = saddle_point(30, 250);
    strata_precond *precond = precond_from(make_matrix(csr), settings[run]);
    const strata_direct_info info = factor_info(precond);
    ck_assert(info.negative_eigenvalues == 250 && info.positive_eigenvalues == 900 &&
              info.inertia_is_sure);
    check_exact(precond, STRATA_PLAIN, csr, 10);
}

/* The eigenvalues of (-1, 2 - shift, -1) are 2 - shift - 2 cos(k pi / (n + 1)). */
TEST(the_inertia_counts_the_eigenvalues_below_a_shift, F64_ONLY)
{
    enum { ROWS = 201 };
    strata_matrix *matrix = make_matrix(tridiagonal(ROWS, -1, 2, -1));
    strata_precond *precond = make_precond(matrix, STRATA_PRECOND_LDL);
    for (int below = 0; below <= ROWS; below += 13) {
        set_values(matrix, tridiagonal(ROWS, -1, 2 * cos((below + 0.437) * M_PI / (ROWS + 1)), -1));
        OK(strata_precond_update(precond, matrix));
        ASSERT_EQUAL(factor_info(precond).negative_eigenvalues, below);
    }
}

/* The grid's eigenvalues are in pairs of opposite signs, and none is as small as the shift. */
TEST_EACH(an_inertia_that_is_sure_is_right, WIDE_ONLY, 4)
{
    const HostCsr csr = with_phases(hollow_grid(40, 1e-6, 1), 1);
    const strata_direct_info info = factor_info(precond_from(
        make_matrix(csr), (const char *[]){"precond=ldl", "precond=ldl precond.store_f32=true",
                                           "precond=ldl precond.matching=none",
                                           "precond=ldl precond.ordering=natural"}[run]));
    ck_assert(!info.inertia_is_sure || info.negative_eigenvalues == csr.rows / 2);
    ck_assert(info.inertia_is_sure || run < 3);
}

/* In f32 the last pivot of this singular matrix is rounding error, and too large to be replaced. */
TEST(an_inertia_that_rests_on_rounding_is_not_sure, F64_ONLY)
{
    HostCsr csr = diffusion(60, 1, 1);
    for (int32_t row = 0; row < csr.rows; row++) {
        Value sum = 0;
        int32_t diagonal = 0;
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            sum += csr.values[e];
            diagonal = csr.columns[e] == row ? e : diagonal;
        }
        csr.values[diagonal] -= sum;
    }
    strata_precond *precond = precond_from(make_matrix(csr), "precond=ldl precond.store_f32=true");
    const strata_pivot_report pivots = report_of(precond);
    ASSERT_EQUAL(pivots.replaced_pivots, 0);
    ASSERT_EQUAL(factor_info(precond).inertia_is_sure, 0);
}

TEST_EACH(the_augmented_system_solves_both_ways_and_takes_new_values, EVERYWHERE, 3)
{
    const char *const orderings[] = {
        "precond=direct precond.augmented=true precond.ordering=amd",
        "precond=direct precond.augmented=true precond.ordering=dissection",
        "precond=direct precond.augmented=true"};
    const HostCsr csr = with_phases(hollow_grid(12, 0.5, -1), 1);
    strata_matrix *matrix = make_matrix(hollow_grid(12, 3, -0.5));
    if (run == 2) {
        OK(strata_matrix_set_order(matrix, STRATA_I32, 0, STRATA_HOST, random_order(csr.rows)));
    }
    strata_precond *precond = precond_from(matrix, orderings[run]);
    set_values(matrix, csr);
    OK(strata_precond_update(precond, matrix));
    const double slack = fmax(1e-3 / fixture.tolerance, 1);
    for (strata_op op = STRATA_PLAIN; op <= last_op(); op++) {
        check_exact(precond, op, csr, slack);
    }
    ASSERT_EQUAL(factor_info(precond).negative_eigenvalues, -1);
}

TEST_EACH(the_symmetric_forms_read_only_the_lower_triangle, EVERYWHERE, 2)
{
    const HostCsr csr = gallery_csr("grid2d", 12);
    const HostCsr junk = scaled_csr(csr, 1);
    for (int32_t row = 0; row < csr.rows; row++) {
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            junk.values[e] = csr.columns[e] > row ? NAN : csr.values[e];
        }
    }
    check_exact(precond_from(make_matrix(junk), forms[run]), STRATA_PLAIN, csr, 1);
}

TEST_EACH(blocks_and_places_give_the_same, EVERYWHERE, 2)
{
    const HostCsr csr = with_rows_shuffled(gallery_csr("grid2d", 20));
    Application application = {.name = "LU",
                               .precond = make_precond(make_matrix(csr), STRATA_PRECOND_LU),
                               .op = op_in_turn(run, 1),
                               .rows = csr.rows,
                               .tolerance = 10 * fixture.tolerance};
    for (int k = 0; k < SAMPLES; k++) {
        application.b[k] = random_vector(csr.rows);
        application.x[k] =
            precond_result(application.precond, application.op, application.b[k], csr.rows);
    }
    for (int form = 0; form < 4; form++) {
        check_columns(&application, form % 2 ? STRATA_ROW_MAJOR : STRATA_COLUMN_MAJOR, 3, form >= 2,
                      1);
    }
}

TEST_EACH(f32_factors_are_refined_to_f64, WIDE_ONLY, 2)
{
    const HostCsr csr =
        scaled_csr(run == 0 ? saddle_point(30, 250) : physics("recirculating", 40, 0).csr, 1e100);
    strata_matrix *matrix = make_matrix(csr);
    const Solution solution = solve_well(matrix, "precond=direct precond.store_f32=true rtol=1e-13",
                                         csr, host_product(csr, STRATA_PLAIN, cosines(csr.rows)));
    ck_assert(solution.report.iterations > 1 && solution.report.iterations < 6);
    ASSERT_EQUAL(2 * factor_info(solution.report.precond).factor_bytes,
                 factor_info(make_precond(matrix, STRATA_PRECOND_DIRECT)).factor_bytes);
}

TEST_EACH(the_prediction_is_what_is_then_held, EVERYWHERE, COUNT_OF(forms))
{
    const strata_matrix *matrix = make_matrix(gallery_csr("grid3d-7", 12));
    strata_direct_info predicted = {.size = sizeof predicted};
    const int64_t held = bytes_held();
    OK(strata_context_reset_peak(fixture.context));
    OK(strata_direct_predict(matrix, forms[run], &predicted));
    ASSERT_EQUAL(peak_bytes(), held);

    const strata_direct_info made = factor_info(precond_from(matrix, forms[run]));
    ASSERT_EQUAL(bytes_held() - held, predicted.bytes);
    ck_assert(made.entries == predicted.entries && made.flops == predicted.flops &&
              made.levels == predicted.levels);
}

TEST(the_figures_of_a_dense_matrix_are_the_textbooks, F64_ONLY)
{
    const strata_matrix *matrix = make_matrix(dense_definite(90));
    const strata_direct_info cholesky = factor_info(make_precond(matrix, STRATA_PRECOND_CHOLESKY));
    const strata_direct_info lu = factor_info(make_precond(matrix, STRATA_PRECOND_LU));
    ck_assert(cholesky.entries == 90 * 91 / 2 && lu.entries == (int64_t)90 * 90 && lu.levels == 3);
    ck_assert_double_eq_tol(cholesky.flops, 90.0 * 90 * 90 / 3, 1e-3);
    ck_assert_double_eq_tol(lu.flops, 2 * cholesky.flops, 1e-3);
}

static strata_direct_info predict(HostCsr csr, const char *settings)
{
    strata_direct_info info = {.size = sizeof info};
    OK(strata_direct_predict(make_matrix(csr), settings, &info));
    return info;
}

TEST(many_refactorizations_make_dissection_worth_its_time, ONCE)
{
    const HostCsr csr = gallery_csr("grid2d", 100);
    const strata_direct_info once = predict(csr, "precond=lu");
    const strata_direct_info often = predict(csr, "precond=lu precond.refactorizations=1000");
    ASSERT_EQUAL(once.entries, predict(csr, "precond=lu precond.ordering=amd").entries);
    ASSERT_EQUAL(often.entries, predict(csr, "precond=lu precond.ordering=dissection").entries);
    ck_assert_int_lt(often.levels, once.levels);
    ck_assert_int_lt(2 * once.entries, predict(csr, "precond=lu precond.ordering=natural").entries);
}

TEST_EACH(dense_rows_leave_a_small_factor_and_a_shallow_tree, ONCE, 2)
{
    const strata_direct_info info = predict(
        arrow(200000, 3), run == 0 ? "precond=lu" : "precond=lu precond.ordering=dissection");
    ck_assert_int_lt(info.entries, 5000000);
    ck_assert_int_lt(info.levels, 10);
}

/* Each of the 20,000 rows has an update of 400 x 400. */
TEST(many_dense_rows_take_little_room_beyond_the_factors, ONCE)
{
    const strata_direct_info info = predict(arrow(20000, 400), "precond=ldl precond.matching=none");
    ck_assert_int_lt(info.bytes, 8 * info.factor_bytes);
}

TEST(an_empty_matrix_has_empty_factors, EVERYWHERE)
{
    for (int k = 0; k < COUNT_OF(forms); k++) {
        strata_precond *precond = precond_from(make_matrix(empty_csr(0, 0, 0)), forms[k]);
        OK(strata_precond_apply(precond, STRATA_PLAIN, NULL, NULL));
        ASSERT_EQUAL(factor_info(precond).entries, 0);
    }
}
