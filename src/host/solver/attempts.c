#include "solver/attempts.h"

#include "krylov/consistency.h"
#include "krylov/methods.h"

/* The attempt that is returned to at the end has this times the iteration limit as its threshold.
 */
static const double last_threshold_factor = 4;

/* A restart that is too short stalls, so each try at a longer one is a large step. */
enum { RESTART_GROWTH = 4 };
/* Its basis may have so many values: 4 GB in f64. */
static const double most_basis_values = 5e8;
/* A still longer one is tried only if the residual fell to this part. */
static const double promising_reduction = 0.9;

/* The search for a left null vector needs twice a solve's digits, and some room to spare. */
enum { NULL_SEARCH_FACTOR = 4, LEAST_NULL_SEARCH = 200 };

/* Fills in what the report says of the attempt that is set up. */
static strata_status describe(Progress *progress, const Attempt *attempt)
{
    strata_precond *precond = progress->search->precond;
    PrecondSettings *used = &progress->ran.precond;
    strata_pivot_report pivots = {0};
    progress->latest = *attempt;
    progress->ran.method = attempt->method;
    progress->ran.restart = attempt->restart;
    *used = settings_default().precond;
    used->kind = STRATA_PRECOND_NONE;
    strata_solve_report *report = progress->report;
    report->method = attempt->method;
    if (precond != NULL) {
        TRY(precond_check(precond, &pivots, used));
    }
    report->precond = precond;
    report->precond_kind = (strata_precond_kind)used->kind;
    report->fill = used->fill;
    report->relative_shift = pivots.relative_shift;
    report->inserted_diagonals = pivots.inserted_diagonals;
    report->replaced_pivots = pivots.replaced_pivots;
    return STRATA_OK;
}

strata_status attempts_begin(Progress *progress)
{
    Search *search = progress->search;
    TRY(search_begin(search, &progress->order, &progress->index));
    progress->ran = search->settings;
    progress->cheapest.figure = progress->best.figure = progress->best_gmres.figure = INFINITY;
    return ranks_defer_failure(&search->krylov.ranks,
                               describe(progress, &progress->order.attempts[progress->index]));
}

static bool may_be_spoiled(const strata_precond *precond)
{
    return precond != NULL && precond->kind->is_complete && precond->was_updated;
}

/* The least figure wins, and the later of equals. */
static void consider(const Progress *progress, double figure, Pick *pick)
{
    if (figure <= pick->figure) {
        *pick = (Pick){progress->latest, figure};
    }
}

static strata_status run_once(Progress *progress)
{
    Search *search = progress->search;
    Solve *solve = &progress->solve;
    const Attempt *attempt = &progress->latest;
    const double first_residual = solve->residual;
    TRY(solve_run(solve, attempt->switch_threshold, &progress->end));
    const RunEnd end = progress->end;
    account_run(&search->account, solve, progress->report, &progress->ran.precond, end);
    cache_note_run(&search->cache, search->precond, solve, first_residual, end);
    progress->stagnated += end.at_attainable_accuracy;
    if (end.too_slow && end.forecast <= (double)solve->limit && !may_be_spoiled(search->precond)) {
        consider(progress, end.forecast * attempt->iteration_cost, &progress->cheapest);
    }
    consider(progress, solve->residual / first_residual, &progress->best);
    if (krylov_method(attempt->method)->bases > 0 && end.reason == STRATA_REASON_STAGNATION &&
        !end.at_attainable_accuracy) {
        consider(progress, solve->residual / first_residual, &progress->best_gmres);
    }
    return STRATA_OK;
}

/* Runs the attempt that is set up. A complete factorization takes its pivots from the values that
 * it analysed, so if it fails with later ones, it is made again. */
static strata_status run(Progress *progress)
{
    Search *search = progress->search;
    TRY(run_once(progress));
    const strata_precond *precond = search->precond;
    progress->has_spoiled_precond = may_be_spoiled(precond) && precond == search->given_precond;
    if (is_settled(progress) || !may_be_spoiled(precond) || progress->has_spoiled_precond) {
        return STRATA_OK;
    }
    account_note(&search->account, "new values have spoiled its matching, so it matches again");
    cache_discard(&search->cache, precond);
    progress->report->precond = search->precond = NULL;
    const strata_status status = search_set_up(search, &progress->latest);
    if (search->chooses_precond && (is_refusal(status) || status == STRATA_ERROR_OUT_OF_MEMORY)) {
        account_refusal(&search->account, &progress->latest, status);
        return STRATA_OK;
    }
    TRY(status);
    TRY(describe(progress, &progress->latest));
    TRY(solve_resume(&progress->solve));
    return run_once(progress);
}

static strata_status resume(Progress *progress, const Attempt *attempt)
{
    TRY(describe(progress, attempt));
    TRY(solve_resume(&progress->solve));
    return run(progress);
}

/* An unstable preconditioner can keep the true residual from following the method's own. Once two
 * attempts stagnate so, the matrix's conditioning is the limit. */
