/* Algebraic multigrid: M^-1 is one cycle of smoothed aggregation, with a dense inverse on its
 * coarsest level. This file picks the coarsener and the smoother for the matrix. */
#include "core/arguments.h"
#include "matrix/facts.h"
#include "matrix/inspect.h"
#include "matrix/nodes.h"
#include "multigrid/aggregates.h"
#include "multigrid/aggregation.h"
#include "multigrid/chebyshev.h"
#include "multigrid/coarsest.h"
#include "multigrid/nodal.h"
#include "multigrid/richardson.h"
#include "precond/ilu_smoother.h"
#include "precond/multilevel.h"

/* The coarse levels take care of the eigenvalues of W A below this. */
static const double lowest_smoothed = 0.15;

/* For the cost model. Multigrid gains little unless it knows the near-null vectors. */
static const double gain_if_diffusive = 100;
static const double gain_otherwise = 3;
static const double least_iterations = 13;

typedef struct {
    Multilevel multilevel;
    IluSmoothing ilu;
} Amg;

/* A second iteration on the finest level costs more than it saves. Below, it is cheap, and keeps
 * the count of cycles from growing with the levels. */
static Smoother choose_smoother(strata_precond *precond, bool is_symmetric, bool is_finest)
{
    const PrecondSettings *settings = &precond->settings;
    const int64_t usual = is_symmetric ? SMOOTHER_CHEBYSHEV : SMOOTHER_JACOBI;
    const int64_t kind = settings->smoother != AUTO ? settings->smoother : usual;
    const int64_t usual_degree = is_finest || kind == SMOOTHER_ILU ? 1 : 2;
    const int32_t degree =
        (int32_t)(settings->smoother_degree != AUTO ? settings->smoother_degree : usual_degree);
    if (kind == SMOOTHER_ILU) {
        IluSmoothing *smoothing = &((Amg *)precond->state)->ilu;
        smoothing->transposed_use = settings->transposed_use;
        smoothing->block_width = settings->block_width;
        return ilu_smoother(degree, smoothing);
    }
    if (kind == SMOOTHER_JACOBI) {
        return jacobi_smoother(degree);
    }
    return degree <= 2 ? short_chebyshev_smoother(degree, lowest_smoothed)
                       : chebyshev_smoother(degree, lowest_smoothed);
}

static strata_status find_rule(const strata_precond *precond, const strata_matrix *matrix,
                               CoarseningRule *rule)
{
    const int64_t stated = precond->settings.unknowns_per_node;
    const Csr csr = matrix->pattern->csr;
    ValueStatistics statistics;
    TRY(matrix_statistics(matrix, precond->statistics, &statistics));
    const bool is_hermitian =
        !statistics.non_hermitian_past_rounding && precond->settings.imaginary_shift == 0;
    *rule = (CoarseningRule){.block_size = stated != AUTO ? (int32_t)stated : 1,
                             .is_symmetric = is_hermitian || !statistics.asymmetric_past_rounding};
    /* A diagonally dominant matrix is treated as scalar, whatever blocks its pattern shows, unless
     * the caller has stated otherwise. */
    const Facts *facts = &matrix->facts;
    if (stated == AUTO && (stated_block_size(matrix) > 0 || has_near_null(matrix) ||
                           !is_dominant(&statistics, csr.rows))) {
        TRY(matrix_block_size(matrix, &rule->block_size));
    }
    rule->allows_block_weights = is_hermitian && precond->settings.smoother != SMOOTHER_ILU;

    rule->is_rigid = facts->near_null.values == NULL && has_rigid_motions(matrix, rule->block_size);
    rule->vectors = rule->is_rigid ? facts->coordinates.values : facts->near_null.values;
    rule->vector_count =
        rule->is_rigid ? rule->block_size * (rule->block_size + 1) / 2 : facts->near_null.columns;
    return rule->vectors != NULL ? pattern_graph(matrix->pattern, rule->block_size, &rule->graph)
                                 : STRATA_OK;
}

