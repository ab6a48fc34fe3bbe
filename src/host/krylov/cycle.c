#include "krylov/cycle.h"

#include "core/transfer.h"
#include "krylov/batches.h"
#include "krylov/operations.h"

#include <stdlib.h>
#include <string.h>

/* A method's recursive residual drifts from the true one. When it meets the target and the true one
 * misses, the method restarts from the true one, as in iterative refinement. That cycle aims at
 * least this far below its own start. */
static const double retry_reduction = 0.1;

/* A shared pass covers every column from the first that iterates to the last. Once that is over
 * this many times those that iterate, they go on one by one. */
enum { MOST_SPAN_PER_COLUMN = 3 };

/* A cycle that fails returns an earlier iterate, if that one's residual is below this fraction of
 * the last one's. */
static const double slightly_better = 0.99;
/* The fraction is this instead if another attempt follows, or if CG or MINRES only reached the
 * iteration limit: the norm that they minimise is least at the last iterate. */
static const double clearly_better = 0.1;

strata_status tell_monitor(Solve *solve, int64_t iteration, double residual)
{
    const Krylov *krylov = solve->krylov;
    if (!solve->monitored) {
        return STRATA_OK;
    }
    double stops =
        krylov->monitor != NULL && krylov->monitor(krylov->monitor_user, solve->column, iteration,
                                                   relative_residual(solve, residual)) != 0;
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
    /* A retry aims below the target, and may meet the target without ever meeting that aim. So the
     * true residual is checked once the run's iterations have doubled. */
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

static void set_identity_scale(Krylov *krylov, double scale)
{
    if (scale != krylov->identity_scale) {
        batches_forget(krylov);
        krylov->identity_scale = scale;
    }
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
    set_identity_scale(krylov, abs(exponent) > harmless ? ldexp(1, -(exponent / 2 * 2)) : 1);
    return STRATA_OK;
}

/* Scales the residual to norm 1, and starts the method on it. */
static strata_status begin_cycle(Run *run)
{
    run->state = run->first;
    const Solve *solve = run->solve;
    Krylov *krylov = solve->krylov;
    const Cycle cycle = outside_cycle(solve->krylov);
    TRY(device_copy(krylov->context, krylov->space.state, &run->first, sizeof run->first));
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

static bool is_iterating(const Run *run)
{
    const bool is_cut_short = run->solve->halted || (run->too_slow && !run->is_repeating);
    return !run->is_over && !run->state.stopped && !is_cut_short;
}

/* The runs from the first that is iterating to the last. */
typedef struct {
    Run *runs;
    int32_t count;
    int32_t iterating;
} Range;

static Range iterating_range(Run *runs, int32_t count)
{
    Range range = {0};
    for (Run *run = runs; run < runs + count; run++) {
        if (is_iterating(run)) {
            range.runs = range.iterating++ == 0 ? run : range.runs;
            range.count = (int32_t)(run - range.runs) + 1;
        }
    }
    return range;
}

/* The fraction of the required digits that a cycle has gained. */
static double share_done(const Run *run)
{
    return log(run->state.least_residual) / log(run->state.target);
}

/* Enqueues what the slowest column is likely to need, but not past any column's next forecast. */
static strata_status enqueue(Range range)
{
    const Run *slowest = range.runs;
    int32_t pause = INT32_MAX;
    for (const Run *run = range.runs; run < range.runs + range.count; run++) {
        if (is_iterating(run)) {
            const int32_t own =
                run->is_repeating ? run->state.limit : next_forecast(run, &run->state);
            pause = own < pause ? own : pause;
            slowest = share_done(run) < share_done(slowest) ? run : slowest;
        }
    }
    const bool shares = range.count <= MOST_SPAN_PER_COLUMN * range.iterating;
    for (int32_t j = 0; j < (shares ? 1 : range.count); j++) {
        if (!shares && !is_iterating(&range.runs[j])) {
            continue;
        }
        Krylov *krylov = range.runs[j].solve->krylov;
        batches_span(krylov, shares ? range.count - 1 : 0);
        TRY(batches_enqueue(krylov, &slowest->state, pause));
    }
    return STRATA_OK;
}

/* Several states are gathered on the device first, since each copy to the host is a wait. */
static strata_status read_states(Range range, Logged *seen)
{
    const Krylov *krylov = range.runs->solve->krylov;
    strata_context *context = krylov->context;
    if (range.count == 1) {
        return host_copy(context, seen, krylov->space.state,
                         krylov->monitor != NULL ? sizeof *seen : sizeof seen->state);
    }
    const Dense states = {krylov->space.state, 1,
                          (int64_t)(krylov->space.column_bytes / sizeof(double))};
    const Dense gathered = {krylov->gathered_states, 1, sizeof *seen / sizeof(double)};
    TRY(context->backend->vector->scale_rows(context, STRATA_F64, (int32_t)gathered.column_stride,
                                             range.count, NULL, states, gathered));
    return host_copy(context, seen, gathered.values, sizeof *seen * (size_t)range.count);
}

/* Sets a group column's stop flag, so that shared passes skip it. */
static strata_status stop_on_device(const Run *run)
{
    const Krylov *krylov = run->solve->krylov;
    int32_t *stopped = &krylov->space.state->stopped;
    const bool is_in_group = krylov->space.column_bytes > 0;
    return is_in_group ? device_fill(krylov->context, stopped, 1, sizeof *stopped) : STRATA_OK;
}

static strata_status record_state(Run *run, const Logged *seen)
{
    Solve *solve = run->solve;
    Recurrence *state = &run->state;
    const int32_t before = state->iterations;
    const int32_t pause = next_forecast(run, state);
    *state = seen->state;
    solve->iterations += state->iterations - before;
    if (state->iterations == pause && !state->stopped) {
        update_forecast(run, state->least_residual * solve->residual);
    }
    for (int32_t k = before; k < state->iterations && !solve->halted; k++) {
        TRY(tell_monitor(solve, solve->iterations - state->iterations + k + 1,
                         seen->residuals[(k + 1) % RECENT_RESIDUALS] * solve->residual));
    }
    return STRATA_OK;
}

/* Enqueues some iterations, and waits to see the states after them. */
static strata_status advance(Range range)
{
    Logged seen[MOST_COLUMNS];
    memset(seen, 0, sizeof *seen * (size_t)range.count);
    TRY(enqueue(range));
    TRY(read_states(range, seen));
    for (int32_t j = 0; j < range.count; j++) {
        Run *run = &range.runs[j];
        if (is_iterating(run) && run->is_repeating) {
            run->state = seen[j].state;
        } else if (is_iterating(run)) {
            TRY(record_state(run, &seen[j]));
            TRY(run->too_slow || run->solve->halted ? stop_on_device(run) : STRATA_OK);
        }
    }
    return STRATA_OK;
}

static bool has_better_iterate(const Run *run)
{
    const Recurrence *state = &run->state;
    const bool only_ran_out = state->reason == STRATA_REASON_ITERATION_LIMIT &&
                              run->solve->krylov->method->needs_symmetry && !run->solve->keeps_best;
    const double part = run->too_slow || only_ran_out ? clearly_better : slightly_better;
    return !run->solve->keeps_last && !run->solve->halted && state->best_iteration > 0 &&
           (!run->is_repeating || state->best_iteration < state->limit) &&
           !(state->least_residual >= part * state->residual);
}

static strata_status iterate(Run *runs, int32_t count)
{
    for (Range range; (range = iterating_range(runs, count)).count > 0;) {
        TRY(advance(range));
    }
    return STRATA_OK;
}

static strata_status form_next_x(const Run *run)
{
    Solve *solve = run->solve;
    const Krylov *krylov = solve->krylov;
    const Recurrence *state = &run->state;
    Cycle cycle = outside_cycle(solve->krylov);
    cycle.iteration = state->iterations;
    if (krylov->method->finish != NULL && state->iterations > 0) {
        TRY(krylov->method->finish(&cycle));
    }
    void *next_x = krylov->space.correction;
    return combine(&cycle,
                   (Combination){.out = next_x,
                                 .terms = {{1, NULL, solve->x}, {solve->residual, NULL, next_x}}});
}

/* A shared pass has one M, so the first column's identity scale is that of all. */
static strata_status begin_cycles(Run *runs, int32_t count)
{
    const Krylov *leader = NULL;
    for (Run *run = runs; run < runs + count; run++) {
        if (run->is_over) {
            TRY(stop_on_device(run));
            continue;
        }
        if (leader != NULL) {
            set_identity_scale(run->solve->krylov, leader->identity_scale);
            run->has_scale = true;
        }
        run->first = first_state(run);
        TRY(begin_cycle(run));
        leader = leader != NULL ? leader : run->solve->krylov;
    }
    return STRATA_OK;
}

/* Ends a cycle, or runs it again up to its best iterate, which the same launches reproduce. Saving
 * each new best would slow every solve that succeeds. Repeated iterations are not counted. */
static strata_status end_or_repeat(Run *run)
{
    run->is_repeating = has_better_iterate(run);
    if (!run->is_repeating) {
        return form_next_x(run);
    }
    run->first.limit = run->state.best_iteration;
    TRY(solve_resume(run->solve));
    return begin_cycle(run);
}

/* A column's rounding depends on which others share its passes, so a repeat may find a still
 * earlier best iterate. */
strata_status run_cycles(Run *runs, int32_t count)
{
    TRY(begin_cycles(runs, count));
    TRY(iterate(runs, count));
    bool repeats = false;
    for (Run *run = runs; run < runs + count; run++) {
        if (!run->is_over) {
            run->reason = run->state.stopped ? run->state.reason : STRATA_REASON_ITERATION_LIMIT;
            TRY(end_or_repeat(run));
            repeats |= run->is_repeating;
        }
    }
    while (repeats) {
        TRY(iterate(runs, count));
        repeats = false;
        for (Run *run = runs; run < runs + count; run++) {
            TRY(run->is_repeating ? end_or_repeat(run) : STRATA_OK);
            repeats |= run->is_repeating;
        }
    }
    return STRATA_OK;
}
