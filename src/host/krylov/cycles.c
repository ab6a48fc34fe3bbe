#include "krylov/cycles.h"

#include "core/transfer.h"
#include "krylov/bursts.h"
#include "krylov/operations.h"

/* A method's residual drifts from the true one. When it claims the target and the true one misses,
 * the next cycle aims at least this far below its own start, */
static const double retry_reduction = 0.1;
/* and a cycle that claims its aim without getting the true residual this far has met the floor that
 * rounding sets. */
static const double worthwhile_reduction = 0.5;
/* A restart that gains less than this would be repeated all but exactly by the next. */
static const double stalled_reduction = 1 - 1e-7;

/* Storing A x can hide a residual of about one rounding unit of b. Within this many, that matters.
 */
static const double doubtful_units = 16;

typedef struct {
    Solve *solve;
    double patience;
    int64_t first_iteration;
    double least_residual;
    Forecast forecast;
    bool abandoned;
    bool retrying;
} Stage;

/* For work between cycles, which no stop affects. */
static Cycle outside_cycle(const Solve *solve)
{
    return (Cycle){solve->solver, solve->solver->space, 0};
}

/* Only a matrix of f32 values has a wider type in which to settle the doubt. */
static bool is_doubtful_success(const Solve *solve, double residual)
{
    const strata_matrix *matrix = solve->solver->matrix;
    return matrix != NULL && matrix->type == STRATA_F32 && residual <= solve->target &&
           solve->target < doubtful_units * rounding_unit(STRATA_F32) * solve->b_norm;
}

/* Leaves b - A x in work vector 0. */
static strata_status find_residual(const Solve *solve, const void *x, double *residual)
{
    const Cycle cycle = outside_cycle(solve);
    void *r = work_vector(solve->solver, 0);
    TRY(multiply(&cycle, x, r, NULL, STEP_NONE));
    TRY(combine(&cycle, (Combination){.out = r, .terms = {{1, NULL, solve->b}, {-1, NULL, r}}}));
    TRY(vector_norm(solve->solver, r, residual));
    if (!is_doubtful_success(solve, *residual)) {
        return STRATA_OK;
    }
    const strata_matrix *matrix = solve->solver->matrix;
    const FineResidual fine = {matrix->pattern->csr, matrix->values, x, solve->b, r};
    TRY(matrix->context->backend->vector->fine_residual(matrix->context, fine));
    return vector_norm(solve->solver, r, residual);
}

static strata_status tell_monitor(Solve *solve, double residual)
{
    const strata_solver_options *options = &solve->solver->options;
    double stops =
        options->monitor != NULL &&
        options->monitor(options->user, solve->iterations, relative_residual(solve, residual)) != 0;
    if (solve->monitored) {
        TRY(sum_over_ranks(solve->solver, &stops, 1));
    }
    solve->halted = stops != 0;
    return STRATA_OK;
}

static void consult_forecast(Stage *stage, double residual)
{
    const Solve *solve = stage->solve;
    const double reachable = rounding_unit(solve->solver->space.type) * solve->b_norm;
    stage->least_residual = fmin(stage->least_residual, residual);
    stage->abandoned |=
        forecast_exceeds(&stage->forecast, solve->iterations - stage->first_iteration,
                         stage->least_residual, fmax(solve->target, reachable), stage->patience);
}

/* The cycle's count at its next forecast, or at its limit. */
static int32_t next_pause(const Stage *stage, const Recurrence *state)
{
    const int64_t left = stage->first_iteration + stage->forecast.due - stage->solve->iterations;
    const int64_t bursts = (state->iterations + left + LONGEST_BURST - 1) / LONGEST_BURST;
    const int64_t pause = bursts * LONGEST_BURST;
    return isfinite(stage->patience) && pause < state->limit ? (int32_t)pause : state->limit;
}

