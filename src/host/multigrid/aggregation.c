#include "multigrid/aggregation.h"

#include "core/builder.h"
#include "multigrid/galerkin.h"

typedef struct {
    GridLevel fine; /* As it will be if a level is added below it. */
    Aggregates aggregates;

    CoarseningArenas arenas;
} Aggregation;

static strata_status interpolate(strata_context *context, const GridLevel *fine)
{
    const Level mirrored = level_mirrored(fine);
    TRY(level_pass(context, PASS_INTERPOLATE, &fine->view, NULL));
    return fine->view.is_unsymmetric ? level_pass(context, PASS_INTERPOLATE, &mirrored, NULL)
                                     : STRATA_OK;
}

static strata_status make_coarse_matrix(void *state, int32_t width, int64_t most_entries)
{
    Aggregation *aggregation = state;
    Arena *arena = &aggregation->arenas.products;
    GridLevel *fine = &aggregation->fine;
    arena_release(arena, STRATA_OK);
    TRY(aggregates_choose_pattern(&aggregation->aggregates, arena, width));
    fine->view.aggregates = aggregation->aggregates.view.aggregates;
    fine->view.p = aggregation->aggregates.view.p;
    if (fine->view.is_unsymmetric) {
        fine->q_values = arena_values(arena, fine->view.p.type, fine->view.p.csr.nnz);
        TRY(arena_status(arena));
    }
    TRY(interpolate(arena->context, fine));
    return galerkin_create(arena, fine, MOST_AP_GROWTH * (int64_t)fine->view.a.csr.nnz,
                           most_entries);
}

/* Two rows belong together if either depends on the other, so the strengths are A + A^T. */
static strata_status add_transpose(Arena *scratch, const GridLevel *fine, Sparse *sum)
{
    const Sparse a = fine->view.a;
    const Operands operands = {0.5, a, 0.5, fine->a_transposed.matrix};
    CsrBuilder builder;
    const void *plan = NULL;
    TRY(builder_begin(scratch, scratch, a.type, a.csr.rows, a.csr.cols, &builder));
    TRY(scratch->context->backend->algebra->sum->form(&operands, true, &builder, &plan));
    *sum = builder.matrix;
    return STRATA_OK;
}

strata_status scalar_find_aggregates(Aggregates *aggregates, Arena *arena, const GridLevel *level)
{
    aggregates->view = level->view;
    if (level->view.is_unsymmetric) {
        TRY(add_transpose(aggregates->scratch, level, &aggregates->view.a));
    }
    return aggregates_find(aggregates, arena);
}

static strata_status aggregate(Aggregation *aggregation, int64_t most_entries, GridLevel *coarse)
{
    const GridLevel *fine = &aggregation->fine;
    Aggregates *aggregates = &aggregation->aggregates;
    TRY(scalar_find_aggregates(aggregates, &aggregation->arenas.lasting, fine));
    if (!is_coarse_enough(aggregates->count, fine->view.a.csr.rows)) {
        return STRATA_OK;
    }
    TRY(make_smoothed_or_plain(make_coarse_matrix, aggregation, most_entries));
    coarse->view = (Level){.a = fine->rap.matrix,
                           .components = aggregates->work.coarse_components,
                           .noise = fine->coarse_noise,
                           .is_unsymmetric = fine->view.is_unsymmetric};
    return STRATA_OK;
}

static strata_status coarsen(Arena *arena, const CoarseningRule *rule, GridLevel *fine,
                             int64_t most_entries, GridLevel *coarse)
{
    Aggregation aggregation = {.fine = *fine, .arenas = coarsening_begin(arena->context)};
    aggregation.aggregates =
        (Aggregates){.scratch = &aggregation.arenas.scratch, .work.strong_part = rule->strength};
    const strata_status status = aggregate(&aggregation, most_entries, coarse);
    const bool has_level = coarse->view.a.csr.rows > 0;
    if (has_level) {
        *fine = aggregation.fine;
    }
    return coarsening_end(&aggregation.arenas, has_level, arena, status);
}

/* Each of a node's unknowns is coarsened apart from the others. */
static strata_status label_components(Arena *arena, const CoarseningRule *rule, GridLevel *finest)
{
    if (rule->block_size == 1) {
        return STRATA_OK;
    }
    finest->view.components = ARENA_ARRAY(arena, int32_t, finest->view.a.csr.rows);
    TRY(arena_status(arena));
    return level_pass(arena->context, PASS_COMPONENT, &finest->view,
                      &(Coarsening){.unknowns_per_node = rule->block_size});
}

static strata_status update(strata_context *context, const GridLevel *fine)
{
    TRY(interpolate(context, fine));
    return galerkin_update(context, fine);
}

/* A smoothing step after the correction e adds g (r - W A P e), where r is the residual before it.
 * So the product A P, which is at hand, stands in for both P and A (Vassilevski and Yang 2014). */
static strata_status create_copies(Arena *arena, GridLevel *fine, strata_type stored, double gain)
{
    const Sparse a = fine->view.a;
    const Sparse p = fine->view.p;
    const Sparse ap = fine->ap.matrix;
    const bool fuses = gain != 0 && ap.csr.nnz < (int64_t)a.csr.nnz + p.csr.nnz;
    Spare of_transpose = spare_values(fine->a_transposed.matrix);
    Spare of_products = spare_values(fuses ? p : ap);
    fine->fused_gain = fuses ? gain : 0;
    fine->weighted.plan = fine->a_plan;
    TRY(cycle_matrix_create(arena, a, stored, fine->view.log != NULL, &of_transpose,
                            &fine->weighted));
    TRY(cycle_matrix_create(arena, fuses ? ap : p, stored, false, &of_transpose,
                            &fine->prolongator));
    return cycle_matrix_create(arena, fine->r.matrix, stored, false, &of_products,
                               &fine->restrictor);
}

static strata_status load_copies(strata_context *context, const GridLevel *fine)
{
    const Level *view = &fine->view;
    TRY(level_load_weighted(context, fine));
    if (fine->fused_gain != 0) {
        const CycleMatrix copy = fine->prolongator;
        TRY(context->backend->multigrid->rescale(
            context, (Rescaling){fine->ap.matrix, copy.plan, view->weights, NULL, copy.matrix.type,
                                 copy.matrix.values, -1 / fine->fused_gain, view->p}));
    } else {
        TRY(cycle_matrix_load(context, NULL, view->p, NULL, fine->prolongator));
    }
    return cycle_matrix_load(context, fine[1].view.weights, fine->r.matrix, view->weights,
                             fine->restrictor);
}

const Coarsener smoothed_aggregation = {label_components, coarsen, update, create_copies,
                                        load_copies};
