/* strata solve: A x = b. */
#include "facts.h"
#include "history.h"
#include "interrupt.h"
#include "progress.h"
#include "settings_options.h"
#include "solve_report.h"
#include "system.h"

#include <inttypes.h>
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

static strata_status (*const solve_by_op[])(strata_solver *, strata_memory, const void *, void *,
                                            strata_solve_report *) = {
    [STRATA_PLAIN] = strata_solver_solve,
    [STRATA_TRANSPOSED] = strata_solver_solve_transposed,
    [STRATA_CONJUGATE_TRANSPOSED] = strata_solver_solve_conjugate_transposed,
};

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
                                     .monitor = progress_is_shown() ? progress_monitor : NULL,
                                     .user = &solve->history,
                                     .monitor_may_lag = !progress_is_shown()};
    if (option_text(invocation, "history") != NULL) {
        options.monitor = history_monitor;
    }
    const strata_status status = strata_solver_create_from_settings(
        invocation->matrices[0], NULL, &options, solve->settings, &solve->solver);
    return status == STRATA_OK ? strata_context_synchronize(invocation->context) : status;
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
    return result->converged
               ? SUCCEEDED
               : COMPLAIN(NOT_SOLVED, "not converged after %" PRId64 " iterations (%s)%s: %s",
                          result->iterations, strata_reason_name(result->reason), note,
                          result->advice);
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
    STEP(read_facts(invocation, &solve->facts));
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
    CALL(solve_by_op[solve->op](solve->solver, STRATA_DEVICE, solve->system.b.device,
                                solve->system.x.device, &outcome->result));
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
    history_free(&solve.history);
    return outcome;
}

static const Option solve_options[] = {
    {.name = "rhs",
     .value = "FILE",
     .help = "b. Default: the matrix file's or the gallery's own, or A v with v[k] = cos(k), "
             "plus i sin(2k) in a complex type."},
    {.name = "guess",
     .value = "FILE",
     .help = "The first x. Default: the matrix file's own, or 0."},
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
     .help =
         "A Matrix Market column of 0 or 1 for each row, such as 1 for the pressures. Default: 1 "
         "where a saddle point's diagonal is zero."},
    {.name = "schur-matrix",
     .value = "FILE",
     .help =
         "Close to minus the Schur complement of field 1, such as the pressure's mass matrix over "
         "the viscosity."},
    {.name = "order",
     .value = "FILE",
     .help = "A Matrix Market column of the unknowns in their order of elimination, counting from "
             "1. ilu and ic use it only with --ordering given."},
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
