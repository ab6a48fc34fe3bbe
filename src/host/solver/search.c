#include "solver/search.h"

#include "krylov/batches.h"
#include "krylov/methods.h"
#include "krylov/workspace.h"
#include "matrix/facts.h"
#include "matrix/inspect.h"
#include "triangular/block_factors.h"

static Constraints constraints_of(const Search *search, Settings *resolved)
{
    *resolved = search->settings;
    resolved->rtol = search->rtol;
    return (Constraints){
        .settings = resolved,
        .pattern = search->matrix != NULL ? &search->matrix->pattern->csr : NULL,
        .given_precond = search->given_precond != NULL ? &search->given_precond->settings : NULL,
        .has_near_null = search->matrix != NULL && has_near_null(search->matrix),
        .has_fields = search->matrix != NULL && (search->matrix->facts.fields.ranks != NULL ||
                                                 search->matrix->facts.schur != NULL),
        .longest_restart = search->krylov.longest_restart,
        .precond_varies = search->given_inverse.varies};
}

/* A replayed graph changes the values unseen, so a captured update always counts as a change. */
static bool is_unchanged(const strata_matrix *matrix, int64_t version)
{
    return matrix == NULL || (matrix->version == version && !matrix->update_was_captured);
}

static const strata_matrix *schur_matrix_of(const Search *search)
{
    return search->matrix != NULL ? search->matrix->facts.schur : NULL;
}

static bool plan_is_current(const Search *search)
{
    return search->cache.epoch > 0 && is_unchanged(search->matrix, search->version) &&
           is_unchanged(schur_matrix_of(search), search->schur_version);
}

static strata_status make_plan(Search *search)
{
    Settings resolved;
    Constraints constraints = constraints_of(search, &resolved);
    const strata_matrix *matrix = search->matrix;
    /* Only where A is symmetric is a null space projected out of b. */
    const bool measures = matrix != NULL && (choice_needs_statistics(constraints) ||
                                             matrix->facts.null_space.count > 0);
    search->statistics = (ValueStatistics){0};
    search->cache.statistics = measures ? &search->statistics : NULL;
    if (measures) {
        TRY(matrix_statistics(matrix, NULL, &search->statistics));
    }
    if (measures && choice_needs_block_size(constraints, &search->statistics)) {
        TRY(matrix_block_size(matrix, &constraints.block_size));
        TRY(block_factors_pay(matrix->pattern, constraints.block_size, false,
                              &constraints.blocks_pay));
    }
    if (matrix != NULL && matrix->values != search->values) {
        batches_forget(&search->krylov);
        search->values = matrix->values;
    }
    search->version = matrix != NULL ? matrix->version : 0;
    const strata_matrix *schur = schur_matrix_of(search);
    search->schur_version = schur != NULL ? schur->version : 0;
    search->cache.epoch++;
    const unsigned nature = search->plan.nature;
    TRY(choose_plan(constraints, &search->statistics, &search->plan));
    if (search->plan.nature != nature) {
        search->winner.method = STRATA_METHOD_AUTO;
        cache_outdate(&search->cache);
    }
    return STRATA_OK;
}

strata_status search_set_up(Search *search, const Attempt *attempt)
{
    strata_precond *precond = search->given_precond;
    if (attempt->precond.kind != AUTO && attempt->precond.kind != STRATA_PRECOND_NONE) {
        TRY(cache_prepare(&search->cache, attempt, &precond));
    }
    TRY(workspace_select(&search->krylov, krylov_method(attempt->method), attempt->restart,
                         precond != NULL ? &precond->inverse : &search->given_inverse));
    search->precond = precond;
    return STRATA_OK;
}

strata_status search_set_up_from(Search *search, const Plan *order, bool under_way, int *index,
                                 Account *account)
{
    for (; *index < order->count; ++*index) {
        const Attempt *attempt = &order->attempts[*index];
        const strata_status status = search_set_up(search, attempt);
        const bool is_optional = under_way || attempt->has_set_up;
        const bool passes_over = (is_refusal(status) && search->chooses_precond) ||
                                 (status == STRATA_ERROR_OUT_OF_MEMORY && is_optional);
        if (!passes_over) {
            return status;
        }
        search->was_short_of_memory |= status == STRATA_ERROR_OUT_OF_MEMORY;
        account_refusal(account, attempt, status);
    }
    return STRATA_OK;
}

const strata_precond *search_still_has(const Search *search, const strata_precond *precond)
{
    bool has = precond == search->given_precond;
    for (int k = 0; k < search->cache.count; k++) {
        has |= precond == search->cache.items[k].precond;
    }
    return has ? precond : NULL;
}

/* The attempts that lost to the winner come last. A restart that was lengthened stays so. */
static Plan winner_first(const Search *search)
{
    const Plan *plan = &search->plan;
    Plan order = *plan;
    for (int first = 0; first < plan->count; first++) {
        if (attempts_are_alike(&plan->attempts[first], &search->winner)) {
            for (int k = 0; k < plan->count; k++) {
                order.attempts[k] = plan->attempts[(first + k) % plan->count];
            }
            if (search->winner.restart > order.attempts[0].restart) {
                order.attempts[0] = search->winner;
            }
        }
    }
    return order;
}

strata_status search_begin(Search *search, Plan *order, int *index, Account *account)
{
    if (!plan_is_current(search)) {
        TRY(make_plan(search));
    }
    account_begin(account, search->plan.findings);
    *order = winner_first(search);
    *index = 0;
    search->was_short_of_memory = false;
    return search_set_up_from(search, order, false, index, account);
}

strata_status search_create(Search *search)
{
    const Settings *settings = &search->settings;
    search->rtol =
        settings->rtol != AUTO ? settings->rtol : scalar_traits(search->krylov.a.type).default_rtol;
    Settings resolved;
    search->chooses_precond = precond_is_automatic(constraints_of(search, &resolved));
    search->group.arena.context = search->krylov.context;
    search->cache.matrix = search->matrix;
    search->cache.krylov = &search->krylov;
    search->cache.remembers_refusals = search->chooses_precond;
    TRY(workspace_create(&search->krylov));
    TRY(history_create(&search->krylov, (int32_t)settings->guess_history, &search->history));
    Plan order;
    int index = 0;
    Account unread;
    return search_begin(search, &order, &index, &unread);
}

void search_release(Search *search)
{
    group_release(&search->group);
    cache_release(&search->cache);
    workspace_release(&search->krylov);
}
