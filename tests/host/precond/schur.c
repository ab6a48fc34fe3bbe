/* The Schur preconditioner, on matrices for which its parts can be exact. */
#include "support/orders.h"
#include "support/physics.h"

static strata_matrix *with_fields(HostCsr csr, const int32_t *fields)
{
    return matrix_with_facts((Physics){.csr = csr, .fields = (int32_t *)fields});
}

/* F = 2 and S = 1/2. */
TEST(each_form_by_hand, EVERYWHERE)
{
    const strata_matrix *matrix = make_matrix(DENSE(2, 2, 2, 1, 1, 0));
    strata_precond *triangular = precond_from(matrix, "precond=schur precond.first=jacobi");
    ASSERT_VALUES(precond_result(triangular, STRATA_PLAIN, VECTOR(3, 1), 2), 2.5, -2);
    ASSERT_VALUES(precond_result(triangular, STRATA_TRANSPOSED, VECTOR(3, 1), 2), 1.5, 1);
    strata_precond *diagonal =
        precond_from(matrix, "precond=schur precond.first=jacobi precond.form=diagonal");
    ASSERT_VALUES(precond_result(diagonal, STRATA_PLAIN, VECTOR(3, 1), 2), 1.5, 2);
}

TEST(a_schur_matrix_is_kept_and_its_new_values_are_taken, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(DENSE(2, 2, 0, 1, 1, 2));
    strata_matrix *schur = NULL;
    const strata_csr arrays = host_arrays(DENSE(1, 1, 4));
    OK(strata_matrix_create(fixture.context, &arrays, &schur));
    OK(strata_matrix_set_schur_matrix(matrix, schur));
    strata_precond *precond = precond_from(matrix, "precond=schur precond.first=jacobi");
    ASSERT_VALUES(precond_result(precond, STRATA_PLAIN, VECTOR(8, 4), 2), -2, 3);

    set_values(schur, DENSE(1, 1, 2));
    strata_matrix_destroy(schur);
    OK(strata_matrix_set_schur_matrix(matrix, NULL));
    OK(strata_precond_update(precond, matrix));
    ASSERT_VALUES(precond_result(precond, STRATA_PLAIN, VECTOR(8, 4), 2), -4, 4);
}

enum { LINKS = 40 };

/* Mixed diffusion along a line, with fluxes and pressures in turn. F is diagonal, so B W G - C is S
 * itself. That is tridiagonal, so its ILU is exact. */
static Physics pipe_flow(double skew, double stabilization)
{
    const int32_t n = 2 * LINKS + 1;
    Physics system = {
        .csr = tridiagonal(n, 1, 1, 1), .b = cosines(n), .fields = HOST_ARRAY(int32_t, n)};
    const HostCsr csr = system.csr;
    for (int32_t row = 0; row < n; row++) {
        system.fields[row] = row % 2;
        for (int32_t e = csr.offsets[row]; e < csr.offsets[row + 1]; e++) {
            const int32_t step = csr.columns[e] - row;
            const double own = row % 2 == 0 ? 1 + row % 3 : -stabilization;
            csr.values[e] = step == 0 ? own : step * (row % 2 == 0 ? skew : -1);
        }
    }
    system.csr = with_phases(csr, 1);
    return system;
}

#define EXACT_PARTS "rtol=1e-4 precond=schur precond.first=jacobi precond.second=ilu0 "

static int64_t count_of(Physics system, const char *settings)
{
    const Solution solution =
        solve(solver_from(matrix_with_facts(system), settings), system.b, NULL, system.csr.rows);
    ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
    ck_assert_double_le(true_residual(system.csr, system.b, solution.x), 2e-4);
    return solution.report.iterations;
}

TEST_EACH(with_exact_parts_gmres_ends_in_two_iterations, WIDE_ONLY, 4)
{
    const Physics system = pipe_flow(run % 2 == 0 ? 1 : 3, run < 2 ? 0 : 0.25);
    ASSERT_EQUAL(count_of(system, EXACT_PARTS "precond.complement=product"), 2);
    ASSERT_EQUAL(count_of(system, EXACT_PARTS "precond.complement=commutator"), 2);
    ck_assert_int_gt(count_of(system, "precond=schur precond.complement=diagonal"), 2);
}

