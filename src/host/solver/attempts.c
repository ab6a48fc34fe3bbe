#include "solver/attempts.h"

#include "krylov/consistency.h"
#include "krylov/methods.h"

/* When the plan ends, the cheapest abandoned attempt is resumed. Its switch threshold is this times
 * the iteration limit. */
static const double last_threshold_factor = 4;

/* A restart that is too short stalls, so each try at a longer one is a large step. */
enum { RESTART_GROWTH = 4 };
/* The most values in a lengthened basis: 4 GB in f64. */
static const double most_basis_values = 5e8;
/* A still longer restart is tried only if the last one reduced the residual to this fraction. */
static const double promising_reduction = 0.9;

/* The search for a left null vector needs twice a solve's digits, and some room to spare. */
enum { NULL_SEARCH_FACTOR = 4, LEAST_NULL_SEARCH = 200 };

/* Columns that make an attempt together. */
typedef struct {
    int32_t count;
    Progress *columns[MOST_COLUMNS];
} ColumnSet;

static ColumnSet alone(Progress *progress)
{
    return (ColumnSet){1, {progress}};
}

const strata_precond *precond_of(const Progress *progress)
{
    return search_still_has(progress->search, progress->report->precond);
}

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
    TRY(search_begin(search, &progress->order, &progress->index, &progress->account));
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

static strata_status note_run(Progress *progress, double first_residual, RunEnd end)
{
    Search *search = progress->search;
    Solve *solve = &progress->solve;
    const Attempt *attempt = &progress->latest;
    progress->end = end;
    account_run(&progress->account, solve, progress->report, &progress->ran.precond, end);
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
    return end.reason == STRATA_REASON_CONVERGED
               ? find_scaled_residual(solve, end.reason, &progress->report->scaled_residual)
               : STRATA_OK;
}

/* Runs several columns in the group's workspaces, or a single one in the solver's own. */
static strata_status run_in_step(Search *search, Progress *const *columns, int32_t count,
                                 bool begins)
{
    Solve *solves[MOST_COLUMNS] = {NULL};
    double first_residuals[MOST_COLUMNS];
    for (int32_t j = 0; j < count; j++) {
        solves[j] = &columns[j]->solve;
        solves[j]->krylov = count > 1 ? &search->group.columns[j] : &search->krylov;
        TRY(begins ? solve_begin(solves[j]) : solve_resume(solves[j]));
        first_residuals[j] = solves[j]->residual;
    }
    RunEnd ends[MOST_COLUMNS];
    TRY(solves_run(solves, count, columns[0]->latest.switch_threshold, ends));
    for (int32_t j = 0; j < count; j++) {
        TRY(note_run(columns[j], first_residuals[j], ends[j]));
        solves[j]->krylov = &search->krylov;
    }
    return STRATA_OK;
}

/* As many at once as there is memory for. */
static strata_status run_once(ColumnSet set, bool begins)
{
    Search *search = set.columns[0]->search;
    int32_t most = set.count;
    TRY(group_select(&search->group, &search->krylov, &most));
    for (int32_t done = 0; done < set.count; done += most) {
        const int32_t left = set.count - done;
        TRY(run_in_step(search, set.columns + done, left < most ? left : most, begins));
    }
    return STRATA_OK;
}

static strata_status describe_all(ColumnSet set, Attempt attempt)
{
    for (int32_t j = 0; j < set.count; j++) {
        TRY(describe(set.columns[j], &attempt));
    }
    return STRATA_OK;
}

/* Runs the attempt that is set up. A complete factorization takes its pivots from the values that
 * it analysed, so if it fails with later ones, it is made again. */
