/* Jacobi sweeps, f32 storage and DILU, alone and combined. */
#include "support/algebra.h"
#include "support/blocks.h"
#include "support/solving.h"
#include "support/structures.h"
#include "support/variants.h"

#include <math.h>
#include <stdio.h>

static void compare_variant(Structure structure, int index, int forms)
{
    const void *mark = defer_mark();
    const HostCsr csr = structure.csr;
    const Variant tested = variant(index);
    char name[96];
    snprintf(name, sizeof name, "variant %d of %s", index, structure.name);
    describe("%s", name);
    Application application = {.name = name,
                               .rows = csr.rows,
                               .tolerance = variant_tolerance(tested),
                               .b = {random_vector(csr.rows), random_vector(csr.rows)}};
    const Value *wanted[SAMPLES][OPS];
    variant_results(tested, csr, application.b, SAMPLES, wanted);

    strata_matrix *matrix = make_matrix(scaled_csr(csr, 3));
    application.precond = make_precond_with(matrix, tested.kind, tested.options);
    set_values(matrix, csr);
    OK(strata_precond_enqueue_update(application.precond, matrix));
    for (strata_op op = STRATA_PLAIN; op <= last_op(); op++) {
        application.op = op;
        application.x[0] = wanted[0][op];
        application.x[1] = wanted[1][op];
        ASSERT_CLOSE(precond_result(application.precond, op, application.b[0], csr.rows),
                     application.x[0], csr.rows, application.tolerance);
        for (int form = 0; form < forms; form++) {
            check_form(&application, forms == FORMS ? form : random_below(FORMS));
        }
    }
    release_since(mark);
}

TEST_EACH(variants_of_small_matrices, EVERYWHERE, VARIANTS)
{
    compare_variant(structure_named("5-point, small"), run, FORMS);
    const char *const names[] = {"no rows",  "one row",   "diagonal",  "band of 32",
                                 "dense 33", "random 32", "random 513"};
    for (int k = 0; k < COUNT_OF(names); k++) {
        compare_variant(structure_named(names[k]), run, 2);
    }
}

/* Fill would make many of these dense. */
TEST_EACH(variants_of_structures, GPU_ONLY | HALVED, structure_count())
{
    for (int index = 0; variant(index).options.fill == 0; index++) {
        compare_variant(structure(run), index, 0);
    }
}

TEST_EACH(every_variant_gives_nan_until_it_recovers, EVERYWHERE, VARIANTS)
{
    Variant tested = variant(run);
    tested.options.insert_diagonal = 1;
    const strata_matrix *matrix = make_matrix(DENSE(3, 3, 0, 1, 0, 1, 4, 1, 0, 1, 4));
    strata_precond *precond = analyze_precond(matrix, tested.kind, tested.options);
    FAILS(strata_precond_update(precond, matrix), STRATA_ERROR_PIVOT, "zero pivot in row 0");
    ASSERT_VALUES(precond_result(precond, STRATA_PLAIN, VECTOR(1, 2, 3), 3), NAN, NAN, NAN);

    OK(strata_precond_set_shift(precond, 2, 0));
    OK(strata_precond_update(precond, matrix));
    const Value *b = VECTOR(1, 2, 3);
    const Value *wanted[1][OPS];
    variant_results(tested, DENSE(3, 3, 2, 1, 0, 1, 6, 1, 0, 1, 6), &b, 1, wanted);
    ASSERT_CLOSE(precond_result(precond, STRATA_PLAIN, b, 3), wanted[0][0], 3,
                 variant_tolerance(tested));
}

TEST_EACH(every_variant_is_hermitian_and_serves_cg, EVERYWHERE, VARIANTS)
{
    /* Relaxation moves row sums to the pivots, which stay real only if those are. */
    const HostCsr csr =
        with_phases(real_gallery_csr("grid3d-27", 6), variant(run).options.relaxation == 0);
    const int32_t n = csr.rows;
    strata_matrix *matrix = make_matrix(csr);
    strata_precond *precond = make_precond_with(matrix, variant(run).kind, variant(run).options);
    const Value *u = filled(1, n);
    const Value *v = host_product(csr, STRATA_PLAIN, cosines(n));
    const Value *of_u = precond_result(precond, STRATA_PLAIN, u, n);
    const Value asymmetry = inner_product(u, precond_result(precond, STRATA_PLAIN, v, n), n) -
                            inner_product(of_u, v, n);
    ck_assert_double_le(cabs(asymmetry), fixture.tolerance * norm2(v, n) * norm2(of_u, n));

    const strata_solver_options cg = {.method = STRATA_METHOD_CG};
    const Solution solution = solve(make_solver(matrix, precond, cg), v, NULL, n);
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    ck_assert_int_lt(solution.report.iterations,
                     solve_with(csr, STRATA_PRECOND_JACOBI, cg, v).report.iterations);
}

TEST(enough_sweeps_are_exact, EVERYWHERE)
{
    const strata_matrix *t = make_matrix(matrix_t());
    strata_precond *one =
        make_precond_with(t, STRATA_PRECOND_IC, (strata_precond_options){.sweeps = 1});
    ASSERT_VALUES(precond_result(one, STRATA_PLAIN, VECTOR(60, 0, 0), 3), 16, 4, 0);
    strata_precond *two =
        make_precond_with(t, STRATA_PRECOND_IC, (strata_precond_options){.sweeps = 2});
    ASSERT_VALUES(precond_result(two, STRATA_PLAIN, VECTOR(2, 4, 10), 3), 1, 2, 3);
}

