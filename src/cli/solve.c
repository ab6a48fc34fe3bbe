/* strata solve: A x = b. */
#include "facts.h"
#include "history.h"
#include "interrupt.h"
#include "progress.h"
#include "settings_options.h"
#include "solve_report.h"
#include "system.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Invocation *invocation;
    const char *settings;
    strata_op op;
    System system;
    FactFiles facts;
    History history;
    strata_solver *solver;
    SolveOutcome outcome;
} Solve;

static Outcome check_outputs(const Invocation *invocation)
{
    const char *out = option_text(invocation, "out");
    const char *history = option_text(invocation, "history");
    if (out == NULL && option_text(invocation, "keep-best") != NULL) {
        return COMPLAIN(BAD_INPUT, "--keep-best needs --out, to say where x goes");
    }
    if (out != NULL && history != NULL && is_same_output(out, history)) {
        return COMPLAIN(BAD_INPUT, "--out and --history are both %s; give each a file of its own",
                        out);
    }
    STEP(check_output_option(invocation, "history"));
    return check_output_option(invocation, "out");
}

static strata_status set_up(Solve *solve)
{
    const Invocation *invocation = solve->invocation;
    strata_solver_options options = {.size = sizeof options,
                                     .use_guess = solve->system.has_guess,
                                     .column_monitor =
                                         progress_is_shown() ? progress_monitor : NULL,
                                     .user = &solve->history,
                                     .monitor_may_lag = !progress_is_shown()};
    if (option_text(invocation, "history") != NULL) {
        options.column_monitor = history_monitor;
    }
    const strata_status status = strata_solver_create_from_settings(
        invocation->matrices[0], NULL, &options, solve->settings, &solve->solver);
    return status == STRATA_OK ? strata_context_synchronize(invocation->context) : status;
}

/* A failure is worse than a warning, and that than neither. */
static bool is_worse(const strata_solve_report *one, const strata_solve_report *other)
{
    const int rank = one->converged ? one->warning[0] != '\0' : 2;
    const int others_rank = other->converged ? other->warning[0] != '\0' : 2;
    return rank != others_rank ? rank > others_rank
                               : one->relative_residual > other->relative_residual;
}

static Outcome solve_columns(Solve *solve)
{
    const System *system = &solve->system;
    SolveOutcome *outcome = &solve->outcome;
    const int64_t rows = system->view.rows;
    outcome->width = system->b.host.width;
    outcome->columns = calloc((size_t)outcome->width, sizeof *outcome->columns);
    if (outcome->columns == NULL) {
        return COMPLAIN(NOT_SOLVED, "out of host memory for the reports");
    }
    outcome->columns->size = sizeof *outcome->columns;
    solve->history.has_columns = outcome->width > 1;
    CALL(strata_solver_solve_block(solve->solver, solve->op, STRATA_DEVICE, STRATA_COLUMN_MAJOR,
                                   outcome->width, system->b.device, rows, system->x.device, rows,
                                   outcome->columns));
    for (int64_t j = 0; j < outcome->width; j++) {
        if (j == 0 || is_worse(&outcome->columns[j], &outcome->result)) {
            outcome->result = outcome->columns[j];
        }
    }
    return SUCCEEDED;
}

static Outcome complain_of_failure(const SolveOutcome *outcome, const char *note)
{
    const strata_solve_report *result = &outcome->result;
    int64_t failures = 0;
    for (int64_t j = 0; j < outcome->width; j++) {
        failures += !outcome->columns[j].converged;
    }
    char subject[80] = "not converged";
    if (outcome->width > 1) {
        snprintf(subject, sizeof subject,
                 "not converged in %" PRId64 " of %" PRId64 " columns, the worst", failures,
                 outcome->width);
    }
    return COMPLAIN(NOT_SOLVED, "%s after %" PRId64 " iterations (%s)%s: %s", subject,
                    result->iterations, strata_reason_name(result->reason), note, result->advice);
}

/* x comes last, so that nothing can fail once its file has been replaced. */
static Outcome conclude(const Solve *solve)
{
    const Invocation *invocation = solve->invocation;
    const strata_solve_report *result = &solve->outcome.result;
    const char *history = option_text(invocation, "history");
    const char *out = option_text(invocation, "out");
    STEP(print_solve_report(invocation, &solve->system.view, &solve->outcome));
    if (history != NULL) {
        STEP(history_write(&solve->history, output_path(history)));
    }
    const char *note = "";
    if (out != NULL && (result->converged || option_text(invocation, "keep-best") != NULL)) {
        STEP(system_write_solution(invocation, &solve->system, out));
        note = ", but --out was written";
    } else if (out != NULL) {
        note = ", so --out was not written";
    }
    return result->converged ? SUCCEEDED : complain_of_failure(&solve->outcome, note);
}