static strata_status run(ColumnSet set, bool begins)
{
    Search *search = set.columns[0]->search;
    const Attempt *attempt = &set.columns[0]->latest;
    TRY(run_once(set, begins));
    const strata_precond *precond = search->precond;
    ColumnSet failed = {0};
    for (int32_t j = 0; j < set.count; j++) {
        Progress *progress = set.columns[j];
        progress->has_spoiled_precond = may_be_spoiled(precond) && precond == search->given_precond;
        if (!is_settled(progress) && may_be_spoiled(precond) && !progress->has_spoiled_precond) {
            account_note(&progress->account,
                         "new values have spoiled its matching, so it matches again");
            progress->report->precond = NULL;
            failed.columns[failed.count++] = progress;
        }
    }
    if (failed.count == 0) {
        return STRATA_OK;
    }
    cache_discard(&search->cache, precond);
    search->precond = NULL;
    const strata_status status = search_set_up(search, attempt);
    if (search->chooses_precond && (is_refusal(status) || status == STRATA_ERROR_OUT_OF_MEMORY)) {
        for (int32_t j = 0; j < failed.count; j++) {
            account_refusal(&failed.columns[j]->account, attempt, status);
        }
        return STRATA_OK;
    }
    TRY(status);
    TRY(describe_all(failed, *attempt));
    return run_once(failed, false);
}

static strata_status resume(ColumnSet set, const Attempt *attempt)
{
    TRY(describe_all(set, *attempt));
    return run(set, false);
}

/* An unstable preconditioner can keep the true residual from following the method's own. Once two
 * attempts stagnate so, the matrix's conditioning is the limit. */
bool is_settled(const Progress *progress)
{
    const Solve *solve = &progress->solve;
    return progress->end.reason == STRATA_REASON_CONVERGED || !isfinite(solve->residual) ||
           !isfinite(solve->b_norm) || solve->halted || solve->iterations >= solve->limit ||
           progress->stagnated > 1 || progress->report->inconsistent;
}

/* Whether the way that the latest attempt ended shows that another would do no better. */
static bool rules_out(const Progress *progress, const Attempt *other)
{
    /* If CG met a negative curvature, and M cannot be the cause, A is indefinite. */
    if (progress->end.reason == STRATA_REASON_INDEFINITE) {
        const strata_precond *precond = precond_of(progress);
        return other->method == STRATA_METHOD_CG &&
               (precond == NULL || !precond->kind->may_be_indefinite);
    }
    /* If pivots are zero even with fill, the rows need exchanging, and more fill will not help. */
    const bool needs_pivoting = progress->report->fill > 0 && progress->report->replaced_pivots > 0;
    return needs_pivoting && other->precond.fill > 0 && progress->search->chooses_precond;
}

/* Whether a failure may be due to an inconsistent system. Reaching the user's own iteration limit
 * is no sign of that, nor is a small residual at the attainable accuracy. */
static bool may_be_inconsistent(const Progress *progress)
{
    const Search *search = progress->search;
    const Solve *solve = &progress->solve;
    const RunEnd end = progress->end;
    const double small = sqrt(machine_epsilon(search->krylov.a.type)) * solve->b_norm;
    return end.reason != STRATA_REASON_CONVERGED && isfinite(solve->residual) && !solve->halted &&
           !solve->ignores_rounding && !progress->report->inconsistent && search->matrix != NULL &&
           !search->given_inverse.varies && progress->best.attempt.method != STRATA_METHOD_AUTO &&
           (end.reason != STRATA_REASON_ITERATION_LIMIT ||
            search->settings.max_iterations == AUTO) &&
           !(end.at_attainable_accuracy && solve->residual < small);
}

/* The check is skipped if the attempt cannot be set up again. */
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
    bool is_inconsistent = false;
    strata_status status = search_set_up(search, attempt);
    if (status == STRATA_OK) {
        status = find_inconsistency(&progress->solve, transposed, limit, &is_inconsistent);
    }
    if (is_inconsistent) {
        progress->report->inconsistent = 1;
        account_note(&progress->account, "A is singular, and b is inconsistent");
    }
    /* A system that was inconsistent by less than the tolerance has been solved on the way. */
    if (progress->solve.residual <= progress->solve.target) {
        progress->end = (RunEnd){.reason = STRATA_REASON_CONVERGED};
        TRY(solve_resume(&progress->solve));
        TRY(find_scaled_residual(&progress->solve, progress->end.reason,
                                 &progress->report->scaled_residual));
        account_note(&progress->account,
                     "converged without the part of b that is outside the range");
    }
    return is_refusal(status) || status == STRATA_ERROR_OUT_OF_MEMORY ? STRATA_OK : status;
}

