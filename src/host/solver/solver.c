/* The public solver: its checks, its life, and the way in and out of a solve. */
#include "core/arrays.h"
#include "core/trace.h"
#include "krylov/workspace.h"
#include "settings/parse.h"
#include "settings/parts.h"
#include "settings/structs.h"
#include "solver/staging.h"
#include "solver/verdict.h"

struct strata_solver {
    Arena arena;
    Search search;
    Verdict verdict;
    Callback apply;
    Callback precondition;
    strata_monitor_fn monitor;
    strata_column_monitor_fn column_monitor;
    void *user;
    int64_t first_column; /* Of those that are being solved. */
    Staging staging;
    Arena reports; /* Those of the latest solve for several columns, with their texts. */
};

/* The arguments of a constructor. */
typedef struct {
    strata_context *context;
    strata_type type;
    strata_matrix *matrix; /* NULL if the caller applies it. */
    strata_operator callers;
    strata_precond *precond;
    strata_solver_options options;
    Settings settings;
} Request;

const char *strata_reason_name(strata_reason reason)
{
    static const char *const names[] = {
        [STRATA_REASON_NOT_RUN] = "not_run",
        [STRATA_REASON_CONVERGED] = "converged",
        [STRATA_REASON_ITERATION_LIMIT] = "iteration_limit",
        [STRATA_REASON_STAGNATION] = "stagnation",
        [STRATA_REASON_BREAKDOWN] = "breakdown",
        [STRATA_REASON_INDEFINITE] = "indefinite",
        [STRATA_REASON_NON_FINITE] = "non_finite",
        [STRATA_REASON_STOPPED] = "stopped",
    };
    return (size_t)reason < sizeof names / sizeof *names ? names[reason] : NULL;
}

static strata_status check_precond(const Request *request)
{
    const strata_precond *precond = request->precond;
    const int64_t named = request->settings.precond.kind;
    REQUIRE(precond == NULL || request->options.precondition == NULL,
            "give a preconditioner or a precondition callback, not both");
    REQUIRE(named == AUTO || (precond == NULL && request->options.precondition == NULL),
            "give a preconditioner of your own or name one in the settings, not both");
    REQUIRE(named == AUTO || named == STRATA_PRECOND_NONE || request->matrix != NULL,
            "the settings name %s, which needs a matrix; make it from one, and pass it as precond",
            precond_title(named));
    if (precond == NULL) {
        return STRATA_OK;
    }
    REQUIRE(precond->context == request->context,
            "the matrix and the preconditioner belong to different contexts");
    REQUIRE(precond->type == request->type,
            "the matrix and the preconditioner have different value types");
    REQUIRE(precond->inverse.rows == request->callers.rows,
            "the matrix has %d rows, but the preconditioner has %d", (int32_t)request->callers.rows,
            precond->inverse.rows);
    return require_fitting_method("", request->settings.method, &precond->settings);
}

/* An automatic method may lengthen an unstated restart, but not across ranks, which could not agree
 * on whether all have the memory. */
static int32_t longest_restart(const Request *request)
{
    const Settings *settings = &request->settings;
    const bool is_free = settings->method == STRATA_METHOD_AUTO && request->options.restart == 0 &&
                         !setting_was_spelled(settings, "restart") && request->callers.sum == NULL;
    return is_free ? LONGEST_RESTART : (int32_t)settings->restart;
}

static int32_t call_monitor(void *self, int64_t column, int64_t iteration, double relative_residual)
{
    const strata_solver *solver = self;
    return solver->monitor != NULL
               ? solver->monitor(solver->user, iteration, relative_residual)
               : solver->column_monitor(solver->user, solver->first_column + column, iteration,
                                        relative_residual);
}

static void fill_in(strata_solver *solver, const Request *request)
{
    strata_context *context = request->context;
    const int32_t rows = (int32_t)request->callers.rows;
    const strata_solver_options *options = &request->options;
    solver->arena.context = solver->reports.context = context;
    solver->staging = (Staging){.arena = &solver->arena, .type = request->type, .rows = rows};
    solver->apply = (Callback){request->callers.apply, request->callers.user, "apply"};
    solver->precondition = (Callback){options->precondition, options->user, "precondition"};
    solver->monitor = options->monitor;
    solver->column_monitor = options->column_monitor;
    solver->user = options->user;
    const bool is_monitored = options->monitor != NULL || options->column_monitor != NULL;

    Search *search = &solver->search;
    search->settings = request->settings;
    search->matrix = request->matrix;
    search->given_precond = request->precond;
    search->given_inverse = diagonal_operator(context, request->type, rows, NULL);
    if (options->precondition != NULL) {
        search->given_inverse =
            callback_operator(context, request->type, rows, &solver->precondition);
        search->given_inverse.varies = true;
    }
    search->krylov =
        (Krylov){.context = context,
                 .a = request->matrix != NULL
                          ? matrix_operator(request->matrix)
                          : callback_operator(context, request->type, rows, &solver->apply),
                 .ranks = {.sum = request->callers.sum, .user = request->callers.user},
                 .longest_restart = longest_restart(request),
                 .without_graphs = request->settings.without_graphs,
                 .monitor = is_monitored ? call_monitor : NULL,
                 .monitor_user = solver,
                 .monitor_may_lag = options->monitor_may_lag != 0};
}

