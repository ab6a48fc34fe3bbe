/* Every solve starts from the plan's first attempt, whatever worked for the solves before it. The
 * preconditioners that they set up are kept, though (cache.c). Each later attempt goes on from the
 * x that the one before it left. */
#include "solver/search.h"

#include "krylov/methods.h"
#include "krylov/workspace.h"

/* The attempt that is returned to at the end has this times the iteration limit as its threshold.
 */
static const double last_threshold_factor = 4;

static Constraints constraints_of(const Search *search, Settings *resolved)
{
    *resolved = search->settings;
    if (resolved->rtol == AUTO) {
        resolved->rtol = scalar_traits(search->krylov.a.type).default_rtol;
    }
    return (Constraints){
        .settings = resolved,
        .pattern = search->matrix != NULL ? &search->matrix->pattern->csr : NULL,
        .given_precond = search->given_precond != NULL ? &search->given_precond->settings : NULL,
        .precond_varies = search->given_inverse.varies};
}

/* A replayed graph changes the values without a word, so a captured update counts as a change. */
static bool plan_is_current(const Search *search)
{
    const strata_matrix *matrix = search->matrix;
    return search->cache.epoch > 0 &&
           (matrix == NULL || (search->version == matrix->version && !matrix->update_was_captured));
}

static strata_status make_plan(Search *search, Constraints constraints)
{
    if (plan_is_current(search)) {
        return STRATA_OK;
    }
    const strata_matrix *matrix = search->matrix;
    ValueStatistics statistics = {0};
    if (matrix != NULL && choice_needs_statistics(constraints)) {
        TRY(matrix->context->backend->values->measure(
            matrix->context, matrix->type, matrix->pattern->csr, matrix->values, &statistics));
    }
    search->version = matrix != NULL ? matrix->version : 0;
    search->cache.epoch++;
    return choose_plan(constraints, &statistics, &search->plan);
}

static strata_status set_up(Search *search, const Attempt *attempt)
{
    strata_precond *precond = search->given_precond;
    if (attempt->precond.kind != AUTO && attempt->precond.kind != STRATA_PRECOND_NONE) {
        TRY(cache_prepare(&search->cache, attempt, &precond));
    }
    TRY(workspace_select(&search->krylov, krylov_method(attempt->method),
                         precond != NULL ? &precond->inverse : &search->given_inverse));
    search->precond = precond;
    return STRATA_OK;
}

/* Sets up the first attempt from *index on that can be, and leaves its index there, or the count.
 * One for which there is no memory is passed over too, unless it is a cheap one at the start. */
static strata_status set_up_from(Search *search, bool under_way, int *index)
{
    for (; *index < search->plan.count; ++*index) {
        const Attempt *attempt = &search->plan.attempts[*index];
        const strata_status status = set_up(search, attempt);
        const bool is_optional = under_way || attempt->has_set_up;
        const bool passes_over = (is_refusal(status) && search->chooses_precond) ||
                                 (status == STRATA_ERROR_OUT_OF_MEMORY && is_optional);
        if (!passes_over) {
            return status;
        }
        account_refusal(&search->account, attempt, status);
    }
    return STRATA_OK;
}

static strata_status set_up_first(Search *search, Constraints constraints, int *index)
{
    TRY(make_plan(search, constraints));
    account_begin(&search->account, search->plan.findings);
    *index = 0;
    return set_up_from(search, false, index);
}

strata_status search_create(Search *search)
{
    Settings resolved;
    const Constraints constraints = constraints_of(search, &resolved);
    search->cache.matrix = search->matrix;
    search->cache.krylov = &search->krylov;
    search->chooses_precond = precond_is_automatic(constraints);
    search->cache.remembers_refusals = search->chooses_precond;
    TRY(workspace_create(&search->krylov));
    int index = 0;
    return set_up_first(search, constraints, &index);
}

void search_release(Search *search)
{
    cache_release(&search->cache);
    workspace_release(&search->krylov);
}

/* One solve's way through the plan. */
typedef struct {
    Search *search;
    Solve solve;
    strata_solve_report *report;
    Settings ran;  /* Those of the latest attempt, */
    RunEnd end;    /* and how it ended. */
    int stagnated; /* Attempts that ended at the attainable accuracy. */

    /* Of the attempts that were abandoned as too slow, the cheapest to finish. */
    const Attempt *cheapest;
    double cheapest_cost;
} Progress;

/* Fills in what the report says of the preconditioner that is set up. */
static strata_status describe_precond(Progress *progress)
{
    strata_precond *precond = progress->search->precond;
    PrecondSettings *used = &progress->ran.precond;
    strata_pivot_report pivots = {0};
    *used = settings_default().precond;
    used->kind = STRATA_PRECOND_NONE;
    if (precond != NULL) {
        TRY(precond_check(precond, &pivots, used));
    }
    strata_solve_report *report = progress->report;
    report->precond = precond;
    report->precond_kind = (strata_precond_kind)used->kind;
    report->fill = used->fill;
    report->relative_shift = pivots.relative_shift;
    report->inserted_diagonals = pivots.inserted_diagonals;
    report->replaced_pivots = pivots.replaced_pivots;
    return STRATA_OK;
}