/* d = 2, then 3 - 1 * 2 / 2, then 6 - 1 * 4 / 2 - 2 * 3 / 2. */
TEST(dilu_changes_only_the_pivots, EVERYWHERE)
{
    strata_precond *dilu =
        make_precond(make_matrix(DENSE(3, 3, 2, 2, 4, 1, 3, 3, 1, 2, 6)), STRATA_PRECOND_DILU);
    ASSERT_MATRIX(make_factor(dilu, STRATA_LOWER), DENSE(3, 3, 0, 0, 0, 0.5, 0, 0, 0.5, 1, 0), 0);
    ASSERT_MATRIX(make_factor(dilu, STRATA_UPPER), DENSE(3, 3, 2, 2, 4, 0, 2, 3, 0, 0, 1), 0);
}

TEST_EACH(full_relaxation_keeps_the_row_sums, EVERYWHERE, SMALL_KINDS)
{
    const HostCsr csr = small_structure(run).csr;
    const Value *ones = filled(1, csr.rows);
    strata_precond *dilu = make_precond_with(make_matrix(csr), STRATA_PRECOND_DILU,
                                             (strata_precond_options){.relaxation = 1});
    ASSERT_CLOSE(
        precond_result(dilu, STRATA_PLAIN, host_product(csr, STRATA_PLAIN, ones), csr.rows), ones,
        csr.rows, 4 * fixture.tolerance);
}

static const strata_precond_options narrow[] = {{.store_f32 = 1}, {.store_f32 = 1, .sweeps = 2}};

TEST_EACH(f32_storage_rounds_entries_at_any_scale, WIDE_ONLY, COUNT_OF(narrow))
{
    const HostCsr csr = tridiagonal(3, -1, 3, -1);
    for (int exponent = -900; exponent <= 900; exponent += 900) {
        const double scale = ldexp(1, exponent);
        strata_precond *precond =
            make_precond_with(make_matrix(scaled_csr(csr, scale)), STRATA_PRECOND_ILU, narrow[run]);
        const Value *x =
            precond_result(precond, STRATA_PLAIN, scaled(VECTOR(1, 2, 7), scale, 3), 3);
        ASSERT_CLOSE(x, VECTOR(1, 2, 3), 3, 1e-7);
        ck_assert_double_gt(cabs(x[0] - 1), 1e-10);
    }
}

TEST_EACH(a_ratio_past_the_range_of_f32_is_an_error, WIDE_ONLY, 2 * COUNT_OF(narrow))
{
    const HostCsr csr = DENSE(3, 3, 4, 1, 0, 1e50, 4e50, 1e50, 0, 1, 4);
    const strata_matrix *matrix = make_matrix(host_op(run % 2, csr));
    strata_precond *precond = analyze_precond(matrix, STRATA_PRECOND_ILU, narrow[run / 2]);
    FAILS(strata_precond_update(precond, matrix), STRATA_ERROR_PIVOT, "leave out store_f32");
    ASSERT_EQUAL(strata_error_row(), 1);
    ASSERT_VALUES(precond_result(precond, STRATA_PLAIN, VECTOR(1, 2, 3), 3), NAN, NAN, NAN);
}

TEST_EACH(declared_variants_allocate_nothing, EVERYWHERE, VARIANTS)
{
    const HostCsr csr = structure_named("5-point, small").csr;
    const strata_matrix *matrix = make_matrix(csr);
    Variant tested = variant(run);
    tested.options.transposed_use = 1;
    tested.options.block_width = 2;
    strata_precond *precond = analyze_precond(matrix, tested.kind, tested.options);
    void *x = device_nans(3 * (int64_t)csr.rows);
    const int64_t before = allocations();
    OK(strata_precond_update(precond, matrix));
    for (strata_op op = STRATA_PLAIN; op <= last_op(); op++) {
        OK(strata_precond_apply_block(precond, op, STRATA_ROW_MAJOR, 3, x, 3, x, 3));
    }
    ASSERT_EQUAL(allocations(), before);
}

/* ILU(0) and DILU both keep A's own pattern. */
TEST_EACH(a_factor_is_refreshed_only_by_its_own_kind, EVERYWHERE, 2)
{
    const strata_precond_kind kinds[] = {STRATA_PRECOND_ILU, STRATA_PRECOND_DILU};
    const strata_matrix *matrix = make_matrix(DENSE(3, 3, 4, 1, 1, 1, 4, 1, 1, 1, 4));
    strata_matrix *factor = make_factor(make_precond(matrix, kinds[run]), STRATA_UPPER);
    const HostCsr before = read_back(factor);
    REFUSED(strata_matrix_refresh_factor(factor, make_precond(matrix, kinds[1 - run])),
            "did not come from");
    OK(strata_matrix_refresh_factor(factor, make_precond(matrix, kinds[run])));
    ASSERT_MATRIX(factor, before, 0);
}
