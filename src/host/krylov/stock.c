#include "krylov/stock.h"

/* A zero pivot becomes this share of a typical entry. */
static const double repaired_pivot = 1e-4;

/* A loop may mix easy solves with hard ones, so one solve without a stage says little. */
enum { MOST_IDLE_SOLVES = 8 };

/* Iterations for a digit of the residual, where multigrid does well. */
static const double good_pace = 2;
/* Right sides differ in their pace, but seldom by this factor. */
static const double outworn_slowdown = 2;
/* New levels cost less than this many iterations more than an update does. */
static const double new_levels_price = 15;

bool is_refusal(strata_status status)
{
    return status == STRATA_ERROR_PIVOT || status == STRATA_ERROR_MISSING_DIAGONAL ||
           status == STRATA_ERROR_OVERFLOW || status == STRATA_ERROR_UNSUPPORTED;
}

static void discard(Stocked *item)
{
    strata_precond_destroy(item->precond);
    *item = (Stocked){0};
}

static strata_status repair_pivots(const strata_solver *solver, strata_precond *precond)
{
    const strata_matrix *matrix = solver->matrix;
    const int32_t nnz = matrix->pattern->csr.nnz;
    double sums[NORM_SUMS];
    TRY(solver->context->backend->vector->norm_sums(solver->context, matrix->type, nnz,
                                                    matrix->values, solver->space.partials, sums));
    const double typical_entry = norm_from_sums(sums) / sqrt(fmax(nnz, 1));
    precond->options.pivot_threshold = repaired_pivot * typical_entry;
    return strata_precond_update(precond, matrix);
}

/* After a bad pivot the analysis stays, for a repair or for the next values. */
static strata_status take_values(const strata_matrix *matrix, Recipe recipe,
                                 strata_precond **precond)
{
    if (*precond != NULL) {
        (*precond)->options.pivot_threshold = 0;
        return strata_precond_update(*precond, matrix);
    }
    const strata_precond_options options = {.size = sizeof options,
                                            .fill = recipe.fill,
                                            .insert_diagonal = recipe.kind == STRATA_PRECOND_ILU,
                                            .grow_shift = recipe.kind == STRATA_PRECOND_IC};
    TRY(strata_precond_analyze(matrix, recipe.kind, &options, precond));
    return precond_take_first_values(*precond, matrix);
}

static strata_status refresh(Stocked *item, strata_solver *solver, Recipe recipe, int64_t epoch)
{
    if (item->is_outworn) {
        workspace_disengage(solver, item->precond);
        discard(item);
    }
    if (item->precond == NULL) {
        item->first_epoch = epoch;
    }
    strata_status status = take_values(solver->matrix, recipe, &item->precond);
    if (status == STRATA_ERROR_PIVOT && recipe.kind == STRATA_PRECOND_ILU) {
        status = repair_pivots(solver, item->precond);
    }
    TRY(is_refusal(status) ? STRATA_OK : status);
    item->epoch = epoch;
    item->refusal = status;
    return STRATA_OK;
}

strata_status stock_prepare(Stock *stock, strata_solver *solver, Candidate candidate,
                            strata_precond **precond)
{
    Stocked *item = &stock->items[candidate];
    const bool never = item->refusal != STRATA_OK && item->refusal != STRATA_ERROR_PIVOT;
    if (item->epoch != stock->epoch && !never) {
        TRY(refresh(item, solver, candidate_recipe(candidate), stock->epoch));
    }
    item->wanted_in = stock->solves;
    *precond = item->precond;
    return item->refusal;
}

/* A stage that was abandoned is judged by what it would have taken to finish. */
void stock_judge_levels(Stock *stock, const Solve *solve, double first_residual, StageEnd end)
{
    if (end.iterations == 0 || end.at_rounding_floor) {
        return;
    }
    const double done = (double)end.iterations;
    const double needed = done + (end.abandoned ? fmin(end.forecast, FORECAST_HORIZON * done) : 0);
    const double reduction = (end.abandoned ? solve->target : solve->residual) / first_residual;
    const double digits = fmax(-log10(fmax(reduction, DBL_EPSILON)), 1);

    Stocked *item = &stock->items[CANDIDATE_AMG];
    if (item->first_epoch == stock->epoch) {
        item->first_pace = fmax(item->first_pace, needed / digits);
        return;
    }
    const double expected = fmax(item->first_pace, good_pace) * digits;
    item->is_outworn |= needed > fmax(outworn_slowdown * expected, expected + new_levels_price);
}

void stock_end_solve(Stock *stock, const strata_solver *solver, bool was_in_vain)
{
    for (Stocked *item = stock->items; item < stock->items + CANDIDATES; item++) {
        const bool is_idle = stock->solves - item->wanted_in >= MOST_IDLE_SOLVES;
        if (item->precond != NULL && item->precond != solver->precond && (is_idle || was_in_vain)) {
            discard(item);
        }
    }
    stock->solves++;
}

void stock_release(Stock *stock)
{
    for (int k = 0; k < CANDIDATES; k++) {
        discard(&stock->items[k]);
    }
}
