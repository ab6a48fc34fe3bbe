#include "krylov/cycle.h"

#include "core/transfer.h"
#include "krylov/batches.h"
#include "krylov/operations.h"

#include <stdlib.h>

/* A method's recursive residual drifts from the true one. When it meets the target and the true one
 * misses, the method restarts from the true one, as in iterative refinement. That cycle aims at
 * least this far below its own start. */
static const double retry_reduction = 0.1;

/* A cycle goes back to an earlier iterate whose residual is below this part of its last one. */
static const double slightly_better = 0.99;
/* It takes this if another attempt follows, or if CG or MINRES only ran out of iterations: what
 * they minimise has fallen all the way. */
static const double clearly_better = 0.1;

strata_status tell_monitor(Solve *solve, int64_t iteration, double residual)
{
    const Krylov *krylov = solve->krylov;
    if (!solve->monitored) {
        return STRATA_OK;
    }
    double stops =
        krylov->monitor != NULL &&
        krylov->monitor(krylov->monitor_user, iteration, relative_residual(solve, residual)) != 0;
    TRY(ranks_sum(&solve->krylov->ranks, &stops, 1));
    solve->halted = stops != 0;
    return STRATA_OK;
}

void update_forecast(Run *run, double residual)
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
                        .is_bilinear = krylov->method->is_bilinear,
                        .least_residual = 1};
    state.target = fmax(solve->target / solve->residual, state.epsilon);
    if (run->retrying) {
        state.target = fmin(state.target, retry_reduction);
    }
    if (krylov->monitor != NULL) {
        state.residuals = ((Logged *)krylov->space.state)->residuals;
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
    Logged seen = {0};
    TRY(host_copy(krylov->context, &seen, krylov->space.state,
                  krylov->monitor != NULL ? sizeof seen : sizeof seen.state));
    *state = seen.state;
    solve->iterations += state->iterations - before;
    if (state->iterations == pause && !state->stopped) {
        update_forecast(run, state->least_residual * solve->residual);
    }
    for (int32_t k = before; k < state->iterations && !solve->halted; k++) {
        TRY(tell_monitor(solve, solve->iterations - state->iterations + k + 1,
                         seen.residuals[(k + 1) % RECENT_RESIDUALS] * solve->residual));
    }
    return STRATA_OK;
}

static bool has_lost_ground(const Run *run, const Recurrence *state)
{
    const bool only_ran_out = state->reason == STRATA_REASON_ITERATION_LIMIT &&
                              run->solve->krylov->method->needs_symmetry && !run->solve->keeps_best;
    const double part = run->too_slow || only_ran_out ? clearly_better : slightly_better;
    return !run->solve->keeps_last && !run->solve->halted && state->best_iteration > 0 &&
           !(state->least_residual >= part * state->residual);
}

/* The same launches give the same iterates, so the best one is made again. Saving each new best
 * would slow every solve that succeeds. These iterations are not counted. */
static strata_status repeat_to_best(Run *run, Recurrence first, Recurrence *state)
{
    Krylov *krylov = run->solve->krylov;
    first.limit = state->best_iteration;
    *state = first;
    TRY(solve_resume(run->solve));
    TRY(begin_cycle(run, state));
    while (!state->stopped) {
        TRY(batches_enqueue(krylov, state, state->limit));
        TRY(host_copy(krylov->context, state, krylov->space.state, sizeof *state));
    }
    return STRATA_OK;
}

strata_status run_cycle(Run *run, strata_reason *reason)
{
    Solve *solve = run->solve;
    const Krylov *krylov = solve->krylov;
    const Recurrence first = first_state(run);
    Recurrence state = first;
    TRY(begin_cycle(run, &state));
    while (!state.stopped && !solve->halted && !run->too_slow) {
        TRY(advance(run, &state));
    }
    *reason = state.stopped ? state.reason : STRATA_REASON_ITERATION_LIMIT;
    if (has_lost_ground(run, &state)) {
        TRY(repeat_to_best(run, first, &state));
    }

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
