#include "krylov/solve.h"

#include "core/transfer.h"
#include "krylov/cycle.h"
#include "krylov/methods.h"
#include "krylov/operations.h"
#include "krylov/residual.h"

/* If a retry converges by its recursive residual, yet the true one does not fall by this factor,
 * the attainable accuracy has been reached. */
static const double worthwhile_reduction = 0.5;
/* A restart that reduces the residual by less than this has stagnated: the next would repeat it. */
static const double stalled_reduction = 1 - 1e-7;

/* CG's residual often rises while its error falls, so the x of a cycle that only ran out of
 * iterations is kept even if its residual is larger. So is the x at which a monitor stopped. */
static bool accepts_larger_residual(const Run *run, strata_reason reason)
{
    const Solve *solve = run->solve;
    return reason == STRATA_REASON_ITERATION_LIMIT &&
           (solve->halted ||
            (solve->krylov->method->needs_symmetry && !run->too_slow && !solve->keeps_best));
}

/* Keeps a cycle's x unless that is worse than the last, as on a singular system. */
static strata_status judge_cycle(Run *run)
{
    Solve *solve = run->solve;
    Krylov *krylov = solve->krylov;
    void *next_x = krylov->space.correction;
    TRY(project_out(krylov, solve->null_space, next_x));
    double residual = 0;
    double x_norm = 0;
    TRY(measure_iterate(solve, next_x, &residual, &x_norm));
    if (!isfinite(x_norm) || !isfinite(residual)) {
        run->reason = STRATA_REASON_NON_FINITE;
    } else if (residual <= solve->residual || accepts_larger_residual(run, run->reason)) {
        solve->residual = residual;
        return device_copy(krylov->context, solve->x, next_x, vector_bytes(krylov));
    }
    return solve_resume(solve);
}

/* Whether the run is over, and why. `reduction` is the true residual after its latest cycle over
 * the one before it. */
static bool is_over(const Run *run, double reduction, RunEnd *end)
{
    const strata_reason last = run->reason;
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

static strata_status conclude_cycle(Run *run, RunEnd *end)
{
    const Solve *solve = run->solve;
    const double before = solve->residual;
    TRY(judge_cycle(run));
    update_forecast(run, solve->residual);
    run->is_over = is_over(run, solve->residual / before, end);
    run->retrying |= run->reason == STRATA_REASON_CONVERGED;
    end->iterations = solve->iterations - run->first_iteration;
    end->forecast = run->forecast.remaining;
    return STRATA_OK;
}

strata_status solves_run(Solve *const *solves, int32_t count, double switch_threshold, RunEnd *ends)
{
    Run runs[MOST_COLUMNS];
    bool was_overrun[MOST_COLUMNS] = {false};
    int32_t left = 0;
    for (int32_t j = 0; j < count; j++) {
        runs[j] = (Run){.solve = solves[j],
                        .switch_threshold = switch_threshold,
                        .first_iteration = solves[j]->iterations,
                        .least_residual = solves[j]->residual,
                        .forecast = forecast_start(solves[j]->residual),
                        .reason = STRATA_REASON_ITERATION_LIMIT};
        ends[j] = (RunEnd){0};
        runs[j].is_over = is_over(&runs[j], 0, &ends[j]);
        left += !runs[j].is_over;
    }
    while (left > 0) {
        TRY(run_cycles(runs, count));
        for (int32_t j = 0; j < count; j++) {
            was_overrun[j] = runs[j].is_over;
            if (!runs[j].is_over) {
                TRY(conclude_cycle(&runs[j], &ends[j]));
                left -= runs[j].is_over;
            }
        }
    }
    /* Later shared products have overwritten the residual vectors of columns that converged
     * early. */
    for (int32_t j = 0; j < count; j++) {
        if (was_overrun[j] && ends[j].reason == STRATA_REASON_CONVERGED &&
            solves[j]->residual != 0) {
            TRY(solve_resume(solves[j]));
        }
    }
    return STRATA_OK;
}

strata_status solve_run(Solve *solve, double switch_threshold, RunEnd *end)
{
    return solves_run(&solve, 1, switch_threshold, end);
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

/* Galerkin's guess for CG may have a larger residual than it had, though its error is smaller. */
static strata_status improve_guess(Solve *solve)
{
    Krylov *krylov = solve->krylov;
    void *guess = krylov->space.correction;
    const bool is_definite = krylov->method == krylov_method(STRATA_METHOD_CG);
    TRY(device_copy(krylov->context, guess, solve->x, vector_bytes(krylov)));
    TRY(history_improve(solve->history, krylov, is_definite, work_vector(krylov, 0), guess));
    double residual = 0;
    TRY(find_true_residual(solve, guess, &residual));
    if (!(residual < (is_definite ? INFINITY : solve->residual))) {
        return solve_resume(solve);
    }
    solve->residual = residual;
    return device_copy(krylov->context, solve->x, guess, vector_bytes(krylov));
}

strata_status solve_begin(Solve *solve)
{
    Krylov *krylov = solve->krylov;
    TRY(agree_across_ranks(solve));
    TRY(vector_norm(krylov, solve->b, &solve->b_norm));
    solve->target = fmax(solve->rtol * solve->b_norm, solve->atol);
    if (solve->use_guess && solve->b_norm != 0) {
        TRY(project_out(krylov, solve->null_space, solve->x));
        TRY(solve_resume(solve));
    } else {
        solve->residual = solve->b_norm;
        TRY(device_fill(krylov->context, solve->x, 0, vector_bytes(krylov)));
        TRY(device_copy(krylov->context, work_vector(krylov, 0), solve->b, vector_bytes(krylov)));
    }
    if (solve->history != NULL && solve->history->count > 0 && solve->residual > solve->target) {
        TRY(improve_guess(solve));
    }
    return tell_monitor(solve, 0, solve->residual);
}