/* Runs the attempt that is set up. */
static strata_status run(Progress *progress, const Attempt *attempt, double switch_threshold)
{
    Search *search = progress->search;
    Solve *solve = &progress->solve;
    progress->ran.method = progress->report->method = attempt->method;
    const double first_residual = solve->residual;
    TRY(solve_run(solve, switch_threshold, &progress->end));
    const RunEnd end = progress->end;
    account_run(&search->account, solve, progress->report, end);
    cache_note_run(&search->cache, search->precond, solve, first_residual, end);
    progress->stagnated += end.at_attainable_accuracy;
    const bool within_reach = end.too_slow && end.forecast <= (double)solve->limit;
    if (within_reach && end.forecast * attempt->iteration_cost < progress->cheapest_cost) {
        progress->cheapest = attempt;
        progress->cheapest_cost = end.forecast * attempt->iteration_cost;
    }
    return STRATA_OK;
}

static strata_status resume(Progress *progress, const Attempt *attempt, double switch_threshold)
{
    TRY(describe_precond(progress));
    TRY(solve_resume(&progress->solve));
    return run(progress, attempt, switch_threshold);
}

/* Whether no further attempt should be made. An unstable preconditioner can keep the true residual
 * from following the method's own. Once two attempts stagnate so, the matrix's conditioning is the
 * limit. */
static bool is_settled(const Progress *progress)
{
    const Solve *solve = &progress->solve;
    return progress->end.reason == STRATA_REASON_CONVERGED || !isfinite(solve->residual) ||
           !isfinite(solve->b_norm) || solve->halted || solve->iterations >= solve->limit ||
           progress->stagnated > 1;
}

/* Whether the way that the latest attempt ended shows that another would do no better. */
static bool rules_out(const Progress *progress, const Attempt *other)
{
    /* If CG met a negative curvature, and M cannot be the cause, A is indefinite. */
    if (progress->end.reason == STRATA_REASON_INDEFINITE) {
        const strata_precond *precond = progress->search->precond;
        return other->method == STRATA_METHOD_CG &&
               (precond == NULL || !precond->kind->may_be_indefinite);
    }
    /* If pivots are zero even with fill, the rows need exchanging, and more fill will not help. */
    const bool needs_pivoting = progress->report->fill > 0 && progress->report->replaced_pivots > 0;
    return needs_pivoting && other->precond.fill > 0 && progress->search->chooses_precond;
}

static strata_status make_attempts(Progress *progress, int index)
{
    Search *search = progress->search;
    const Plan *plan = &search->plan;
    TRY(run(progress, &plan->attempts[index], plan->attempts[index].switch_threshold));
    while (!is_settled(progress) && index < plan->count) {
        do {
            index++;
        } while (index < plan->count && rules_out(progress, &plan->attempts[index]));
        TRY(set_up_from(search, true, &index));
        if (index < plan->count) {
            TRY(resume(progress, &plan->attempts[index], plan->attempts[index].switch_threshold));
        }
    }
    if (is_settled(progress) || progress->cheapest == NULL) {
        return STRATA_OK;
    }
    TRY(set_up(search, progress->cheapest));
    return resume(progress, progress->cheapest,
                  last_threshold_factor * (double)progress->solve.limit);
}

/* Text cannot name a callback, nor make a preconditioner without a matrix. */
static const char *write_settings(Search *search, Settings ran)
{
    if (search->matrix == NULL || search->given_inverse.varies) {
        ran.precond.kind = AUTO;
    }
    settings_write(&ran, &search->report_text);
    return search->report_text.text;
}

strata_status search_solve(Search *search, const void *b, void *x, strata_solve_report *report)
{
    Settings resolved;
    const Constraints constraints = constraints_of(search, &resolved);
    int index = 0;
    TRY(set_up_first(search, constraints, &index));
    Progress progress = {.search = search,
                         .solve = {.krylov = &search->krylov,
                                   .b = b,
                                   .x = x,
                                   .use_guess = resolved.use_guess,
                                   .rtol = resolved.rtol,
                                   .atol = resolved.atol,
                                   .limit = resolved.max_iterations,
                                   .keeps_best = search->chooses_precond},
                         .report = report,
                         .ran = search->settings,
                         .cheapest_cost = INFINITY};
    TRY(ranks_defer_failure(&search->krylov.ranks, describe_precond(&progress)));
    TRY(solve_begin(&progress.solve));
    TRY(make_attempts(&progress, index));
    cache_end_solve(&search->cache, search->precond, !is_settled(&progress));

    report->reason = progress.end.reason;
    report->converged = report->reason == STRATA_REASON_CONVERGED;
    report->iterations = progress.solve.iterations;
    report->residual = progress.solve.residual;
    report->relative_residual = relative_residual(&progress.solve, progress.solve.residual);
    report->account = search->account.text;
    report->advice = advice_after(progress.end, search->krylov.a.type, search->chooses_precond);
    report->settings = write_settings(search, progress.ran);
    return STRATA_OK;
}
