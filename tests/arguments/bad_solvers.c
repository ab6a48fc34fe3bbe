/* Bad arguments for solvers. */
#include "arguments/faults.h"
#include "support/solving.h"

static strata_precond *jacobi_of(const strata_matrix *matrix)
{
    return make_precond(matrix, STRATA_PRECOND_JACOBI);
}

#define PRECOND_FOR_T(precond) \
    MISFIT(precond, jacobi_of(t_in_another_context()), "different contexts"), \
        MISFIT(precond, jacobi_of(t_of_another_type()), "different value types"), \
        MISFIT(precond, jacobi_of(make_matrix(DENSE(1, 1, 1))), "3 rows")

#define SOLVER_OPTIONS(options) \
    READ(options), TAG((options)->method, STRATA_METHOD_COCG), NOT_NEGATIVE((options)->rtol), \
        NOT_NEGATIVE((options)->atol), WRONG((options)->max_iterations, -1, "is negative"), \
        TAG((options)->restart, 1000), WRONG((options)->restart, (INT64_C(1) << 32) + 1, "is "), \
        MISFIT((options)->precondition, apply_user_matrix, "not both"), \
        RESERVED((options)->reserved)

#define SETTINGS(settings) \
    GIVEN(settings), MISFIT(settings, "rtl=1", "the nearest is rtol"), \
        MISFIT(settings, "precond=none", "not both")

TEST(making_a_solver, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_precond *precond = jacobi_of(matrix);
    strata_solver_options *options = BLANK(strata_solver_options);
    strata_solver **solver = handle_place();
    REFUSES(strata_solver_create(matrix, precond, options, solver), SQUARE(matrix),
            PRECOND_FOR_T(precond), SOLVER_OPTIONS(options), RESULT(solver));
    keep_solver(*solver);

    const char *settings = "method=cg";
    REFUSES(strata_solver_create_from_settings(matrix, precond, options, settings, solver),
            SQUARE(matrix), PRECOND_FOR_T(precond), SOLVER_OPTIONS(options), SETTINGS(settings),
            RESULT(solver));
    keep_solver(*solver);
}

TEST(making_a_solver_for_an_operator, EVERYWHERE)
{
    strata_context *context = fixture.context;
    strata_type type = fixture.type;
    strata_operator *matrix =
        &(strata_operator){sizeof *matrix, 3, apply_user_matrix, NULL, make_matrix(matrix_t())};
    strata_precond *precond = jacobi_of(matrix->user);
    strata_solver_options *options = BLANK(strata_solver_options);
    strata_solver **solver = handle_place();
    REFUSES(strata_solver_create_matrix_free(context, type, matrix, precond, options, solver),
            GIVEN(context), TAG(type, STRATA_C64), GIVEN(matrix), READ(matrix), COUNT(matrix->rows),
            GIVEN(matrix->apply), PRECOND_FOR_T(precond), SOLVER_OPTIONS(options), RESULT(solver));
    keep_solver(*solver);

    const char *settings = "method=cg";
    REFUSES(strata_solver_create_matrix_free_from_settings(context, type, matrix, precond, options,
                                                           settings, solver),
            GIVEN(context), TAG(type, STRATA_C64), GIVEN(matrix), READ(matrix), COUNT(matrix->rows),
            GIVEN(matrix->apply), PRECOND_FOR_T(precond), SOLVER_OPTIONS(options),
            SETTINGS(settings), RESULT(solver));
    keep_solver(*solver);
    REFUSED(strata_solver_create_matrix_free_from_settings(context, type, matrix, NULL, NULL,
                                                           "precond=ilu", solver),
            "ILU, which needs a matrix");
}

/* The guess is exact, so a refused call that had written it would cost an iteration. */
TEST(solving, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    const strata_solver_options options = {.use_guess = 1};
    strata_solver *solver = make_solver(matrix, NULL, options);
    strata_solver *unready = make_solver(
        matrix, analyze_precond(matrix, STRATA_PRECOND_JACOBI, (strata_precond_options){0}),
        options);
    strata_memory memory = STRATA_DEVICE;
    void *b = device_room(VECTOR(2, 4, 10), 3);
    void *x = DEVICE_VECTOR(1, 2, 3);
    strata_solve_report *report = BLANK(strata_solve_report);
    REFUSES(strata_solver_solve(solver, memory, b, x, report), GIVEN(solver),
            MISFIT(solver, unready, "strata_precond_update"), TAG(memory, STRATA_DEVICE),
            DEVICE_ARRAY(b), DEVICE_ARRAY(x), APART(x, b), MISFIT(x, b, "overlap"), GIVEN(report),
            SIZED(report));
    ck_assert(report->converged && report->iterations == 0);

    memory = STRATA_HOST;
    b = element(to_typed(VECTOR(0, 2, 4, 10, 0), 5), 1);
    x = to_typed(VECTOR(1, 2, 3), 3);
    REFUSES(strata_solver_solve(solver, memory, b, x, report), GIVEN(b), ALIGNED(b), GIVEN(x),
            ALIGNED(x), APART(x, b));
    ck_assert(report->converged && report->iterations == 0);
}

