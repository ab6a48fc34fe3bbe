#include "solver/cache.h"

#include "krylov/workspace.h"
#include "settings/parse.h"

#include <stdio.h>

/* A preconditioner is freed once so many solves in a row have not used it. A loop may mix easy
 * solves with hard ones. */
enum { MOST_IDLE_SOLVES = 8 };

/* Multigrid's usual rate on a problem that suits it. No run is expected to beat this. */
static const double good_iterations_per_digit = 2;
/* Right sides differ in their rate of convergence, so only a slowdown past this counts as waste. */
static const double usual_slowdown = 1.15;
/* A new analysis costs about this many iterations more than an update does. It is made once the old
 * one has wasted as many, which takes at most twice the time of the best choice in hindsight. */
static const double analysis_iterations = 8;
/* If the values have not changed, repeating a solve should give the same result. So a stale
 * analysis is then made again only after this many slow runs. */
enum { LEAST_SLOW_RUNS = 3 };

static bool is_stale(const CachedPrecond *item)
{
    return item->wasted_iterations > analysis_iterations;
}

bool is_refusal(strata_status status)
{
    return status == STRATA_ERROR_PIVOT || status == STRATA_ERROR_MISSING_DIAGONAL ||
           status == STRATA_ERROR_OVERFLOW || status == STRATA_ERROR_UNSUPPORTED;
}

static void discard(const PrecondCache *cache, CachedPrecond *item)
{
    if (item->precond != NULL) {
        workspace_forget(cache->krylov, &item->precond->inverse);
    }
    strata_precond_destroy(item->precond);
    *item = (CachedPrecond){.settings = item->settings};
}

/* After a bad pivot the analysis stays, for a repair or for the next values. */
static strata_status take_values(const PrecondCache *cache, CachedPrecond *item)
{
    if (item->precond != NULL) {
        TRY(precond_reconfigure(item->precond, &item->settings));
        return strata_precond_update(item->precond, cache->matrix);
    }
    item->analysis_epoch = cache->epoch;
    TRY(precond_analyze(cache->matrix, &item->settings, cache->statistics, &item->precond));
    return precond_take_first_values(item->precond, cache->matrix);
}

static strata_status repair(const PrecondCache *cache, const CachedPrecond *item, const char *text)
{
    PrecondSettings repaired = item->settings;
    TRY(precond_settings_parse(text, &repaired));
    TRY(precond_reconfigure(item->precond, &repaired));
    return strata_precond_update(item->precond, cache->matrix);
}

static strata_status refresh(const PrecondCache *cache, CachedPrecond *item, const Attempt *attempt)
{
    if (is_stale(item)) {
        discard(cache, item);
    }
    strata_status status = take_values(cache, item);
    /* Pivots that were chosen for other values may be the cause. */
    if (status == STRATA_ERROR_PIVOT && item->precond != NULL && item->precond->kind->is_complete) {
        discard(cache, item);
        status = take_values(cache, item);
    }
    if (status == STRATA_ERROR_PIVOT && attempt->repair != NULL) {
        status = repair(cache, item, attempt->repair);
    }
    TRY(is_refusal(status) && cache->remembers_refusals ? STRATA_OK : status);
    item->epoch = cache->epoch;
    item->refusal = status;
    snprintf(item->cause, sizeof item->cause, "%s",
             status != STRATA_OK ? strata_error_message() : "");
    return STRATA_OK;
}

/* The rules name fewer than MAX_ATTEMPTS preconditioners in all. */
static CachedPrecond *find_or_add(PrecondCache *cache, const PrecondSettings *settings)
{
    for (int k = 0; k < cache->count; k++) {
        if (precond_settings_equal(&cache->items[k].settings, settings)) {
            return &cache->items[k];
        }
    }
    cache->items[cache->count].settings = *settings;
    return &cache->items[cache->count++];
}

strata_status cache_prepare(PrecondCache *cache, const Attempt *attempt, strata_precond **precond)
{
    CachedPrecond *item = find_or_add(cache, &attempt->precond);
    const bool is_hopeless = item->refusal != STRATA_OK && item->refusal != STRATA_ERROR_PIVOT;
    const bool is_overdue =
        is_stale(item) && item->slow_runs >= LEAST_SLOW_RUNS && item->last_wanted != cache->solves;
    if ((item->epoch != cache->epoch || is_overdue) && !is_hopeless) {
        TRY(refresh(cache, item, attempt));
    }
    item->last_wanted = cache->solves;
    *precond = item->precond;
    return item->refusal != STRATA_OK ? FAIL(item->refusal, "%s", item->cause) : STRATA_OK;
}

/* A run that was abandoned as too slow is judged by what it would have taken to finish. */
static void judge_analysis(CachedPrecond *item, int64_t epoch, const Solve *solve,
                           double first_residual, RunEnd end)
{
    const double done = (double)end.iterations;
    const double needed = done + (end.too_slow ? fmin(end.forecast, FORECAST_HORIZON * done) : 0);
    const double reduction = (end.too_slow ? solve->target : solve->residual) / first_residual;
    const double digits = fmax(-log10(fmax(reduction, DBL_EPSILON)), 1);
    if (item->analysis_epoch == epoch) {
        item->first_iterations_per_digit = fmax(item->first_iterations_per_digit, needed / digits);
        return;
    }
    const double expected =
        fmax(item->first_iterations_per_digit, good_iterations_per_digit) * digits;
    if (needed > usual_slowdown * expected) {
        item->wasted_iterations += needed - usual_slowdown * expected;
        item->slow_runs++;
    }
}

void cache_note_run(PrecondCache *cache, const strata_precond *precond, const Solve *solve,
                    double first_residual, RunEnd end)
{
    if (precond == NULL || !precond->kind->analysis_reads_values || end.iterations == 0 ||
        end.at_attainable_accuracy) {
        return;
    }
    for (CachedPrecond *item = cache->items; item < cache->items + cache->count; item++) {
        if (item->precond == precond) {
            judge_analysis(item, cache->epoch, solve, first_residual, end);
        }
    }
}

void cache_outdate(PrecondCache *cache)
{
    for (CachedPrecond *item = cache->items; item < cache->items + cache->count; item++) {
        if (item->precond != NULL && item->precond->kind->analysis_reads_values) {
            item->wasted_iterations = INFINITY;
        }
    }
}

void cache_discard(PrecondCache *cache, const strata_precond *precond)
{
    for (CachedPrecond *item = cache->items; item < cache->items + cache->count; item++) {
        if (item->precond == precond) {
            discard(cache, item);
        }
    }
}

bool cache_has_stale(const PrecondCache *cache)
{
    for (int k = 0; k < cache->count; k++) {
        if (is_stale(&cache->items[k]) && cache->items[k].last_wanted == cache->solves) {
            return true;
        }
    }
    return false;
}

void cache_end_solve(PrecondCache *cache, const strata_precond *kept, bool ran_out_of_attempts)
{
    for (CachedPrecond *item = cache->items; item < cache->items + cache->count; item++) {
        const bool is_idle = cache->solves - item->last_wanted >= MOST_IDLE_SOLVES;
        if (item->precond != NULL && item->precond != kept && (is_idle || ran_out_of_attempts)) {
            discard(cache, item);
        }
    }
    cache->solves++;
}

void cache_release(PrecondCache *cache)
{
    for (int k = 0; k < cache->count; k++) {
        discard(cache, &cache->items[k]);
    }
}
