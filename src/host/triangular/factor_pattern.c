#include "triangular/factor_pattern.h"

#include "common/contract/factor_ops.h"

/* Sets the pattern to A's lower triangle, a full diagonal and `upper`. */
static strata_status join_pattern(FactorPattern *factors, const Pattern *given, TrianglePart upper)
{
    strata_context *context = factors->arena->context;
    TRY(pattern_new(context, given->csr.rows, given->csr.rows, &factors->pattern));
    const TrianglePart lower = {.triangle = pattern_triangle(given, STRATA_LOWER),
                                .with_diagonal = true,
                                .inserts_diagonal = true};
    return context->backend->pattern->join_triangles(&factors->pattern->arena, lower, upper,
                                                     &factors->pattern->csr, factors->arena,
                                                     &factors->sources);
}

/* The transpose is made afresh, as A's own would stay in memory for as long as A does. */
static strata_status mirror_lower(FactorPattern *factors, const Pattern *given, Arena *scratch)
{
    const PatternOps *ops = scratch->context->backend->pattern;
    int32_t *sources = ARENA_ARRAY(scratch, int32_t, given->csr.nnz);
    int32_t *splits = ARENA_ARRAY(scratch, int32_t, given->csr.rows);
    TRY(arena_status(scratch));
    Csr transposed;
    TRY(ops->transpose(scratch, given->csr, &transposed, sources));
    int64_t missing = 0;
    int64_t first_missing = 0;
    TRY(ops->split_rows(scratch->context, transposed, splits, &missing, &first_missing));
    const TrianglePart upper = {.triangle = {transposed, splits, STRATA_UPPER}, .sources = sources};
    return join_pattern(factors, given, upper);
}

static strata_status set_pattern(FactorPattern *factors, Pattern *given)
{
    if (factors->mirrors_lower) {
        Arena scratch = {.context = given->arena.context};
        return arena_release(&scratch, mirror_lower(factors, given, &scratch));
    }
    if (given->missing_diagonals > 0) {
        const TrianglePart upper = {.triangle = pattern_triangle(given, STRATA_UPPER)};
        return join_pattern(factors, given, upper);
    }
    factors->pattern = pattern_retain(given);
    return STRATA_OK;
}

static strata_status add_fill(FactorPattern *factors, Sourced before)
{
    Arena *arena = factors->arena;
    TRY(fill_find(before.csr, factors->fill, factors->pattern));
    const Csr filled = factors->pattern->csr;
    int32_t *sources = ARENA_ARRAY(arena, int32_t, filled.nnz);
    TRY(arena_status(arena));
    factors->sources = sources;
    return arena->context->backend->factor->locate(arena->context, before, false, filled, sources);
}

static strata_status widen(FactorPattern *factors)
{
    Pattern *replaced = factors->pattern;
    const Sourced before = {replaced->csr, factors->sources};
    TRY(pattern_new(replaced->arena.context, before.csr.rows, before.csr.rows, &factors->pattern));
    const strata_status status = add_fill(factors, before);
    arena_free(factors->arena, before.sources);
    pattern_release(replaced);
    return status;
}

strata_status factor_pattern_find(FactorPattern *factors, Pattern *given)
{
    TRY(set_pattern(factors, given));
    return factors->fill.level > 0 ? widen(factors) : STRATA_OK;
}