bool is_settled(const Progress *progress)
{
    const Solve *solve = &progress->solve;
    return progress->end.reason == STRATA_REASON_CONVERGED || !isfinite(solve->residual) ||
           !isfinite(solve->b_norm) || solve->halted || solve->iterations >= solve->limit ||
           progress->stagnated > 1 || progress->report->is_inconsistent;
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

/* Meeting a limit of the user's own is no sign of it, nor is rounding that leaves a small residual.
 */
static bool may_be_inconsistent(const Progress *progress)
{
    const Search *search = progress->search;
    const Solve *solve = &progress->solve;
    const RunEnd end = progress->end;
    const double small = sqrt(machine_epsilon(search->krylov.a.type)) * solve->b_norm;
    return end.reason != STRATA_REASON_CONVERGED && isfinite(solve->residual) && !solve->halted &&
           !solve->ignores_rounding && !progress->report->is_inconsistent &&
           search->matrix != NULL && !search->given_inverse.varies &&
           progress->best.attempt.method != STRATA_METHOD_AUTO &&
           (end.reason != STRATA_REASON_ITERATION_LIMIT ||
            search->settings.max_iterations == AUTO) &&
           !(end.at_attainable_accuracy && solve->residual < small);
}

/* If the attempt cannot be set up again, the question stays open. */
static strata_status check_consistency(Progress *progress, const Attempt *attempt)
{
    if (!may_be_inconsistent(progress)) {
        return STRATA_OK;
    }
    Search *search = progress->search;
    const strata_op op = search->krylov.op;
    const bool is_symmetric = krylov_method(attempt->method)->needs_symmetry;
    const strata_op transposed =
        is_symmetric == (op == STRATA_PLAIN) ? STRATA_PLAIN : STRATA_TRANSPOSED;
    const int64_t limit =
        (int64_t)fmin((double)(LEAST_NULL_SEARCH + NULL_SEARCH_FACTOR * progress->solve.iterations),
                      (double)progress->solve.limit);
    strata_precond *reported = search->precond;
    bool is_inconsistent = false;
    strata_status status = search_set_up(search, attempt);
    if (status == STRATA_OK) {
        status = find_inconsistency(&progress->solve, transposed, limit, &is_inconsistent);
    }
    search->precond = reported;
    if (is_inconsistent) {
        progress->report->is_inconsistent = 1;
        account_note(&search->account, "A is singular, and b is inconsistent");
    }
    /* A system that was inconsistent by less than the tolerance has been solved on the way. */
    if (progress->solve.residual <= progress->solve.target) {
        progress->end = (RunEnd){.reason = STRATA_REASON_CONVERGED};
        TRY(solve_resume(&progress->solve));
        account_note(&search->account, "converged without the part of b that is outside the range");
    }
    return is_refusal(status) || status == STRATA_ERROR_OUT_OF_MEMORY ? STRATA_OK : status;
}

static strata_status follow_plan(Progress *progress)
{
    const Plan *order = &progress->order;
    int *index = &progress->index;
    while (!is_settled(progress) && *index < order->count) {
        /* That is how CG ends on such a system, and for it the check needs no transposes. */
        const strata_reason reason = progress->end.reason;
        if (progress->latest.method == STRATA_METHOD_CG && *index + 1 < order->count &&
            (reason == STRATA_REASON_BREAKDOWN || reason == STRATA_REASON_INDEFINITE)) {
            TRY(check_consistency(progress, &progress->latest));
        }
        if (is_settled(progress)) {
            break;
        }
        do {
            ++*index;
        } while (*index < order->count && rules_out(progress, &order->attempts[*index]));
        TRY(search_set_up_from(progress->search, order, true, index));
        if (*index < order->count) {
            TRY(resume(progress, &order->attempts[*index]));
        }
    }
    return STRATA_OK;
}

/* A longer restart shows its worth only at the end of its first cycle, so no forecast before that
 * can pass this threshold. */
static strata_status lengthen_restart(Progress *progress)
{
    Search *search = progress->search;
    const double rows = search->krylov.a.rows;
    const double longest = fmin(search->krylov.longest_restart, most_basis_values / rows);
    Attempt attempt = progress->best_gmres.attempt;
    while (!is_settled(progress) && attempt.method != STRATA_METHOD_AUTO &&
           attempt.restart < fmin(floor(longest), rows)) {
        attempt.restart = (int32_t)fmin(RESTART_GROWTH * attempt.restart, longest);
        attempt.switch_threshold = FORECAST_HORIZON * attempt.restart;
        const strata_status status = search_set_up(search, &attempt);
        if (status == STRATA_ERROR_OUT_OF_MEMORY || is_refusal(status)) {
            account_refusal(&search->account, &attempt, status);
            return STRATA_OK;
        }
        TRY(status);
        account_note(&search->account, "the restart is lengthened");
        const double before = progress->solve.residual;
        TRY(resume(progress, &attempt));
        /* A basis as long as the rows is never restarted. */
        if (progress->solve.residual > promising_reduction * before && rows > longest) {
            break;
        }
    }
    return STRATA_OK;
}

static strata_status return_to_cheapest(Progress *progress)
{
    Attempt attempt = progress->cheapest.attempt;
    if (is_settled(progress) || attempt.method == STRATA_METHOD_AUTO) {
        return STRATA_OK;
    }
    attempt.switch_threshold = last_threshold_factor * (double)progress->solve.limit;
    TRY(search_set_up(progress->search, &attempt));
    return resume(progress, &attempt);
}

strata_status attempts_make(Progress *progress)
{
    TRY(run(progress));
    TRY(follow_plan(progress));
    TRY(return_to_cheapest(progress));
    TRY(check_consistency(progress, &progress->best.attempt));
    return lengthen_restart(progress);
}