static strata_status create(Request request, const strata_solver_options *options,
                            const char *settings, strata_solver **solver)
{
    TRACE("solver set-up");
    REQUIRE_GIVEN(settings);
    TRY(READ_STRUCT(options, &request.options));
    TRY(check_reserved(request.options.reserved, "options"));
    REQUIRE(request.options.monitor == NULL || request.options.column_monitor == NULL,
            "give a monitor or a column_monitor, not both");
    TRY(settings_from_solver_options(&request.options, &request.settings));
    TRY(settings_parse(settings, &request.settings));
    TRY(check_precond(&request));

    void *memory = NULL;
    TRY(context_new_object(request.context, sizeof(strata_solver), &memory));
    strata_solver *made = memory;
    fill_in(made, &request);
    matrix_retain(request.matrix);
    if (request.precond != NULL) {
        request.precond->references++;
    }
    const strata_status status = ON_DEVICE(request.context, search_create(&made->search));
    if (status != STRATA_OK) {
        strata_solver_destroy(made);
        return status;
    }
    *solver = made;
    return STRATA_OK;
}

strata_status strata_solver_create_from_settings(strata_matrix *matrix, strata_precond *precond,
                                                 const strata_solver_options *options,
                                                 const char *settings, strata_solver **solver)
{
    REQUIRE_GIVEN(solver);
    *solver = NULL;
    TRY(matrix_require_square(matrix, "a solver"));
    const Request request = {.context = matrix->context,
                             .type = matrix->type,
                             .matrix = matrix,
                             .callers.rows = matrix->pattern->csr.rows,
                             .precond = precond};
    return create(request, options, settings, solver);
}

strata_status strata_solver_create(strata_matrix *matrix, strata_precond *precond,
                                   const strata_solver_options *options, strata_solver **solver)
{
    return strata_solver_create_from_settings(matrix, precond, options, "", solver);
}

strata_status strata_solver_create_matrix_free_from_settings(
    strata_context *context, strata_type type, const strata_operator *matrix,
    strata_precond *precond, const strata_solver_options *options, const char *settings,
    strata_solver **solver)
{
    REQUIRE_GIVEN(solver);
    *solver = NULL;
    REQUIRE_GIVEN(context);
    TRY(check_type(type));
    REQUIRE_GIVEN(matrix);
    Request request = {.context = context, .type = type, .precond = precond};
    TRY(READ_STRUCT(matrix, &request.callers));
    TRY(check_count(request.callers.rows, "rows"));
    REQUIRE(request.callers.apply != NULL, "apply is NULL");
    return create(request, options, settings, solver);
}

strata_status strata_solver_create_matrix_free(strata_context *context, strata_type type,
                                               const strata_operator *matrix,
                                               strata_precond *precond,
                                               const strata_solver_options *options,
                                               strata_solver **solver)
{
    return strata_solver_create_matrix_free_from_settings(context, type, matrix, precond, options,
                                                          "", solver);
}

void strata_solver_destroy(strata_solver *solver)
{
    if (solver != NULL) {
        search_release(&solver->search);
        arena_release(&solver->reports, STRATA_OK);
        arena_release(&solver->arena, STRATA_OK);
        strata_precond_destroy(solver->search.given_precond);
        strata_matrix_destroy(solver->search.matrix);
        context_free_object(solver->arena.context, solver);
    }
}

strata_status strata_solver_set_use_guess(strata_solver *solver, int32_t use_guess)
{
    REQUIRE_GIVEN(solver);
    solver->search.settings.use_guess = use_guess != 0;
    return STRATA_OK;
}

/* A^H x = b is A^T conj(x) = conj(b). */
static strata_status solve_some(strata_solver *solver, const CallersColumns *given, Arena *texts,
                                strata_solve_report *reports)
{
    Search *search = &solver->search;
    Staging *staging = &solver->staging;
    if (!needs_staging(given)) {
        return verdict_solve(&solver->verdict, search, given->columns, texts, reports);
    }
    TRY(ranks_defer_failure(&search->krylov.ranks, stage_columns(staging, given)));
    TRY(verdict_solve(&solver->verdict, search,
                      (Columns){given->columns.count, staging->b, staging->x}, texts, reports));
    return deliver_columns(staging, given);
}