TEST(solving_for_several_columns, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_solver *solver = solver_from(matrix, "");
    strata_solver *with_callback = make_solver(
        matrix, NULL, (strata_solver_options){.precondition = apply_user_matrix, .user = matrix});
    strata_op op = STRATA_TRANSPOSED;
    strata_memory memory = STRATA_DEVICE;
    strata_layout layout = STRATA_COLUMN_MAJOR;
    int64_t width = 2;
    void *b = device_room(VECTOR(2, 4, 10, 4, 8, 20), 6);
    void *x = device_nans(6);
    int64_t ldb = 3;
    int64_t ldx = 3;
    strata_solve_report *reports = (strata_solve_report[2]){{.size = sizeof *reports}};
    REFUSES(strata_solver_solve_block(solver, op, memory, layout, width, b, ldb, x, ldx, reports),
            GIVEN(solver),
            FAULT(solver, with_callback, .status = STRATA_ERROR_UNSUPPORTED, .words = "callback"),
            TAG(op, STRATA_CONJUGATE_TRANSPOSED), TAG(memory, STRATA_DEVICE),
            BLOCKS(layout, width, b, ldb, x, ldx), MISFIT(x, b, "overlap"), GIVEN(reports),
            SIZED(reports));
    ASSERT_CLOSE(to_host(x, 6), VECTOR(1, 2, 3, 2, 4, 6), 6, default_rtol());
    REFUSED(
        strata_solver_solve_block(solver, op, memory, layout, width, b, ldb, NULL, ldx, reports),
        "x is NULL");
    ASSERT_EQUAL(reports[1].reason, STRATA_REASON_NOT_RUN);
}

static int32_t see_iteration(void *user, int64_t iteration, double residual)
{
    return user != NULL && iteration > 0 && residual > 1;
}

static int32_t see_column(void *user, int64_t column, int64_t iteration, double residual)
{
    return column > 0 && see_iteration(user, iteration, residual);
}

TEST(a_solver_has_one_monitor, F64_ONLY)
{
    const strata_solver_options options = {
        .size = sizeof options, .monitor = see_iteration, .column_monitor = see_column};
    REFUSED(strata_solver_create(make_matrix(matrix_t()), NULL, &options, handle_place()),
            "not both");
}

TEST(choosing_whether_to_use_the_guess, EVERYWHERE)
{
    strata_solver *solver = solver_from(make_matrix(matrix_t()), "");
    REFUSES(strata_solver_set_use_guess(solver, 1), GIVEN(solver));
    ASSERT_EQUAL(solve(solver, VECTOR(2, 4, 10), VECTOR(1, 2, 3), 3).report.iterations, 0);
    OK(strata_solver_set_use_guess(solver, 0));
    ASSERT_CLOSE(solve(solver, VECTOR(2, 4, 10), NULL, 3).x, VECTOR(1, 2, 3), 3, default_rtol());
}

TEST(solving_with_the_transpose, EVERYWHERE)
{
    strata_matrix *matrix = make_matrix(matrix_t());
    strata_solver *solver = make_solver(matrix, NULL, (strata_solver_options){0});
    strata_solver *with_callback = make_solver(
        matrix, NULL, (strata_solver_options){.precondition = apply_user_matrix, .user = matrix});
    strata_memory memory = STRATA_DEVICE;
    void *b = device_room(VECTOR(2, 4, 10), 3);
    void *x = device_nans(3);
    strata_solve_report *report = BLANK(strata_solve_report);
    REFUSES(strata_solver_solve_transposed(solver, memory, b, x, report), GIVEN(solver),
            FAULT(solver, with_callback, .status = STRATA_ERROR_UNSUPPORTED, .words = "callback"),
            TAG(memory, STRATA_DEVICE), DEVICE_ARRAY(b), DEVICE_ARRAY(x), APART(x, b),
            GIVEN(report), SIZED(report));
    ASSERT_CLOSE(to_host(x, 3), VECTOR(1, 2, 3), 3, default_rtol());
}

TEST_EACH(the_largest_options_are_taken, EVERYWHERE, ALL_METHODS)
{
    strata_solver_options options = any_method(run);
    options.max_iterations = INT64_MAX;
    options.restart = 1000;
    strata_solver *solver = make_solver(make_matrix(matrix_t()), NULL, options);
    ASSERT_CLOSE(solve(solver, VECTOR(2, 4, 10), NULL, 3).x, VECTOR(1, 2, 3), 3, default_rtol());
}
