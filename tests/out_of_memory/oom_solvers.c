/* Solvers, with each allocation failing in turn. */
#include "out_of_memory/shortage.h"
#include "support/columns.h"
#include "support/physics.h"

/* From host memory, which the first such solve makes room for. */
static void attempt_solve_of_t(strata_solver *solver)
{
    strata_solve_report report = {.size = sizeof report};
    const void *b = to_typed(VECTOR(2, 4, 10), 3);
    void *x = to_typed(filled(0, 3), 3);
    if (FALLS_SHORT(strata_solver_solve(solver, STRATA_HOST, b, x, &report))) {
        ASSERT_EQUAL(report.reason, STRATA_REASON_NOT_RUN);
        ASSERT_VALUES(from_typed(x, 3), 0, 0, 0);
        OK(strata_solver_solve(solver, STRATA_HOST, b, x, &report));
    }
    ASSERT_CLOSE(from_typed(x, 3), VECTOR(1, 2, 3), 3, default_rtol());
    note_values(from_typed(x, 3), 3);
}

TEST_EACH(each_method, F64_ONLY, ALL_METHODS)
{
    strata_solver_options options = any_method(run);
    options.size = sizeof options;
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_precond *precond = make_precond(matrix, STRATA_PRECOND_JACOBI);
    while (next_shortage()) {
        strata_solver *solver = NULL;
        ATTEMPT_TO_MAKE(solver, keep_solver, strata_solver_create, matrix, precond, &options);
        attempt_solve_of_t(solver);
    }
}

static Value *column_of(const Value *by_rows, int64_t rows, int64_t width, int64_t column)
{
    Value *values = HOST_ARRAY(Value, rows);
    for (int64_t row = 0; row < rows; row++) {
        values[row] = by_rows[row * width + column];
    }
    return values;
}

/* With too little room for all, fewer columns go at a time. */
TEST_EACH(several_columns, F64_ONLY, 4)
{
    static const char *const settings[] = {"precond=amg",
                                           "method=gmres precond=ilu precond.matching=product",
                                           "precond=cpr precond.unknowns_per_node=2",
                                           "precond=schur precond.first=chebyshev "
                                           "precond.second=jacobi precond.complement=commutator"};
    enum { ROWS = 150, WIDTH = 3 };
    const HostCsr csr = tridiagonal(ROWS, -1, 2.1, -1);
    const Value *b = random_vector((int64_t)ROWS * WIDTH);
    int32_t fields[ROWS] = {[ROWS / 2] = 1};
    while (next_shortage()) {
        /* What the solver ends up holding depends on how many it took. */
        const void *mark = defer_mark();
        strata_solver *solver = solver_from(
            matrix_with_facts((Physics){.csr = csr, .fields = run == 3 ? fields : NULL}),
            settings[run]);
        strata_solve_report reports[WIDTH] = {{.size = sizeof *reports}};
        void *x = to_typed(b, (int64_t)ROWS * WIDTH);
        const strata_op op = run == 3 ? STRATA_TRANSPOSED : STRATA_PLAIN;
        const bool failed = FALLS_SHORT_OR_COPES(strata_solver_solve_block(
            solver, op, STRATA_HOST, STRATA_ROW_MAJOR, WIDTH, to_typed(b, (int64_t)ROWS * WIDTH),
            WIDTH, x, WIDTH, reports));
        for (int j = 0; j < WIDTH; j++) {
            ASSERT_EQUAL(reports[j].reason,
                         failed ? STRATA_REASON_NOT_RUN : STRATA_REASON_CONVERGED);
            if (!failed) {
                const Solution found = {
                    reports[j], column_of(from_typed(x, (int64_t)ROWS * WIDTH), ROWS, WIDTH, j)};
                check_verdict(csr, op, column_of(b, ROWS, WIDTH, j), found, default_rtol());
            }
        }
        Value **next = random_columns(ROWS, 8);
        const Solution *solutions =
            solve_columns(solver, (BlockForm){.on_host = true}, ROWS, 8, next, NULL);
        ASSERT_REASON(solutions[7], STRATA_REASON_CONVERGED);
        check_verdict(csr, STRATA_PLAIN, next[7], solutions[7], default_rtol());
        release_since(mark);
    }
}

// NOLINTNEXTLINE(readability-non-const-parameter): it is a strata_sum_fn.
static int32_t sum_over_one_rank(void *user, double *values, int64_t count)
{
    (void)user;
    (void)values;
    (void)count;
    return 0;
}