static Recurrence first_state(const Stage *stage)
{
    const Solve *solve = stage->solve;
    const strata_solver *solver = solve->solver;
    const bool has_basis = solver->method->bases > 0;
    const int64_t room = has_basis ? solver->options.restart : INT32_MAX;
    const int64_t left = solve->limit - solve->iterations;
    Recurrence state = {.epsilon = rounding_unit(solver->space.type),
                        .limit = (int32_t)(left < room ? left : room),
                        .least_residual = 1};
    state.target = fmax(solve->target / solve->residual, state.epsilon);
    if (stage->retrying) {
        state.target = fmin(state.target, retry_reduction);
    }
    if (has_basis) {
        state.gmres = solver->work.gmres;
    }
    return state;
}

static strata_status begin_cycle(const Solve *solve, const Recurrence *state)
{
    const strata_solver *solver = solve->solver;
    const Cycle cycle = outside_cycle(solve);
    TRY(host_copy(solver->context, solver->space.state, state, sizeof *state));
    TRY(device_fill(solver->context, solver->space.correction, 0, vector_bytes(solver)));
    /* Split in two, the factor is finite even for a subnormal norm. */
    const bool tiny = !isfinite(1 / solve->residual);
    void *r = work_vector(solver, 0);
    const Combination normalize = {
        .out = r, .terms = {{1 / (tiny ? sqrt(solve->residual) : solve->residual), NULL, r}}};
    for (int k = 0; k <= tiny; k++) {
        TRY(combine(&cycle, normalize));
    }
    return solver->method->begin != NULL ? solver->method->begin(&cycle) : STRATA_OK;
}

/* Enqueues some iterations, and waits to see the state after them. */
static strata_status advance(Stage *stage, Recurrence *state)
{
    Solve *solve = stage->solve;
    strata_solver *solver = solve->solver;
    const int32_t before = state->iterations;
    const int32_t pause = next_pause(stage, state);
    TRY(bursts_enqueue(solver, state, pause));
    TRY(host_copy(solver->context, state, solver->space.state, sizeof *state));
    solve->iterations += state->iterations - before;
    if (state->iterations == pause && !state->stopped) {
        consult_forecast(stage, state->least_residual * solve->residual);
    }
    return state->iterations > before ? tell_monitor(solve, state->residual * solve->residual)
                                      : STRATA_OK;
}

/* Leaves the next x where the correction was. A cycle that is cut short from outside ends as if at
 * its limit. */
static strata_status run_cycle(Stage *stage, strata_reason *reason)
{
    Solve *solve = stage->solve;
    const strata_solver *solver = solve->solver;
    Recurrence state = first_state(stage);
    TRY(begin_cycle(solve, &state));
    while (!state.stopped && !solve->halted && !stage->abandoned) {
        TRY(advance(stage, &state));
    }
    *reason = state.stopped ? state.reason : STRATA_REASON_ITERATION_LIMIT;

    Cycle cycle = outside_cycle(solve);
    cycle.iteration = state.iterations;
    if (solver->method->finish != NULL && state.iterations > 0) {
        TRY(solver->method->finish(&cycle));
    }
    void *next_x = solver->space.correction;
    return combine(&cycle,
                   (Combination){.out = next_x,
                                 .terms = {{1, NULL, solve->x}, {solve->residual, NULL, next_x}}});
}

/* CG's residual often rises while its error falls, so a cycle that merely ends is not held to it.
 */
static bool may_lose_ground(const Stage *stage, strata_reason reason)
{
    const bool failed =
        reason != STRATA_REASON_CONVERGED && reason != STRATA_REASON_ITERATION_LIMIT;
    return !failed && (stage->solve->halted || !(stage->abandoned || stage->solve->keeps_best));
}

/* Runs a cycle, and keeps its x unless that is ruined, as it can be on a singular system. */
static strata_status try_cycle(Stage *stage, strata_reason *reason)
{
    Solve *solve = stage->solve;
    strata_solver *solver = solve->solver;
    const void *next_x = solver->space.correction;
    TRY(run_cycle(stage, reason));
    double residual = 0;
    double x_norm = 0;
    TRY(find_residual(solve, next_x, &residual));
    TRY(vector_norm(solver, next_x, &x_norm));
    if (!isfinite(x_norm) || !isfinite(residual)) {
        *reason = STRATA_REASON_NON_FINITE;
    } else if (residual <= solve->residual || may_lose_ground(stage, *reason)) {
        solve->residual = residual;
        return device_copy(solver->context, solve->x, next_x, vector_bytes(solver));
    }
    return solve_resume(solve);
}

