#include "krylov/solve.h"

#include "core/transfer.h"
#include "krylov/batches.h"
#include "krylov/operations.h"
#include "krylov/residual.h"

#include <stdlib.h>

/* A method's recursive residual drifts from the true one. When it meets the target and the true one
 * misses, the method restarts from the true one, as in iterative refinement. That cycle aims at
 * least this far below its own start. */
static const double retry_reduction = 0.1;
/* If it meets its aim and the true residual falls by less than this, no more accuracy is to be had.
 */
static const double worthwhile_reduction = 0.5;
/* A restart that gains less than this would be repeated all but exactly by the next. */
static const double stalled_reduction = 1 - 1e-7;

typedef struct {
    Solve *solve;
    double switch_threshold;
    int64_t first_iteration;
    double least_residual;
    Forecast forecast;
    bool too_slow;
    bool retrying;  /* The recursive residual has met the target before. */
    bool has_scale; /* choose_identity_scale has run. */
} Run;

static strata_status find_residual(const Solve *solve, const void *x, double *residual)
{
    return find_true_residual(solve->krylov, solve->b, solve->b_norm, x, solve->target, residual);
}

static strata_status tell_monitor(Solve *solve, double residual)
{
    const Krylov *krylov = solve->krylov;
    double stops =
        krylov->monitor != NULL && krylov->monitor(krylov->monitor_user, solve->iterations,
                                                   relative_residual(solve, residual)) != 0;
    if (solve->monitored) {
        TRY(ranks_sum(&solve->krylov->ranks, &stops, 1));
    }
    solve->halted = stops != 0;
    return STRATA_OK;
}

static void update_forecast(Run *run, double residual)
{
    const Solve *solve = run->solve;
    const double reachable = machine_epsilon(solve->krylov->space.type) * solve->b_norm;
    run->least_residual = fmin(run->least_residual, residual);
    run->too_slow |= forecast_exceeds(&run->forecast, solve->iterations - run->first_iteration,
                                      run->least_residual, fmax(solve->target, reachable),
                                      run->switch_threshold);
}

/* The cycle's count at its next forecast, or at its limit. */
static int32_t next_forecast(const Run *run, const Recurrence *state)
{
    const int64_t left = run->first_iteration + run->forecast.due - run->solve->iterations;
    const int64_t batches = (state->iterations + left + LONGEST_BATCH - 1) / LONGEST_BATCH;
    const int64_t pause = batches * LONGEST_BATCH;
    return isfinite(run->switch_threshold) && pause < state->limit ? (int32_t)pause : state->limit;
}

static Recurrence first_state(const Run *run)
{
    const Solve *solve = run->solve;
    const Krylov *krylov = solve->krylov;
    const bool has_basis = krylov->method->bases > 0;
    int64_t room = has_basis ? krylov->restart : INT32_MAX;
    /* A retry that aims past the target may meet the target and never its aim. So it stops to look
     * once it has doubled the run's iterations. */
    if (run->retrying && solve->target / solve->residual > retry_reduction) {
        room = (int64_t)fmin(
            (double)room, fmax((double)(solve->iterations - run->first_iteration), LONGEST_BATCH));
    }
    const int64_t left = solve->limit - solve->iterations;
    Recurrence state = {.epsilon = machine_epsilon(krylov->space.type),
                        .limit = (int32_t)(left < room ? left : room),
                        .least_residual = 1};
    state.target = fmax(solve->target / solve->residual, state.epsilon);
    if (run->retrying) {
        state.target = fmin(state.target, retry_reduction);
    }
    if (has_basis) {
        state.gmres = krylov->gmres;
    }
    return state;
}

/* With no preconditioner to undo it, the square of A's scale can overflow or underflow. So if
 * |A r| is far from 1, M^-1 becomes the power of two that undoes it, which changes no rounding. */
