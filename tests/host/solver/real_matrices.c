/* The public matrices against their table of answers, which is for f64. */
#include "support/algebra.h"
#include "support/data.h"
#include "support/solving.h"

#include <math.h>

enum { MATRICES = 29, SHORT_SOLVE = 200 };

typedef struct {
    Answers answers;
    int row;
    const char *name;
} Entry;

static Entry entry_of(int row)
{
    const Answers answers = read_answers("matrices");
    ASSERT_EQUAL(answers.rows, MATRICES);
    const Entry entry = {answers, row, answer_text(answers, row, "matrix")};
    describe("%s", entry.name);
    return entry;
}

static bool has_answer(Entry entry, const char *heading, double *answer)
{
    describe("%s, %s", entry.name, heading);
    return answer_number(entry.answers, entry.row, heading, answer);
}

static strata_status read_entry(Entry entry, strata_matrix **matrix)
{
    const strata_status status = strata_matrix_read(
        fixture.context, data_path("matrices", entry.name, ".mtx.gz"), STRATA_F64, matrix);
    keep_matrix(*matrix);
    return status;
}

static void check_norm(const Value *values, int64_t count, double wanted, double tolerance)
{
    const double norm = norm2(values, count);
    ASSERT_CLOSE(VECTOR(norm), VECTOR(wanted), 1, tolerance);
}

TEST_EACH(sparse_products_and_sums, NEEDS_DATA | F64_ONLY, MATRICES)
{
    const Entry entry = entry_of(run);
    if (strcmp(entry.name, "young1c") == 0) {
        return;
    }
    strata_matrix *a = NULL;
    OK(read_entry(entry, &a));
    const strata_op op = view_of(a).rows == view_of(a).cols ? STRATA_PLAIN : STRATA_TRANSPOSED;
    const HostCsr product = read_back(MADE(strata_matrix_multiply, 1, STRATA_PLAIN, a, op, a));
    double answer = 0;
    ck_assert(has_answer(entry, "product_nnz", &answer));
    ASSERT_EQUAL(product.nnz, answer);
    ck_assert(has_answer(entry, "product_norm", &answer));
    check_norm(product.values, product.nnz, answer, 1e-11);
    if (has_answer(entry, "sum_nnz", &answer)) {
        ASSERT_EQUAL(
            view_of(MADE(strata_matrix_add, 1, STRATA_PLAIN, a, 1, STRATA_TRANSPOSED, a)).nnz,
            answer);
    }
}

TEST_EACH(levels_products_and_factors, NEEDS_DATA | F64_ONLY, MATRICES)
{
    const Entry entry = entry_of(run);
    strata_matrix *matrix = NULL;
    if (strcmp(entry.name, "young1c") == 0) {
        FAILS(read_entry(entry, &matrix), STRATA_ERROR_UNSUPPORTED, "complex");
        return;
    }
    OK(read_entry(entry, &matrix));
    const strata_csr view = view_of(matrix);
    const Value *v = cosines(view.cols);
    double answer = 0;
    ck_assert(has_answer(entry, "spmv_norm", &answer));
    check_norm(matrix_result(matrix, STRATA_PLAIN, v), view.rows, answer, 1e-11);
    if (has_answer(entry, "levels_lower", &answer)) {
        ASSERT_EQUAL(make_levels(matrix, STRATA_LOWER).count, answer);
    }
    if (has_answer(entry, "levels_upper", &answer)) {
        ASSERT_EQUAL(make_levels(matrix, STRATA_UPPER).count, answer);
    }
    if (has_answer(entry, "ilu0_apply_norm", &answer)) {
        check_norm(
            precond_result(make_precond(matrix, STRATA_PRECOND_ILU), STRATA_PLAIN, v, view.rows),
            view.rows, answer, 1e-5);
    }
    if (has_answer(entry, "ic0_fails_at", &answer)) {
        strata_precond *precond = NULL;
        FAILS(strata_precond_create(matrix, STRATA_PRECOND_IC, NULL, &precond), STRATA_ERROR_PIVOT,
              "pivot");
        ASSERT_EQUAL(strata_error_row(), answer);
    }
}

static const struct {
    const char *heading;
    strata_method method;
    strata_precond_kind kind;
    double slack;
} solvers[] = {
    {"cg+jacobi", STRATA_METHOD_CG, STRATA_PRECOND_JACOBI, 0.1},
    {"cg+ic0", STRATA_METHOD_CG, STRATA_PRECOND_IC, 0.1},
    {"gmres+ilu0", STRATA_METHOD_GMRES, STRATA_PRECOND_ILU, 0.1},
    {"bicgstab+ilu0", STRATA_METHOD_BICGSTAB, STRATA_PRECOND_ILU, 0.3},
};