/* Whether the stage is over, and why, given why its last cycle ended and what that did to the true
 * residual. */
static bool is_over(const Stage *stage, strata_reason last, double reduction, StageEnd *end)
{
    const Solve *solve = stage->solve;
    const bool claimed = last == STRATA_REASON_CONVERGED;
    /* After a breakdown that gained something, a new shadow residual or basis may go further. */
    const bool may_go_on = claimed || last == STRATA_REASON_ITERATION_LIMIT ||
                           (last == STRATA_REASON_BREAKDOWN && reduction < stalled_reduction);
    const bool stalled = claimed ? stage->retrying && reduction >= worthwhile_reduction
                                 : reduction >= stalled_reduction;
    if (!isfinite(solve->residual) || !isfinite(solve->b_norm)) {
        end->reason = STRATA_REASON_NON_FINITE;
    } else if (solve->residual <= solve->target) {
        end->reason = STRATA_REASON_CONVERGED;
    } else if (!may_go_on) {
        end->reason = last;
    } else if (solve->halted) {
        end->reason = STRATA_REASON_STOPPED;
    } else if (solve->iterations >= solve->limit) {
        end->reason = STRATA_REASON_ITERATION_LIMIT;
    } else if (stalled || stage->abandoned) {
        end->reason = STRATA_REASON_STAGNATION;
        end->at_rounding_floor = stalled && claimed;
        end->abandoned = stage->abandoned;
    } else {
        return false;
    }
    return true;
}

strata_status solve_run_stage(Solve *solve, double patience, StageEnd *end)
{
    Stage stage = {.solve = solve,
                   .patience = patience,
                   .first_iteration = solve->iterations,
                   .least_residual = solve->residual,
                   .forecast = forecast_start(solve->residual)};
    *end = (StageEnd){0};
    strata_reason last = STRATA_REASON_ITERATION_LIMIT;
    double reduction = 0;
    while (!is_over(&stage, last, reduction, end)) {
        stage.retrying |= last == STRATA_REASON_CONVERGED;
        const double before = solve->residual;
        TRY(try_cycle(&stage, &last));
        reduction = solve->residual / before;
        consult_forecast(&stage, solve->residual);
    }
    end->iterations = solve->iterations - stage.first_iteration;
    end->forecast = stage.forecast.needed;
    return STRATA_OK;
}

strata_status solve_resume(Solve *solve)
{
    return find_residual(solve, solve->x, &solve->residual);
}

/* The ranks learn what they must all know to act alike. */
static strata_status agree_on_terms(Solve *solve)
{
    strata_solver *solver = solve->solver;
    double rows_and_monitors[] = {solver->space.length, solver->options.monitor != NULL};
    TRY(sum_over_ranks(solver, rows_and_monitors, 2));
    solve->monitored = rows_and_monitors[1] != 0;
    const int64_t limit = solver->options.max_iterations;
    solve->limit = limit != 0 ? limit : default_limit(rows_and_monitors[0]);
    return STRATA_OK;
}

strata_status solve_begin(Solve *solve)
{
    strata_solver *solver = solve->solver;
    TRY(agree_on_terms(solve));
    TRY(vector_norm(solver, solve->b, &solve->b_norm));
    solve->target = fmax(solver->options.rtol * solve->b_norm, solver->options.atol);
    if (solver->options.use_guess && solve->b_norm != 0) {
        TRY(solve_resume(solve));
    } else {
        solve->residual = solve->b_norm;
        TRY(device_fill(solver->context, solve->x, 0, vector_bytes(solver)));
        TRY(device_copy(solver->context, work_vector(solver, 0), solve->b, vector_bytes(solver)));
    }
    return tell_monitor(solve, solve->residual);
}
