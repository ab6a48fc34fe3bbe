#include "multigrid/balance.h"

#include "common/contract/algebra_ops.h"

/* A candidate near-null vector v has the defect mean(|A v| / (|A| v)). If the constant's is below
 * this, no other candidate is tried. */
static const double small_defect = 0.1;
/* Another candidate replaces the constant only if it has less than this fraction of its defect. */
static const double clear_gain = 0.5;

typedef struct {
    strata_context *context;
    Coarsening work;
    double *partials;
} Trial;

static strata_status find_mean_defect(const Trial *trial, const Level *view, double *defect)
{
    strata_context *context = trial->context;
    const int32_t rows = view->a.csr.rows;
    double sums[NORM_SUMS];
    TRY(level_pass(context, PASS_DEFECT, view, &trial->work));
    TRY(context->backend->vector->norm_sums(context, view->a.type, rows, trial->work.by_row, NULL,
                                            trial->partials, sums));
    *defect = pow(norm_from_sums(sums), 2) / rows;
    return STRATA_OK;
}

static strata_status choose_candidate(Trial trial, const Level *view, int32_t *half_powers)
{
    double least = 0;
    TRY(find_mean_defect(&trial, view, &least));
    if (least < small_defect) {
        return STRATA_OK;
    }
    least *= clear_gain;
    while (++trial.work.half_powers <= 2) {
        double defect = 0;
        TRY(find_mean_defect(&trial, view, &defect));
        *half_powers = defect < least ? trial.work.half_powers : *half_powers;
        least = fmin(least, defect);
    }
    return STRATA_OK;
}

static strata_status choose_candidates(Arena *scratch, const GridLevel *finest, Balance *balance)
{
    const Sparse a = finest->view.a;
    const Trial trial = {scratch->context,
                         {.by_row = arena_values(scratch, a.type, a.csr.rows)},
                         ARENA_ARRAY(scratch, double, partials_needed(NORM_SUMS))};
    TRY(arena_status(scratch));
    TRY(choose_candidate(trial, &finest->view, &balance->right_half_powers));
    if (!finest->view.is_unsymmetric) {
        balance->left_half_powers = balance->right_half_powers;
        return STRATA_OK;
    }
    const Level mirrored = level_mirrored(finest);
    return choose_candidate(trial, &mirrored, &balance->left_half_powers);
}

strata_status balance_choose(Arena *arena, const GridLevel *finest, Balance *balance)
{
    const Sparse a = finest->view.a;
    Arena scratch = {.context = arena->context};
    TRY(arena_release(&scratch, choose_candidates(&scratch, finest, balance)));
    if (balance->left_half_powers > 0 || balance->right_half_powers > 0) {
        balance->left = arena_values(arena, a.type, a.csr.rows);
        balance->right = arena_values(arena, a.type, a.csr.rows);
        balance->values = arena_values(arena, a.type, a.csr.nnz);
        balance->entry_weights = arena_values(arena, a.type, a.csr.rows);
    }
    return arena_status(arena);
}

strata_status balance_apply(strata_context *context, const Balance *balance, GridLevel *finest)
{
    if (balance->values == NULL) {
        return STRATA_OK;
    }
    const Coarsening left = {.half_powers = balance->left_half_powers, .by_row = balance->left};
    const Coarsening right = {.half_powers = balance->right_half_powers, .by_row = balance->right};
    Level *view = &finest->view;
    TRY(level_pass(context, PASS_DIAGONAL, view, NULL));
    TRY(level_pass(context, PASS_CANDIDATE, view, &left));
    TRY(level_pass(context, PASS_CANDIDATE, view, &right));
    TRY(context->backend->algebra->scale(context, view->a, balance->left, balance->right,
                                         balance->values));
    view->a.values = balance->values;
    return STRATA_OK;
}

strata_status balance_load(strata_context *context, const Balance *balance, const GridLevel *finest)
{
    const Sparse a = finest->view.a;
    return balance->values != NULL
               ? context->backend->vector->scale_rows(context, a.type, a.csr.rows, 1, balance->left,
                                                      dense_vector(finest->view.weights),
                                                      dense_vector(balance->entry_weights))
               : STRATA_OK;
}