static strata_status choose_identity_scale(Krylov *krylov)
{
    double preconditioned_ranks = !krylov->m->is_diagonal || krylov->m->diagonal != NULL;
    TRY(ranks_sum(&krylov->ranks, &preconditioned_ranks, 1));
    if (preconditioned_ranks > 0) {
        return STRATA_OK;
    }
    const Cycle cycle = outside_cycle(krylov);
    double gain = 0;
    TRY(multiply(&cycle, work_vector(krylov, 0), work_vector(krylov, 1), NULL, STEP_NONE));
    TRY(vector_norm(krylov, work_vector(krylov, 1), &gain));
    const int harmless = ilogb(scalar_traits(krylov->a.type).largest) / 4;
    const int exponent = isnormal(gain) ? ilogb(gain) : 0;
    /* It is even, since MINRES takes its root. */
    const double scale = abs(exponent) > harmless ? ldexp(1, -(exponent / 2 * 2)) : 1;
    if (scale != krylov->identity_scale) {
        batches_forget(krylov);
        krylov->identity_scale = scale;
    }
    return STRATA_OK;
}

/* Scales the residual to norm 1, and starts the method on it. */
static strata_status begin_cycle(Run *run, const Recurrence *state)
{
    const Solve *solve = run->solve;
    Krylov *krylov = solve->krylov;
    const Cycle cycle = outside_cycle(solve->krylov);
    TRY(host_copy(krylov->context, krylov->space.state, state, sizeof *state));
    TRY(device_fill(krylov->context, krylov->space.correction, 0, vector_bytes(krylov)));
    /* Split in two, the factor is finite even for a subnormal norm. */
    const bool tiny = !isfinite(1 / solve->residual);
    void *r = work_vector(krylov, 0);
    const Combination normalize = {
        .out = r, .terms = {{1 / (tiny ? sqrt(solve->residual) : solve->residual), NULL, r}}};
    for (int k = 0; k <= tiny; k++) {
        TRY(combine(&cycle, normalize));
    }
    if (krylov->method->squares_scale && !run->has_scale) {
        TRY(choose_identity_scale(krylov));
        run->has_scale = true;
    }
    return krylov->method->begin != NULL ? krylov->method->begin(&cycle) : STRATA_OK;
}

/* Enqueues some iterations, and waits to see the state after them. */
static strata_status advance(Run *run, Recurrence *state)
{
    Solve *solve = run->solve;
    Krylov *krylov = solve->krylov;
    const int32_t before = state->iterations;
    const int32_t pause = next_forecast(run, state);
    TRY(batches_enqueue(krylov, state, pause));
    TRY(host_copy(krylov->context, state, krylov->space.state, sizeof *state));
    solve->iterations += state->iterations - before;
    if (state->iterations == pause && !state->stopped) {
        update_forecast(run, state->least_residual * solve->residual);
    }
    return state->iterations > before ? tell_monitor(solve, state->residual * solve->residual)
                                      : STRATA_OK;
}

/* Leaves the next x where the correction was. A cycle that is cut short from outside ends as if at
 * its limit. */
static strata_status run_cycle(Run *run, strata_reason *reason)
{
    Solve *solve = run->solve;
    const Krylov *krylov = solve->krylov;
    Recurrence state = first_state(run);
    TRY(begin_cycle(run, &state));
    while (!state.stopped && !solve->halted && !run->too_slow) {
        TRY(advance(run, &state));
    }
    *reason = state.stopped ? state.reason : STRATA_REASON_ITERATION_LIMIT;

    Cycle cycle = outside_cycle(solve->krylov);
    cycle.iteration = state.iterations;
    if (krylov->method->finish != NULL && state.iterations > 0) {
        TRY(krylov->method->finish(&cycle));
    }
    void *next_x = krylov->space.correction;
    return combine(&cycle,
                   (Combination){.out = next_x,
                                 .terms = {{1, NULL, solve->x}, {solve->residual, NULL, next_x}}});
}

/* CG's residual often rises while its error falls, so the x of a cycle that only ran out of
 * iterations is kept even if its residual is larger. */
static bool accepts_larger_residual(const Run *run, strata_reason reason)
{
    const bool failed =
        reason != STRATA_REASON_CONVERGED && reason != STRATA_REASON_ITERATION_LIMIT;
    return !failed && (run->solve->halted || !(run->too_slow || run->solve->keeps_best));
}

