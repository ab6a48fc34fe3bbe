/* Algebraic multigrid: M^-1 is one V-cycle, with smoothed aggregation as its coarsener, Chebyshev
 * iteration as its smoother, and a dense inverse on its coarsest level. */
#include "core/arguments.h"
#include "multigrid/aggregation.h"
#include "multigrid/chebyshev.h"
#include "multigrid/coarsest.h"
#include "precond/multilevel.h"

#include <inttypes.h>

/* A second iteration on the finest level costs more than it saves. Below, it is cheap, and keeps
 * the count of cycles from growing with the levels. */
enum { FINEST_ITERATIONS = 1, COARSE_ITERATIONS = 2 };

/* The coarse levels take care of the eigenvalues of W A below this. */
static const double lowest_smoothed = 0.15;

/* Without diagonal dominance, constants are seldom what the smoother leaves, and little is gained.
 */
static const double gain_if_dominant = 100;
static const double gain_otherwise = 3;
static const double least_iterations = 13;

/* The levels follow from the values, so this is a numeric phase too. */
static strata_status analyze(strata_precond *precond, const strata_matrix *matrix)
{
    const int64_t stated = precond->settings.unknowns_per_node;
    const int32_t rows = matrix->pattern->csr.rows;
    REQUIRE(stated == AUTO || rows % stated == 0,
            "unknowns_per_node is %" PRId64 ", which does not divide the %d rows", stated, rows);
    const MultigridMethod method = {
        .coarsener = &smoothed_aggregation,
        .finest_smoother = chebyshev_smoother(FINEST_ITERATIONS, lowest_smoothed),
        .coarse_smoother = chebyshev_smoother(COARSE_ITERATIONS, lowest_smoothed),
        .coarsest = &dense_inverse,
        .fallback = &two_smoothings,
        .block_size = stated == AUTO ? 1 : (int32_t)stated};
    TRY(multilevel_begin(precond, matrix, method));
    Hierarchy *hierarchy = hierarchy_of(precond);
    TRY(level_weigh(precond->context, hierarchy->levels));
    TRY(pivots_check(precond, &(strata_pivot_report){0}));
    TRY(hierarchy_coarsen(hierarchy));
    TRY(hierarchy_finish(hierarchy));
    return hierarchy_load(hierarchy);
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
                         .gain = matrix.dominant ? gain_if_dominant : gain_otherwise,
                         .least_iterations = least_iterations};
}

const PrecondKind amg_kind = {
    .state_bytes = sizeof(Multilevel),
    .analysis_reads_values = true,
    .may_be_indefinite = true,
    .analyze = analyze,
    .update = multilevel_update,
    .apply = multilevel_apply,
    .check = pivots_check,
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
