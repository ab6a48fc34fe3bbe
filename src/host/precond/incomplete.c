/* The incomplete factorizations as preconditioners, and their factors as matrices. */
#include "core/arguments.h"
#include "precond/precond.h"

static strata_status analyze(strata_precond *precond, const strata_matrix *matrix)
{
    Factorization *factorization = &precond->factorization;
    const strata_precond_options *options = &precond->options;
    const FactorRule rule = {.cholesky = precond->kind == STRATA_PRECOND_IC,
                             .diagonal_only = precond->kind == STRATA_PRECOND_DILU,
                             .relaxation = options->relaxation,
                             .fill = {options->fill, options->fill_limit},
                             .sweeps = (int32_t)options->sweeps,
                             .stored = options->store_f32 ? STRATA_F32 : matrix->type};
    TRY(factorization_analyze(factorization, matrix, rule, precond->log));
    precond->pivots = factorization->elimination.factors;
    precond->pivot_positions = factorization->elimination.splits;
    return factorization_plan(factorization, options->transposed_use != 0, options->block_width);
}

static strata_status update(strata_precond *precond, const void *values)
{
    return factorization_compute(&precond->factorization, values, precond_pivot_rule(precond));
}

static strata_status apply(strata_precond *precond, strata_op op, SweepVectors vectors)
{
    return factorization_solve(&precond->factorization, op, vectors);
}

const PrecondMethods ilu_methods = {"ilu", "ILU", true, analyze, update, apply};
const PrecondMethods ic_methods = {"ic", "IC", true, analyze, update, apply};
const PrecondMethods dilu_methods = {"dilu", "DILU", true, analyze, update, apply};

static strata_status require_factors(const strata_precond *precond)
{
    TRY(precond_require_values(precond));
    REQUIRE(precond->factorization.pattern != NULL, "%s has no triangular factors",
            precond->methods->title);
    return STRATA_OK;
}

strata_status strata_precond_extract_factor(strata_precond *precond, strata_triangle triangle,
                                            strata_matrix **factor)
{
    REQUIRE_GIVEN(factor);
    *factor = NULL;
    TRY(require_factors(precond));
    TRY(check_tag(triangle, STRATA_UPPER, "triangle"));
    REQUIRE(triangle == STRATA_LOWER || !precond->factorization.rule.cholesky,
            "IC has only a lower factor; use it transposed");
    TRY(strata_precond_check(precond, NULL));
    return ON_DEVICE(precond->context, factorization_extract(&precond->factorization, triangle,
                                                             precond->base, factor));
}

strata_status strata_matrix_refresh_factor(strata_matrix *factor, const strata_precond *precond)
{
    TRY(require_factors(precond));
    REQUIRE_GIVEN(factor);
    REQUIRE(factor->derivation.kind == DERIVED_FACTOR &&
                factor->derivation.operands[0] == precond->factorization.pattern &&
                factor->type == precond->type,
            "factor did not come from strata_precond_extract_factor on this analysis");
    return ON_DEVICE(precond->context, factorization_scatter(&precond->factorization, factor));
}