TEST(with_exact_parts_minres_ends_in_three_for_either_sign, WIDE_ONLY)
{
    Physics system = pipe_flow(1, 0);
    ASSERT_EQUAL(count_of(system, "method=minres " EXACT_PARTS), 3);
    system.csr = scaled_csr(system.csr, -1);
    ASSERT_EQUAL(count_of(system, "method=minres " EXACT_PARTS), 3);
}

TEST(found_fields_are_the_stated_ones, EVERYWHERE)
{
    const Physics system = physics("darcy", 5, 0);
    const int32_t n = system.csr.rows;
    const Value *b = random_vector(n);
    ASSERT_CLOSE(precond_result(make_precond(make_matrix(system.csr), STRATA_PRECOND_SCHUR),
                                STRATA_PLAIN, b, n),
                 precond_result(make_precond(matrix_with_facts(system), STRATA_PRECOND_SCHUR),
                                STRATA_PLAIN, b, n),
                 n, 0);
}

TEST(an_imaginary_diagonal_is_not_taken_for_zero, COMPLEX_ONLY)
{
    const strata_matrix *matrix = make_matrix(DENSE(2, 2, value_of(0, 2), 1, 1, 0));
    strata_precond *precond = precond_from(matrix, "precond=schur precond.first=jacobi");
    ASSERT_VALUES(precond_result(precond, STRATA_PLAIN, VECTOR(3, 1), 2), value_of(1, -1.5),
                  value_of(0, -2));
}

TEST(field_0_inherits_the_near_null_vectors_that_do_not_vanish_there, F64_ONLY)
{
    const Physics body = truss(24, true);
    const int32_t rows = body.csr.rows;
    const Physics system = {.csr = side_by_side(body.csr, DENSE(1, 1, -1)),
                            .fields = HOST_ARRAY(int32_t, rows + 1)};
    system.fields[rows] = 1;
    Value *vectors = filled(0, 4 * ((int64_t)rows + 1));
    for (int64_t row = 0; row < rows; row++) {
        vectors[4 * row + 1 + row % 2] = 1;
        vectors[4 * row + 3] = body.coordinates[row ^ 1] * (row % 2 == 0 ? -1 : 1);
    }
    vectors[4 * (int64_t)rows] = 1;
    strata_matrix *whole = matrix_with_facts(system);
    OK(strata_matrix_set_near_null(whole, STRATA_HOST, STRATA_ROW_MAJOR, rows + 1, 4,
                                   to_typed(vectors, 4 * ((int64_t)rows + 1))));
    strata_matrix *alone = make_matrix(body.csr);
    OK(strata_matrix_set_near_null(alone, STRATA_HOST, STRATA_ROW_MAJOR, rows, 4,
                                   to_typed(vectors, 4 * (int64_t)rows)));
    const Value *b = random_vector(rows + 1);
    ASSERT_CLOSE(
        precond_result(make_precond(whole, STRATA_PRECOND_SCHUR), STRATA_PLAIN, b, rows + 1),
        precond_result(make_precond(alone, STRATA_PRECOND_AMG), STRATA_PLAIN, b, rows), rows,
        fixture.tolerance);
}

TEST(a_solver_follows_the_values_of_the_schur_matrix, F64_ONLY)
{
    const Physics system = physics("stokes", 16, 0);
    const int32_t n = system.csr.rows;
    strata_matrix *matrix = make_matrix(system.csr);
    strata_matrix *schur = make_matrix(scaled_csr(system.schur, 2));
    OK(strata_matrix_set_schur_matrix(matrix, schur));
    strata_solver *solver = solver_from(matrix, "");
    ck_assert_ptr_nonnull(
        strstr(solve(solver, system.b, NULL, n).report.settings, "complement=given"));
    set_values(schur, system.schur);
    ASSERT_CLOSE(solve(solver, system.b, NULL, n).x,
                 solve(solver_from(matrix, ""), system.b, NULL, n).x, n, 0);
}

