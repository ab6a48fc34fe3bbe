/* Algebraic multigrid and the Chebyshev polynomial as preconditioners. */
#include "core/arguments.h"
#include "multigrid/hierarchy.h"
#include "precond/precond.h"

#include <inttypes.h>

enum { DEFAULT_DEGREE = 3, MOST_DEGREE = 100 };

static strata_status refuse_transpose(const strata_precond *precond)
{
    return FAIL(STRATA_ERROR_UNSUPPORTED,
                "%s has no transposed form; for a symmetric matrix use the plain one, and for "
                "another make a second preconditioner from strata_matrix_transpose",
                precond->methods->title);
}

static strata_status begin(strata_precond *precond, const strata_matrix *matrix)
{
    if (precond->options.transposed_use) {
        return refuse_transpose(precond);
    }
    Hierarchy *hierarchy = NULL;
    TRY(hierarchy_begin(&precond->arena, matrix,
                        precond->options.store_f32 ? STRATA_F32 : matrix->type, precond->log,
                        &hierarchy));
    precond->state = hierarchy;
    precond->pivots = hierarchy->stages[0].level.weights;
    return STRATA_OK;
}

static strata_status analyze_chebyshev(strata_precond *precond, const strata_matrix *matrix)
{
    const int64_t degree = precond->options.degree;
    REQUIRE(degree >= 0 && degree <= MOST_DEGREE,
            "degree is %" PRId64 "; it must be from 1 to %d, or 0 for the default", degree,
            MOST_DEGREE);
    TRY(begin(precond, matrix));
    TRY(hierarchy_finish(precond->state, false));
    return cycle_plan_polynomial(precond->state, degree > 0 ? (int32_t)degree : DEFAULT_DEGREE);
}

/* The levels follow from the values, so this is a numeric phase too. */
static strata_status analyze_multigrid(strata_precond *precond, const strata_matrix *matrix)
{
    const int64_t unknowns = precond->options.unknowns_per_node;
    const int32_t rows = matrix->pattern->csr.rows;
    TRY(check_count(unknowns, "unknowns_per_node"));
    REQUIRE(unknowns == 0 || rows % unknowns == 0,
            "unknowns_per_node is %" PRId64 ", which does not divide the %d rows", unknowns, rows);
    TRY(begin(precond, matrix));
    TRY(hierarchy_weigh(precond->state));
    precond->has_values = true;
    TRY(strata_precond_check(precond, NULL));
    TRY(hierarchy_coarsen(precond->state, (int32_t)unknowns));
    TRY(hierarchy_store(precond->state));
    return cycle_plan_multigrid(precond->state);
}

static strata_status update(strata_precond *precond, const void *values)
{
    return hierarchy_update(precond->state, values);
}

static strata_status apply(strata_precond *precond, strata_op op, SweepVectors vectors)
{
    if (op == STRATA_TRANSPOSED) {
        return refuse_transpose(precond);
    }
    for (int32_t column = 0; column < vectors.columns && precond->pattern->csr.rows > 0; column++) {
        const Dense b = from_column(precond->type, vectors.b, column);
        const Dense x = from_column(precond->type, vectors.x, column);
        TRY(cycle_apply(precond->state, (Strided){b.values, b.row_stride},
                        (Strided){x.values, x.row_stride}));
    }
    return STRATA_OK;
}

const PrecondMethods chebyshev_methods = {
    .name = "chebyshev",
    .title = "the Chebyshev polynomial",
    .needs_diagonal = true,
    .analyze = analyze_chebyshev,
    .update = update,
    .apply = apply,
};

const PrecondMethods multigrid_methods = {
    .name = "amg",
    .title = "multigrid",
    .needs_diagonal = true,
    .analyze = analyze_multigrid,
    .update = update,
    .apply = apply,
};

strata_status strata_multigrid_get_info(const strata_precond *precond, strata_multigrid_info *info)
{
    REQUIRE_GIVEN(precond);
    REQUIRE_GIVEN(info);
    REQUIRE(precond->kind == STRATA_PRECOND_AMG, "precond is %s, which has no levels",
            precond->methods->title);
    const Hierarchy *hierarchy = precond->state;
    strata_multigrid_info result = {.levels = hierarchy->count, .operator_complexity = 1};
    for (int32_t k = 0; k < hierarchy->count; k++) {
        const Csr csr = hierarchy->stages[k].level.a.csr;
        result.rows[k] = csr.rows;
        result.nnz[k] = csr.nnz;
        result.operator_complexity += k > 0 ? csr.nnz / (double)result.nnz[0] : 0;
    }
    return WRITE_STRUCT(info, &result);
}