static bool is_within_plan(const Progress *progress)
{
    return !is_settled(progress) && progress->index < progress->order.count;
}

/* Moves the index on to the next attempt that is worth making and can be set up. */
static strata_status choose_next(Progress *progress)
{
    Search *search = progress->search;
    const Plan *order = &progress->order;
    int *index = &progress->index;
    /* CG ends in these ways on an inconsistent system, and with CG the check needs no
     * transposes. */
    const strata_reason reason = progress->end.reason;
    if (progress->latest.method == STRATA_METHOD_CG && *index + 1 < order->count &&
        (reason == STRATA_REASON_BREAKDOWN || reason == STRATA_REASON_INDEFINITE)) {
        TRY(check_consistency(progress, &progress->latest));
    }
    if (is_settled(progress)) {
        return STRATA_OK;
    }
    do {
        ++*index;
    } while (*index < order->count && rules_out(progress, &order->attempts[*index]));
    /* The group's workspaces are freed, to leave the memory to the next set-up. */
    if (*index < order->count) {
        group_release(&search->group);
    }
    return search_set_up_from(search, order, true, index, &progress->account);
}

/* The columns that are at the earliest attempt, which may be none. */
static ColumnSet furthest_behind(Progress *columns, int32_t count)
{
    ColumnSet set = {0};
    for (Progress *progress = columns; progress < columns + count; progress++) {
        if (!is_within_plan(progress)) {
            continue;
        }
        if (set.count > 0 && progress->index < set.columns[0]->index) {
            set.count = 0;
        }
        if (set.count == 0 || progress->index == set.columns[0]->index) {
            set.columns[set.count++] = progress;
        }
    }
    return set;
}

/* All have just made an attempt. */
static strata_status follow_plan(Progress *columns, int32_t count)
{
    ColumnSet set = furthest_behind(columns, count);
    while (set.count > 0) {
        for (int32_t j = 0; j < set.count; j++) {
            TRY(is_within_plan(set.columns[j]) ? choose_next(set.columns[j]) : STRATA_OK);
        }
        set = furthest_behind(columns, count);
        if (set.count > 0) {
            const Progress *first = set.columns[0];
            const Attempt *attempt = &first->order.attempts[first->index];
            TRY(search_set_up(first->search, attempt));
            TRY(resume(set, attempt));
        }
    }
    return STRATA_OK;
}

/* Tries GMRES with longer restarts. One helps only by the end of its first cycle, so the switch
 * threshold is above any forecast made before that. */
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
            account_refusal(&progress->account, &attempt, status);
            return STRATA_OK;
        }
        TRY(status);
        account_note(&progress->account, "the restart is lengthened");
        const double before = progress->solve.residual;
        TRY(resume(alone(progress), &attempt));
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
    return resume(alone(progress), &attempt);
}

static strata_status go_on(Progress *columns, int32_t count)
{
    TRY(follow_plan(columns, count));
    for (Progress *progress = columns; progress < columns + count; progress++) {
        TRY(return_to_cheapest(progress));
        TRY(check_consistency(progress, &progress->best.attempt));
        TRY(lengthen_restart(progress));
    }
    return STRATA_OK;
}

strata_status attempts_make(Progress *columns, int32_t count)
{
    ColumnSet all = alone(columns);
    for (; all.count < count; all.count++) {
        all.columns[all.count] = &columns[all.count];
    }
    TRY(run(all, true));
    return go_on(columns, count);
}

strata_status attempts_make_again(Progress *progress)
{
    TRY(search_set_up(progress->search, &progress->latest));
    TRY(resume(alone(progress), &progress->latest));
    return go_on(progress, 1);
}