TEST(what_is_no_saddle_point_is_refused, EVERYWHERE)
{
    const struct {
        HostCsr csr;
        const char *cause;
    } cases[] = {
        {matrix_t(), "0 of the 3 rows have a zero diagonal"},
        {DENSE(3, 3, 1, 1, 1, 1, 0, 0, 1, 0, 0), "2 of the 3 rows have a zero diagonal"},
        {DENSE(4, 4, 1, 0, 1, 0, 0, 1, 0, 1, 1, 0, 0, 1, 0, 1, 1, 0), "coupled to each other"},
    };
    strata_precond *precond = NULL;
    for (int k = 0; k < COUNT_OF(cases); k++) {
        FAILS(
            strata_precond_create(make_matrix(cases[k].csr), STRATA_PRECOND_SCHUR, NULL, &precond),
            STRATA_ERROR_UNSUPPORTED, cases[k].cause);
    }
    strata_matrix *matrix = make_matrix(pipe_flow(1, 0).csr);
    REFUSED(strata_precond_create_from_settings(matrix, "precond=schur precond.complement=given",
                                                &precond),
            "no Schur matrix");
    OK(strata_matrix_set_schur_matrix(matrix, make_matrix(matrix_t())));
    REFUSED(strata_precond_create(matrix, STRATA_PRECOND_SCHUR, NULL, &precond),
            "the Schur matrix has 3 rows, but field 1 has 40");
}

/* Row 3 is the second of field 0, and row 2 the second of field 1. */
TEST_EACH(a_bad_pivot_is_named_by_its_row_of_a, EVERYWHERE, 2)
{
    const HostCsr good = DENSE(4, 4, -1, 1, 0, 0, 1, 2, 0, 0, 0, 0, -1, 1, 0, 0, 1, 2);
    const HostCsr bad = scaled_csr(good, 1);
    bad.values[run == 0 ? 7 : 4] = run == 0 ? 0 : 0.5;
    strata_matrix *matrix = with_fields(good, (const int32_t[]){1, 0, 1, 0});
    strata_precond *precond =
        precond_from(matrix, "precond=schur precond.first=ilu0 precond.second=ilu0");
    const Value *wanted = precond_result(precond, STRATA_PLAIN, cosines(4), 4);
    set_values(matrix, bad);
    FAILS(strata_precond_update(precond, matrix), STRATA_ERROR_PIVOT,
          run == 0 ? "divides by the diagonal of field 0" : "precond.second of the Schur");
    ASSERT_EQUAL(strata_error_row(), 3 - run);
    ck_assert_ptr_nonnull(strstr(strata_error_message(), run == 0 ? "row 3" : "row 2"));

    set_values(matrix, good);
    OK(strata_precond_update(precond, matrix));
    ASSERT_CLOSE(precond_result(precond, STRATA_PLAIN, cosines(4), 4), wanted, 4, 0);
}

TEST(a_bad_complex_diagonal_is_reported_whole, COMPLEX_ONLY)
{
    strata_matrix *matrix = make_matrix(DENSE(2, 2, 2, 1, 1, 0));
    strata_precond *precond = precond_from(matrix, "precond=schur");
    set_values(matrix, DENSE(2, 2, value_of(2, INFINITY), 1, 1, 0));
    FAILS(strata_precond_update(precond, matrix), STRATA_ERROR_PIVOT, "diagonal of field 0");
    strata_pivot_report report = {.size = sizeof report};
    FAILS(strata_precond_check(precond, &report), STRATA_ERROR_PIVOT, "diagonal of field 0");
    ck_assert(report.failed_pivot == 2 && isinf(report.failed_pivot_imaginary));
}

/* One unknown is in every constraint. */
TEST(a_complement_that_would_be_dense_is_refused, F64_ONLY)
{
    enum { CONSTRAINTS = 20000, N = 2 * CONSTRAINTS + 1 };
    Triplet *entries = HOST_ARRAY(Triplet, 3 * N);
    int64_t count = 0;
    entries[count++] = (Triplet){0, 0, 1};
    for (int32_t k = 1; k < N; k += 2) {
        const Triplet own[] = {
            {k, k, 1}, {k, k + 1, 1}, {k + 1, k, 1}, {0, k + 1, 1}, {k + 1, 0, 1}};
        memcpy(entries + count, own, sizeof own);
        count += COUNT_OF(own);
    }
    strata_precond *precond = NULL;
    FAILS(strata_precond_create(make_matrix(csr_from_triplets(N, N, entries, count)),
                                STRATA_PRECOND_SCHUR, NULL, &precond),
          STRATA_ERROR_OVERFLOW, "meets much of field 1");
}
