/* The pattern of the factors: A's, mirrored or given a full diagonal, and then filled. */
#include "core/factor_ops.h"
#include "triangular/factorization.h"

/* Sets the pattern to A's lower triangle, a full diagonal and `upper`. */
static strata_status join_pattern(Factorization *factorization, const Pattern *given,
                                  TrianglePart upper)
{
    strata_context *context = factorization->arena.context;
    TRY(pattern_new(context, given->csr.rows, given->csr.rows, &factorization->pattern));
    const TrianglePart lower = {.triangle = pattern_triangle(given, STRATA_LOWER),
                                .with_diagonal = true,
                                .inserts_diagonal = true};
    return context->backend->pattern->join_triangles(
        &factorization->pattern->arena, lower, upper, &factorization->pattern->csr,
        &factorization->arena, &factorization->elimination.sources);
}

/* The transpose is made afresh, as A's own would stay in memory for as long as A does. */
static strata_status mirror_lower(Factorization *factorization, const Pattern *given,
                                  Arena *scratch)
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
    return join_pattern(factorization, given, upper);
}

static strata_status set_pattern(Factorization *factorization, Pattern *given)
{
    if (factorization->rule.cholesky) {
        Arena scratch = {.context = given->arena.context};
        return arena_release(&scratch, mirror_lower(factorization, given, &scratch));
    }
    if (given->missing_diagonals > 0) {
        const TrianglePart upper = {.triangle = pattern_triangle(given, STRATA_UPPER)};
        return join_pattern(factorization, given, upper);
    }
    factorization->pattern = pattern_retain(given);
    return STRATA_OK;
}

static strata_status add_fill(Factorization *factorization, Sourced before)
{
    Arena *arena = &factorization->arena;
    TRY(fill_find(before.csr, factorization->rule.fill, factorization->pattern));
    const Csr filled = factorization->pattern->csr;
    int32_t *sources = ARENA_ARRAY(arena, int32_t, filled.nnz);
    TRY(arena_status(arena));
    factorization->elimination.sources = sources;
    return arena->context->backend->factor->locate(arena->context, before, filled, sources);
}

static strata_status widen(Factorization *factorization)
{
    Pattern *replaced = factorization->pattern;
    const Sourced before = {replaced->csr, factorization->elimination.sources};
    TRY(pattern_new(replaced->arena.context, before.csr.rows, before.csr.rows,
                    &factorization->pattern));
    const strata_status status = add_fill(factorization, before);
    arena_free(&factorization->arena, before.sources);
    pattern_release(replaced);
    return status;
}

strata_status factorization_find_pattern(Factorization *factorization, Pattern *given)
{
    TRY(set_pattern(factorization, given));
    return factorization->rule.fill.level > 0 ? widen(factorization) : STRATA_OK;
}