/* MOST_COLUMNS at a time, so that memory does not grow with their number. */
static strata_status solve(strata_solver *solver, strata_op op, strata_memory memory, Columns all,
                           strata_solve_report *reports)
{
    TRACE("solve");
    strata_context *context = solver->arena.context;
    Search *search = &solver->search;
    const strata_type type = search->krylov.a.type;
    const bool conjugates = op == STRATA_CONJUGATE_TRANSPOSED;
    TRY(context_refuse_capture(context, "a solve"));
    search->krylov.ranks.failure = STRATA_OK;
    workspace_select_op(&search->krylov, conjugates ? STRATA_TRANSPOSED : op);
    /* A callback takes one column at a time anyway. */
    const int32_t most = search->matrix != NULL && !search->given_inverse.varies ? MOST_COLUMNS : 1;
    for (int64_t done = 0; done < all.count; done += most) {
        const CallersColumns some = {memory, some_columns(type, all, done, most), conjugates,
                                     search->settings.use_guess};
        solver->first_column = done;
        TRY(solve_some(solver, &some, all.count > 1 ? &solver->reports : NULL, reports + done));
    }
    return memory == STRATA_DEVICE ? strata_context_synchronize(context) : STRATA_OK;
}

static strata_status check_solver_op(const strata_solver *solver, strata_op *op)
{
    TRY(check_op(solver->search.krylov.a.type, op, "op"));
    if (*op != STRATA_PLAIN &&
        (solver->search.matrix == NULL || solver->search.given_inverse.varies)) {
        return FAIL(STRATA_ERROR_UNSUPPORTED,
                    "a callback has no transposed form; make a second solver, "
                    "with callbacks that apply the transposes");
    }
    return STRATA_OK;
}

static strata_status check_and_solve(strata_solver *solver, strata_op op, strata_memory memory,
                                     const void *b, void *x, strata_solve_report *report)
{
    /* A report that is used again must not carry an earlier success through a failure. */
    strata_solve_report result = {0};
    TRY(WRITE_STRUCT(report, &result));
    REQUIRE_GIVEN(solver);
    const Operator *a = &solver->search.krylov.a;
    TRY(check_values(a->context, memory, a->type, b, a->rows, "b"));
    TRY(check_values(a->context, memory, a->type, x, a->rows, "x"));
    TRY(check_apart(a->type, vector_argument("b", b, a->rows), vector_argument("x", x, a->rows)));
    TRY(check_solver_op(solver, &op));
    const Columns one = {1, dense_vector(b), dense_vector(x)};
    TRY(ON_DEVICE(a->context, solve(solver, op, memory, one, &result)));
    return WRITE_STRUCT(report, &result);
}

/* The first report's size is that of all. NULL results are zeros. */
static strata_status write_reports(strata_solve_report *reports, int64_t width,
                                   const strata_solve_report *results)
{
    const strata_solve_report not_run = {0};
    TRY(width > 0 ? check_struct(reports, "reports") : STRATA_OK);
    for (int64_t j = 0; j < width; j++) {
        int64_t *report = (int64_t *)((char *)reports + j * reports->size);
        *report = reports->size;
        TRY(WRITE_STRUCT(report, results != NULL ? &results[j] : &not_run));
    }
    return STRATA_OK;
}

strata_status strata_solver_solve_block(strata_solver *solver, strata_op op, strata_memory memory,
                                        strata_layout layout, int64_t width, const void *b,
                                        int64_t ldb, void *x, int64_t ldx,
                                        strata_solve_report *reports)
{
    TRY(check_count(width, "width"));
    TRY(write_reports(reports, width, NULL));
    REQUIRE_GIVEN(solver);
    const Operator *a = &solver->search.krylov.a;
    const BlockArgument input = {"b", b, layout, a->rows, width, ldb};
    const BlockArgument output = {"x", x, layout, a->rows, width, ldx};
    Columns all = {.count = (int32_t)width};
    TRY(check_block_in(a->context, memory, a->type, input, &all.in));
    TRY(check_block_in(a->context, memory, a->type, output, &all.out));
    TRY(check_apart(a->type, input, output));
    TRY(check_solver_op(solver, &op));
    arena_release(&solver->reports, STRATA_OK);
    strata_solve_report *results = HOST_ARRAY_IN(&solver->reports, strata_solve_report, width);
    TRY(arena_status(&solver->reports));
    TRY(ON_DEVICE(a->context, solve(solver, op, memory, all, results)));
    for (int64_t j = 0; j < width; j++) {
        results[j].precond = search_still_has(&solver->search, results[j].precond);
    }
    return write_reports(reports, width, results);
}

strata_status strata_solver_solve(strata_solver *solver, strata_memory memory, const void *b,
                                  void *x, strata_solve_report *report)
{
    return check_and_solve(solver, STRATA_PLAIN, memory, b, x, report);
}

strata_status strata_solver_solve_transposed(strata_solver *solver, strata_memory memory,
                                             const void *b, void *x, strata_solve_report *report)
{
    return check_and_solve(solver, STRATA_TRANSPOSED, memory, b, x, report);
}
