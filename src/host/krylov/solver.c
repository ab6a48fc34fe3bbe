/* A solver's life, its options, and the way in and out of a solve. */
#include "core/arguments.h"
#include "core/trace.h"
#include "core/transfer.h"
#include "krylov/bursts.h"
#include "krylov/choice.h"
#include "krylov/operations.h"

#include <inttypes.h>

enum {
    DEFAULT_RESTART = 30,
    MAX_RESTART = 1000, /* One thread rotates the Hessenberg matrix. */
    LAST_METHOD = STRATA_METHOD_MINRES,
};

const KrylovMethod *krylov_method(strata_method method)
{
    static const KrylovMethod *const methods[] = {
        [STRATA_METHOD_CG] = &cg_method,         [STRATA_METHOD_BICGSTAB] = &bicgstab_method,
        [STRATA_METHOD_GMRES] = &gmres_method,   [STRATA_METHOD_FGMRES] = &fgmres_method,
        [STRATA_METHOD_MINRES] = &minres_method,
    };
    return (unsigned)method <= LAST_METHOD ? methods[method] : NULL;
}

const char *strata_method_name(strata_method method)
{
    if (method == STRATA_METHOD_AUTO) {
        return "auto";
    }
    return krylov_method(method) != NULL ? krylov_method(method)->name : NULL;
}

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

static strata_status settle_options(strata_solver_options *options, strata_type type)
{
    TRY(check_tag(options->method, LAST_METHOD, "method"));
    TRY(check_range(options->restart, MAX_RESTART, "restart"));
    REQUIRE(isfinite(options->rtol) && options->rtol >= 0,
            "rtol is %g; it must be finite and not negative", options->rtol);
    REQUIRE(isfinite(options->atol) && options->atol >= 0,
            "atol is %g; it must be finite and not negative", options->atol);
    REQUIRE(options->max_iterations >= 0, "max_iterations is negative: %" PRId64,
            options->max_iterations);
    if (options->rtol == 0) {
        options->rtol = type == STRATA_F64 ? 1e-8 : 1e-5;
    }
    if (options->restart == 0) {
        options->restart = DEFAULT_RESTART;
    }
    return STRATA_OK;
}

static strata_status check_precond(const strata_solver *draft)
{
    const strata_precond *precond = draft->given_precond;
    REQUIRE(draft->options.precondition == NULL,
            "give a preconditioner or a precondition callback, not both");
    REQUIRE(precond->context == draft->context,
            "the matrix and the preconditioner belong to different contexts");
    REQUIRE(precond->type == draft->space.type,
            "the matrix and the preconditioner have different value types");
    REQUIRE(precond->pattern->csr.rows == draft->space.length,
            "the matrix has %d rows, but the preconditioner has %d", draft->space.length,
            precond->pattern->csr.rows);
    return STRATA_OK;
}

static strata_status set_up(strata_solver *solver)
{
    TRY(workspace_create(solver));
    return choice_create(solver);
}

/* `draft` has the context, the operator, the preconditioner, and the vectors' type and length. */
static strata_status create(strata_solver draft, const strata_solver_options *options,
                            strata_solver **solver)
{
    TRACE("solver set-up");
    TRY(READ_STRUCT(options, &draft.options));
    TRY(check_reserved(draft.options.reserved, "options"));
    TRY(settle_options(&draft.options, draft.space.type));
    if (draft.given_precond != NULL) {
        TRY(check_precond(&draft));
    }
    void *memory = NULL;
    TRY(context_new_object(draft.context, sizeof draft, &memory));
    strata_solver *made = memory;
    *made = draft;
    made->arena.context = made->work.arena.context = draft.context;
    if (made->matrix != NULL) {
        made->matrix->references++;
    }
    if (made->given_precond != NULL) {
        made->given_precond->references++;
    }
    const strata_status status = ON_DEVICE(draft.context, set_up(made));
    if (status != STRATA_OK) {
        strata_solver_destroy(made);
        return status;
    }
    *solver = made;
    return STRATA_OK;
}