/* Long solves hang on rounding, so their counts are not compared. */
static void check_solves(bool short_ones, int solver_number)
{
    int solved = 0;
    for (int row = 0; row < MATRICES; row++) {
        const void *mark = defer_mark();
        const Entry entry = entry_of(row);
        double wanted = 0;
        if (has_answer(entry, solvers[solver_number].heading, &wanted) &&
            (wanted < SHORT_SOLVE) == short_ones) {
            strata_matrix *matrix = NULL;
            OK(read_entry(entry, &matrix));
            const HostCsr csr = read_back(matrix);
            const Value *b = host_product(csr, STRATA_PLAIN, cosines(csr.rows));
            const strata_solver_options options = {.method = solvers[solver_number].method};
            const Solution solution = solve_with(csr, solvers[solver_number].kind, options, b);
            ASSERT_REASON(solution, STRATA_REASON_CONVERGED);
            ck_assert_double_le(true_residual(csr, b, solution.x), 1.01e-8);
            const double count = (double)solution.report.iterations;
            ck_assert_msg(!short_ones ||
                              fabs(count - wanted) <= solvers[solver_number].slack * wanted + 2,
                          "%g iterations, not %g [%s]", count, wanted, description());
            solved++;
        }
        release_since(mark);
    }
    ck_assert_int_gt(solved, 0);
}

TEST_EACH(iteration_counts, NEEDS_DATA | F64_ONLY, COUNT_OF(solvers))
{
    check_solves(true, run);
}

/* CG with IC(0) has none. */
TEST_EACH(long_solves, NEEDS_DATA | F64_ONLY, COUNT_OF(solvers) - 1)
{
    check_solves(false, run == 0 ? 0 : run + 1);
}

static bool some_solver_has_a_count(Entry entry)
{
    const char *const headings[] = {"cg+jacobi",  "cg+ic0",        "cg+boomeramg", "cg+gamg",
                                    "gmres+ilu0", "bicgstab+ilu0", "gmres+ilu1"};
    bool any = false;
    for (int k = 0; k < COUNT_OF(headings); k++) {
        double count = 0;
        any |= has_answer(entry, headings[k], &count);
    }
    return any;
}

TEST_EACH(long_solves_by_default, NEEDS_DATA | F64_ONLY, MATRICES)
{
    const Entry entry = entry_of(run);
    double levels = 0;
    if (strcmp(entry.name, "young1c") == 0 || !has_answer(entry, "levels_lower", &levels)) {
        return;
    }
    strata_matrix *matrix = NULL;
    OK(read_entry(entry, &matrix));
    const HostCsr csr = read_back(matrix);
    const Value *b = host_product(csr, STRATA_PLAIN, cosines(csr.rows));
    const Solution solution =
        solve(make_solver(matrix, NULL, (strata_solver_options){0}), b, NULL, csr.rows);
    const strata_solve_report report = solution.report;
    ck_assert_msg(report.converged || !some_solver_has_a_count(entry), "%s: %s", entry.name,
                  report.account);
    ck_assert_double_eq_tol(report.relative_residual, true_residual(csr, b, solution.x), 1e-10);
    ck_assert(report.converged ? report.relative_residual <= 1e-8 : report.relative_residual <= 1);
}

/* Its first cycle misses the target narrowly, and no cycle can go ten times below that. */
TEST(long_solves_end_soon_after_a_near_miss, NEEDS_DATA | F64_ONLY)
{
    strata_matrix *matrix = NULL;
    strata_solver *solver = NULL;
    const char *path = data_path("matrices", "freeFlyingRobot_7", ".mtx.gz");
    OK(strata_matrix_read(fixture.context, path, STRATA_F32, &matrix));
    OK(strata_solver_create_from_settings(keep_matrix(matrix), NULL, NULL,
                                          "method=minres precond=none max_iterations=50000",
                                          &solver));
    const size_t rows = (size_t)view_of(matrix).rows;
    float *b = HOST_ARRAY(float, rows);
    float *x = HOST_ARRAY(float, rows);
    strata_solve_report report = {.size = sizeof report};
    OK(strata_gallery_rhs(matrix, NULL, STRATA_HOST, b));
    OK(strata_solver_solve(keep_solver(solver), STRATA_HOST, b, x, &report));
    ck_assert_msg(report.converged && report.iterations < 20000, "%s", report.account);
}