/* With a sum, a failure is held back until all ranks can hear of it. */
TEST_EACH(an_operator_alone_or_as_a_rank, F64_ONLY, 2)
{
    const strata_operator matrix = {sizeof matrix, 3, apply_user_matrix,
                                    run == 0 ? NULL : sum_over_one_rank, make_matrix(matrix_t())};
    while (next_shortage()) {
        strata_solver *solver = NULL;
        ATTEMPT_TO_MAKE(solver, keep_solver, strata_solver_create_matrix_free, fixture.context,
                        STRATA_F64, &matrix, NULL, NULL);
        attempt_solve_of_t(solver);
    }
}

/* The automatic choice passes over an attempt for which there is no room. Whatever it then reports
 * must be true, and with room it must come to the same end as if nothing had happened. */
static void attempt_automatic_solve(strata_solver *solver, HostCsr csr, const char *words)
{
    const Value *b = filled(1, csr.rows);
    void *x = to_typed(filled(0, csr.rows), csr.rows);
    strata_solve_report report = {.size = sizeof report};
    if (!FALLS_SHORT_OR_COPES(
            strata_solver_solve(solver, STRATA_HOST, to_typed(b, csr.rows), x, &report))) {
        const double residual = true_residual(csr, b, from_typed(x, csr.rows));
        ck_assert_double_eq_tol(report.relative_residual, residual, 1e-9 * (1 + residual));
        ck_assert(!report.converged || residual <= 1e-5);
    }
    solve(solver, b, filled(0, csr.rows), csr.rows);
    const Solution next = solve(solver, b, filled(0, csr.rows), csr.rows);
    ck_assert_msg(strstr(next.report.account, words) != NULL, "%s [%s]", next.report.account,
                  description());
    note_values(next.x, csr.rows);
}

typedef struct {
    HostCsr csr;
    bool with_jacobi; /* Or else the solver chooses M too. */
    strata_solver_options options;
    const char *words; /* Of the account, when nothing fails. */
} Search;

enum { SEARCHES = 6 };

static Search search(int index)
{
    const HostCsr indefinite = tridiagonal(12, -1, 0.7, -1);
    const HostCsr singular = DENSE(2, 2, 1, 0, 0, 0);
    const Search searches[SEARCHES] = {
        {tridiagonal(400, -1, 2, -1),
         false,
         {.use_guess = 1, .rtol = 1e-5, .max_iterations = 200},
         "; cg with amg"},
        {indefinite, false, {0}, "; bicgstab with ilu"},
        {indefinite, true, {0}, "; minres"},
        {tridiagonal(2, 1, 0, 2), false, {0}, "1 pivot replaced"},
        {singular, false, {0}, "; gmres with ilu(1)"},
        {diffusion(20, 1, 1), false, {.max_iterations = 40}, "too weakly dominant"},
    };
    return searches[index];
}

TEST_EACH(the_automatic_choice_and_its_changes, F64_ONLY, SEARCHES)
{
    Search tested = search(run);
    tested.options.size = sizeof tested.options;
    while (next_shortage()) {
        strata_matrix *matrix = make_matrix(tested.csr);
        strata_precond *precond =
            tested.with_jacobi ? make_precond(matrix, STRATA_PRECOND_JACOBI) : NULL;
        strata_solver *solver = NULL;
        while (
            FALLS_SHORT_OR_COPES(strata_solver_create(matrix, precond, &tested.options, &solver))) {
            ck_assert_ptr_null(solver);
        }
        keep_solver(solver);
        attempt_automatic_solve(solver, tested.csr, tested.words);
    }
}

/* A solve shows that multigrid's levels no longer fit, so the one after the next update drops them
 * and chooses others. */
TEST(the_renewal_of_stale_levels, F64_ONLY)
{
    const HostCsr first = diffusion(20, 1, 1e-3);
    const HostCsr turned = diffusion(20, 1e-3, 1);
    const Value *b = random_vector(first.rows);
    while (next_shortage()) {
        strata_matrix *matrix = make_matrix(first);
        strata_solver *solver =
            make_solver(matrix, NULL, (strata_solver_options){.max_iterations = 100});
        set_values(matrix, turned);
        const int64_t stale = solve(solver, b, NULL, first.rows).report.iterations;
        set_values(matrix, turned);
        attempt_automatic_solve(solver, turned, "cg with amg");
        ck_assert_int_lt(2 * solve(solver, b, NULL, first.rows).report.iterations, stale);
    }
}

TEST(a_preconditioner_that_the_settings_name, F64_ONLY)
{
    const char *settings = "precond=ilu precond.relative_threshold=1e-9";
    while (next_shortage()) {
        strata_matrix *matrix = make_matrix(matrix_t());
        strata_solver *solver = NULL;
        ATTEMPT_TO_MAKE(solver, keep_solver, strata_solver_create_from_settings, matrix, NULL, NULL,
                        settings);
        attempt_solve_of_t(solver);
    }
}