static strata_status coarsen_with(strata_precond *precond, const Coarsener *coarsener,
                                  double usual_strength)
{
    Hierarchy *hierarchy = hierarchy_of(precond);
    const double stated = precond->settings.strength;
    hierarchy->method.coarsener = coarsener;
    hierarchy->method.rule.strength = stated != AUTO ? stated : usual_strength;
    return hierarchy_coarsen(hierarchy);
}

/* The levels follow from the values, so this is a numeric phase too. */
static strata_status analyze(strata_precond *precond, const strata_matrix *matrix)
{
    CoarseningRule rule;
    TRY(find_rule(precond, matrix, &rule));
    const MultigridMethod method = {
        .finest_smoother = choose_smoother(precond, rule.is_symmetric, true),
        .coarse_smoother = choose_smoother(precond, rule.is_symmetric, false),
        .coarsest = &dense_inverse,
        .fallback = &two_smoothings,
        .rule = rule,
        .damping = precond->settings.imaginary_shift,
        .is_w_cycle = precond->settings.cycle == CYCLE_W};
    TRY(multilevel_begin(precond, matrix, method));
    Hierarchy *hierarchy = hierarchy_of(precond);
    TRY(level_weigh(precond->context, hierarchy->levels));
    TRY(pivots_check(precond, &(strata_pivot_report){0}));
    if (rule.vectors != NULL) {
        TRY(coarsen_with(precond, &nodal_aggregation, nodal_strength));
    }
    if (hierarchy->count == 1) {
        TRY(hierarchy_balance(hierarchy));
        TRY(coarsen_with(precond, &smoothed_aggregation, scalar_strength));
    }
    TRY(multilevel_finish(precond));
    return hierarchy_load(hierarchy);
}

static void release(strata_precond *precond)
{
    ilu_smoothing_release(&((Amg *)precond->state)->ilu);
}

/* Uneven rows fill the coarse levels. */
static PrecondCost cost(MatrixProfile matrix, const PrecondSettings *settings)
{
    (void)settings;
    const double product = product_cost(matrix);
    const double fill = sqrt(matrix.length_spread);
    const double passes = costs.multigrid_apply_products * product +
                          costs.multigrid_apply_vector_passes * vector_pass_cost(matrix);
    return (PrecondCost){.set_up = costs.multigrid_set_up +
                                   costs.multigrid_set_up_products * product * fill,
                         .apply = costs.multigrid_apply + passes * fill,
                         .gain = matrix.is_diffusive ? gain_if_diffusive : gain_otherwise,
                         .least_iterations = least_iterations};
}

const PrecondKind amg_kind = {
    .state_bytes = sizeof(Amg),
    .analysis_reads_values = true,
    .may_be_indefinite = true,
    .analyze = analyze,
    .update = multilevel_update,
    .apply = multilevel_apply,
    .widen = multilevel_widen,
    .check = pivots_check,
    .release = release,
    .cost = cost,
};

strata_status strata_multigrid_get_info(const strata_precond *precond, strata_multigrid_info *info)
{
    REQUIRE_GIVEN(precond);
    REQUIRE_GIVEN(info);
    REQUIRE(precond->kind == &amg_kind, "precond is %s, which has no levels",
            precond_title(precond->settings.kind));
    const Hierarchy *hierarchy = hierarchy_of(precond);
    strata_multigrid_info result = {.levels = hierarchy->count, .operator_complexity = 1};
    for (int32_t k = 0; k < hierarchy->count; k++) {
        const Csr csr = hierarchy->levels[k].view.a.csr;
        result.rows[k] = csr.rows;
        result.nnz[k] = csr.nnz;
        result.operator_complexity += k > 0 ? csr.nnz / (double)result.nnz[0] : 0;
    }
    return WRITE_STRUCT(info, &result);
}