strata_status strata_solver_create(strata_matrix *matrix, strata_precond *precond,
                                   const strata_solver_options *options, strata_solver **solver)
{
    REQUIRE_GIVEN(solver);
    *solver = NULL;
    TRY(matrix_require_square(matrix, "a solver"));
    const strata_solver draft = {
        .context = matrix->context,
        .matrix = matrix,
        .given_precond = precond,
        .space = {.type = matrix->type, .length = matrix->pattern->csr.rows}};
    return create(draft, options, solver);
}

strata_status strata_solver_create_matrix_free(strata_context *context, strata_type type,
                                               const strata_operator *matrix,
                                               strata_precond *precond,
                                               const strata_solver_options *options,
                                               strata_solver **solver)
{
    REQUIRE_GIVEN(solver);
    *solver = NULL;
    REQUIRE_GIVEN(context);
    TRY(check_tag(type, STRATA_F32, "type"));
    REQUIRE_GIVEN(matrix);
    strata_solver draft = {.context = context, .given_precond = precond};
    TRY(READ_STRUCT(matrix, &draft.callers));
    TRY(check_count(draft.callers.rows, "rows"));
    REQUIRE(draft.callers.apply != NULL, "apply is NULL");
    draft.space = (Space){.type = type, .length = (int32_t)draft.callers.rows};
    return create(draft, options, solver);
}

void strata_solver_destroy(strata_solver *solver)
{
    if (solver != NULL) {
        bursts_forget(solver);
        choice_release(solver);
        arena_release(&solver->work.arena, STRATA_OK);
        arena_release(&solver->arena, STRATA_OK);
        strata_precond_destroy(solver->given_precond);
        strata_matrix_destroy(solver->matrix);
        context_free_object(solver->context, solver);
    }
}

static strata_status stage_vectors(strata_solver *solver, const void *b, const void *x)
{
    const size_t bytes = vector_bytes(solver);
    if (solver->staged_b == NULL) {
        solver->staged_b = arena_bytes(&solver->arena, bytes);
    }
    if (solver->staged_x == NULL) {
        solver->staged_x = arena_bytes(&solver->arena, bytes);
    }
    TRY(arena_status(&solver->arena));
    TRY(host_copy(solver->context, solver->staged_b, b, bytes));
    return solver->options.use_guess ? host_copy(solver->context, solver->staged_x, x, bytes)
                                     : STRATA_OK;
}

static strata_status solve(strata_solver *solver, strata_memory memory, const void *b, void *x,
                           strata_solve_report *report)
{
    TRACE("solve");
    TRY(context_refuse_capture(solver->context, "a solve"));
    solver->failure = STRATA_OK;
    if (memory == STRATA_DEVICE) {
        TRY(choice_solve(solver, b, x, report));
        return strata_context_synchronize(solver->context);
    }
    TRY(defer_failure(solver, stage_vectors(solver, b, x)));
    TRY(choice_solve(solver, solver->staged_b, solver->staged_x, report));
    return host_copy(solver->context, x, solver->staged_x, vector_bytes(solver));
}

strata_status strata_solver_solve(strata_solver *solver, strata_memory memory, const void *b,
                                  void *x, strata_solve_report *report)
{
    /* A report that is used again must not carry an earlier success through a failure. */
    strata_solve_report result = {0};
    TRY(WRITE_STRUCT(report, &result));
    REQUIRE_GIVEN(solver);
    const Space *space = &solver->space;
    TRY(check_values(solver->context, memory, space->type, b, space->length, "b"));
    TRY(check_values(solver->context, memory, space->type, x, space->length, "x"));
    TRY(check_apart(space->type, vector_argument("b", b, space->length),
                    vector_argument("x", x, space->length)));
    TRY(ON_DEVICE(solver->context, solve(solver, memory, b, x, &result)));
    return WRITE_STRUCT(report, &result);
}
