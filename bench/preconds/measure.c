#include "preconds/measure.h"

#include "core/compare.h"
#include "core/timing.h"
#include "ops/handles.h"
#include "ops/operations.h"
#include "ops/solve.h"

typedef struct {
    strata_solve_report report;
    strata_precond *precond;
} State;

static strata_method method_for(const Problem *problem)
{
    return problem_lacks(problem, NEEDS_SYMMETRIC_POSITIVE) == NULL ? STRATA_METHOD_CG
                                                                    : STRATA_METHOD_BICGSTAB;
}

bool configuration_suits(const Configuration *configuration, const Problem *problem)
{
    return configuration->use != (method_for(problem) == STRATA_METHOD_CG ? FOR_BICGSTAB : FOR_CG);
}

static bool set_up(Run *run)
{
    const Configuration *configuration = run->operation->settings;
    State *state = run->state;
    strata_precond_options options = configuration->options;
    options.size = sizeof options;
    return make_precond(&run->scope, run->fresh.matrix, configuration->kind, &options,
                        &state->precond);
}

static bool renew_and_set_up(Run *run)
{
    return renew_a(run) && set_up(run);
}

static bool solve(Run *run)
{
    const State *state = run->state;
    return solve_with(run, run->fresh.matrix, state->precond, method_for(run->problem),
                      JACOBI_ITERATIONS);
}

static bool time_solve(Run *run, Row *row)
{
    static const Side side = {
        .state_bytes = sizeof(State), .prepare = renew_and_set_up, .timed = solve};
    TRY(run_measure(run, &side));
    const State *state = run->state;
    row->solve_ms = run->ms;
    row->strata_bytes = run->strata_bytes;
    row->iterations = run->iterations;
    if (!state->report.converged) {
        row_judge(row, LEFT_OUT, "not converged (%s)", strata_reason_name(state->report.reason));
    }
    return check_claim(run, row);
}

static bool time_set_up(Run *run, Row *row)
{
    static const Side side = {.state_bytes = sizeof(State), .renew = renew_a, .timed = set_up};
    TRY(run_measure(run, &side));
    row->setup_ms = run->ms;
    return true;
}

static bool update(Run *run)
{
    const State *state = run->state;
    return SUCCEEDS(strata_precond_update(state->precond, run->fresh.matrix));
}

static bool time_update(Run *run, Row *row)
{
    static const Side side = {
        .state_bytes = sizeof(State), .prepare = renew_and_set_up, .timed = update};
    TRY(run_measure(run, &side));
    row->update_ms = run->ms;
    return true;
}

static bool time_part(const Run *model, bool (*part)(Run *run, Row *row), Row *row)
{
    Run run = run_like(model, 0);
    const bool timed = part(&run, row);
    run_release(&run);
    return timed;
}

Row measure_configuration(const Device *device, const Configuration *configuration,
                          const Problem *problem, bool once)
{
    const Operation operation = {
        .name = configuration->name, .needs = NEEDS_SQUARE, .width = 1, .settings = configuration};
    const Run model = {.device = device, .operation = &operation, .problem = problem, .once = once};
    Row row = row_start(&operation, problem);
    row.method = strata_method_name(method_for(problem));
    if (row.verdict != COUNTED) {
        return row;
    }
    /* The solve goes first: its own set-up grows the pool for the timed one. */
    if (time_part(&model, time_solve, &row) && time_part(&model, time_set_up, &row) &&
        time_part(&model, time_update, &row)) {
        row.strata_ms = row.setup_ms + row.solve_ms;
    } else {
        row_judge_failure(&row, problem);
    }
    return row;
}