/* Runs a cycle, and keeps its x unless that is worse than the last, as on a singular system. */
static strata_status try_cycle(Run *run, strata_reason *reason)
{
    Solve *solve = run->solve;
    Krylov *krylov = solve->krylov;
    const void *next_x = krylov->space.correction;
    TRY(run_cycle(run, reason));
    double residual = 0;
    double x_norm = 0;
    TRY(find_residual(solve, next_x, &residual));
    TRY(vector_norm(krylov, next_x, &x_norm));
    if (!isfinite(x_norm) || !isfinite(residual)) {
        *reason = STRATA_REASON_NON_FINITE;
    } else if (residual <= solve->residual || accepts_larger_residual(run, *reason)) {
        solve->residual = residual;
        return device_copy(krylov->context, solve->x, next_x, vector_bytes(krylov));
    }
    return solve_resume(solve);
}

/* Whether the run is over, and why. `last` is why its latest cycle ended, and `reduction` the true
 * residual after that cycle over the one before it. */
static bool is_over(const Run *run, strata_reason last, double reduction, RunEnd *end)
{
    const Solve *solve = run->solve;
    const bool claimed = last == STRATA_REASON_CONVERGED;
    /* After a breakdown that gained something, a new shadow residual or basis may go further. */
    const bool may_go_on = claimed || last == STRATA_REASON_ITERATION_LIMIT ||
                           (last == STRATA_REASON_BREAKDOWN && reduction < stalled_reduction);
    const bool stalled = claimed ? run->retrying && reduction >= worthwhile_reduction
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
    } else if (stalled || run->too_slow) {
        end->reason = STRATA_REASON_STAGNATION;
        end->at_attainable_accuracy = stalled && claimed;
        end->too_slow = run->too_slow;
    } else {
        return false;
    }
    return true;
}

strata_status solve_run(Solve *solve, double switch_threshold, RunEnd *end)
{
    Run run = {.solve = solve,
               .switch_threshold = switch_threshold,
               .first_iteration = solve->iterations,
               .least_residual = solve->residual,
               .forecast = forecast_start(solve->residual)};
    *end = (RunEnd){0};
    strata_reason last = STRATA_REASON_ITERATION_LIMIT;
    double reduction = 0;
    while (!is_over(&run, last, reduction, end)) {
        run.retrying |= last == STRATA_REASON_CONVERGED;
        const double before = solve->residual;
        TRY(try_cycle(&run, &last));
        reduction = solve->residual / before;
        update_forecast(&run, solve->residual);
    }
    end->iterations = solve->iterations - run.first_iteration;
    end->forecast = run.forecast.remaining;
    return STRATA_OK;
}

strata_status solve_resume(Solve *solve)
{
    return find_residual(solve, solve->x, &solve->residual);
}

/* All ranks need the same limit, and must all know if any has a monitor that may stop them. */
static strata_status agree_across_ranks(Solve *solve)
{
    Krylov *krylov = solve->krylov;
    double rows_and_monitors[] = {krylov->space.length, krylov->monitor != NULL};
    TRY(ranks_sum(&krylov->ranks, rows_and_monitors, 2));
    solve->monitored = rows_and_monitors[1] != 0;
    if (solve->limit < 0) {
        solve->limit = default_limit(rows_and_monitors[0]);
    }
    return STRATA_OK;
}

strata_status solve_begin(Solve *solve)
{
    Krylov *krylov = solve->krylov;
    TRY(agree_across_ranks(solve));
    TRY(vector_norm(krylov, solve->b, &solve->b_norm));
    solve->target = fmax(solve->rtol * solve->b_norm, solve->atol);
    if (solve->use_guess && solve->b_norm != 0) {
        TRY(solve_resume(solve));
    } else {
        solve->residual = solve->b_norm;
        TRY(device_fill(krylov->context, solve->x, 0, vector_bytes(krylov)));
        TRY(device_copy(krylov->context, work_vector(krylov, 0), solve->b, vector_bytes(krylov)));
    }
    return tell_monitor(solve, solve->residual);
}