static Outcome solve_system(Solve *solve)
{
    Invocation *invocation = solve->invocation;
    SolveOutcome *outcome = &solve->outcome;
    STEP(read_settings(invocation, &solve->settings));
    STEP(option_op(invocation, "transpose", "conjugate-transpose", &solve->op));
    STEP(check_outputs(invocation));
    clean_up_if_interrupted(invocation);
    STEP(system_read(invocation, &solve->system));
    STEP(read_facts(invocation, solve->system.view.rows, &solve->facts));
    STEP(system_prepare(invocation, &solve->system));
    STEP(state_facts(invocation, &solve->facts));
    free_facts(&solve->facts);

    progress_phase("setting up");
    const double start = milliseconds();
    const strata_status status = set_up(solve);
    outcome->setup_ms = milliseconds() - start;
    if (status == STRATA_ERROR_PIVOT || status == STRATA_ERROR_MISSING_DIAGONAL) {
        outcome->refusal = status == STRATA_ERROR_PIVOT ? "bad_pivot" : "missing_diagonal";
        outcome->result.settings = solve->settings;
        STEP(print_solve_report(invocation, &solve->system.view, outcome));
    }
    CALL(status);

    progress_phase("solving");
    STEP(solve_columns(solve));
    outcome->solve_ms = milliseconds() - start - outcome->setup_ms;
    return conclude(solve);
}

static Outcome run_solve(Invocation *invocation)
{
    Solve solve = {.invocation = invocation, .outcome.result.size = sizeof solve.outcome.result};
    const Outcome outcome = solve_system(&solve);
    strata_solver_destroy(solve.solver);
    system_free(invocation, &solve.system);
    free_facts(&solve.facts);
    free(solve.outcome.columns);
    history_free(&solve.history);
    return outcome;
}

static const Option solve_options[] = {
    {.name = "rhs",
     .value = "FILE",
     .help = "b, in one column or several. Like every dense file here, it is Matrix Market or a "
             "plain table of numbers. Default: the matrix file's or the gallery's own, or A v "
             "with v[k] = cos(k), plus i sin(2k) in a complex type."},
    {.name = "guess",
     .value = "FILE",
     .help = "The first x, for each column or for all. Default: the matrix file's own, or 0."},
    {.name = "transpose", .help = "Solve with the transpose of A."},
    {.name = "conjugate-transpose", .help = "Solve with the conjugate transpose of A."},
    {.name = "block-size",
     .value = "K",
     .help = "Each K consecutive rows are one node's unknowns. Default: found from the pattern."},
    {.name = "coordinates",
     .value = "FILE",
     .help = "A row for each node, in 2 or 3 columns. They give multigrid the rigid motions."},
    {.name = "near-null",
     .value = "FILE",
     .help = "Up to 16 columns that A nearly annihilates, for multigrid to keep."},
    {.name = "null-space",
     .value = "FILE",
     .help = "Up to 16 columns that A annihilates, or the word constant. They are projected out of "
             "x and, if A is Hermitian, out of b."},
    {.name = "fields",
     .value = "FILE",
     .help = "A column of 0 or 1 for each row, such as 1 for the pressures. Default: 1 "
             "where a saddle point's diagonal is zero."},
    {.name = "schur-matrix",
     .value = "FILE",
     .help =
         "Close to minus the Schur complement of field 1, such as the pressure's mass matrix over "
         "the viscosity."},
    {.name = "order",
     .value = "FILE",
     .help = "A column of the unknowns in their order of elimination, counting from 1 or from "
             "0. ilu and ic use it only with --ordering given."},
    {.name = "out", .value = "FILE", .help = "Write x here, if the solve converges."},
    {.name = "keep-best", .help = "Write --out even if it does not. The exit status is still 1."},
    {.name = "history",
     .value = "FILE",
     .help = "Write each iteration's relative residual here, as CSV."},
    {.name = "settings",
     .value = "TEXT",
     .is_single = true,
     .help =
         "The options below as key=value words, or @FILE for a file of them. A report's settings "
         "skip the search; strata settings lists the keys."},
    {0},
};

const Command solve_command = {
    .name = "solve",
    .operands = "MATRIX",
    .operand_count = 1,
    .summary = "Solve A x = b.",
    .options = solve_options,
    .more_options = settings_options,
    .run = run_solve,
};
