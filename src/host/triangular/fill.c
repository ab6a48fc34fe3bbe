/* A's entries have level 0, and eliminating m gives (i, j) the level of (i, m) plus that of (m, j)
 * plus 1, unless it has a lower one. With L(a) and U(a) the strict triangles of level a, level k is
 * therefore what is new in the sum of L(a) U(b) over a + b = k - 1. */
#include "triangular/fill.h"

#include "core/factor_ops.h"
#include "triangular/symbolic.h"

#include <inttypes.h>

enum {
    MAX_LEVEL = 64, /* The number of products grows with its square. */
    DEFAULT_GROWTH = 20,
    LEAST_DEFAULT_LIMIT = 10000000,
};

typedef struct {
    strata_context *context;
    int64_t most_entries;
    Arena triangle_arena;
    Csr triangles[MAX_LEVEL + 1][2]; /* By level and side. */
    int highest;                     /* The last level that has entries. */
    Owned known;                     /* All levels so far. */
    Owned reached;                   /* The sum of this level's products so far. */
    Owned product;
} Filling;

static strata_status combine(const Filling *filling, PatternOperation operation, Csr a, Csr b,
                             Owned *result)
{
    return symbolic_combine(operation, a, b, filling->most_entries, result);
}

static strata_status split_level(Filling *filling, Arena *scratch, Csr entries, Csr triangles[2])
{
    const PatternOps *ops = filling->context->backend->pattern;
    int32_t *splits = ARENA_ARRAY(scratch, int32_t, entries.rows);
    TRY(arena_status(scratch));
    int64_t missing = 0;
    int64_t first_missing = 0;
    TRY(ops->split_rows(filling->context, entries, splits, &missing, &first_missing));
    for (strata_triangle side = STRATA_LOWER; side <= STRATA_UPPER; side++) {
        const TrianglePart part = {.triangle = {entries, splits, side}};
        const int32_t *sources = NULL;
        triangles[side] = entries;
        TRY(ops->join_triangles(&filling->triangle_arena, part, (TrianglePart){0}, &triangles[side],
                                scratch, &sources));
    }
    return STRATA_OK;
}

static strata_status keep_level(Filling *filling, int level, Csr entries)
{
    if (entries.nnz == 0) {
        return STRATA_OK;
    }
    if (level > MAX_LEVEL) {
        return FAIL(STRATA_ERROR_UNSUPPORTED,
                    "the matrix has fill past level %d, which is the limit; lower fill", MAX_LEVEL);
    }
    filling->highest = level;
    Arena scratch = {.context = filling->context};
    return arena_release(&scratch,
                         split_level(filling, &scratch, entries, filling->triangles[level]));
}

/* The bound comes first, since even counting a product of dense rows and columns takes long. */
static strata_status add_product(Filling *filling, Csr lower, Csr upper)
{
    if (lower.nnz == 0 || upper.nnz == 0) {
        return STRATA_OK;
    }
    int64_t least = 0;
    TRY(filling->context->backend->factor->bound_product(filling->context, lower, upper, &least));
    if (least == 0 || least > filling->most_entries) {
        return least == 0 ? STRATA_OK : STRATA_ERROR_OVERFLOW;
    }
    Owned *reached = &filling->reached;
    if (reached->csr.nnz == 0) {
        return combine(filling, PATTERN_PRODUCT, lower, upper, reached);
    }
    TRY(combine(filling, PATTERN_PRODUCT, lower, upper, &filling->product));
    return arena_release(&filling->product.arena, combine(filling, PATTERN_SUM, reached->csr,
                                                          filling->product.csr, reached));
}

static strata_status add_level(Filling *filling, int level, bool is_last)
{
    Owned *reached = &filling->reached;
    reached->csr.nnz = 0;
    for (int a = 0, b = level - 1; b >= 0; a++, b--) {
        if (a <= filling->highest && b <= filling->highest) {
            TRY(add_product(filling, filling->triangles[a][STRATA_LOWER],
                            filling->triangles[b][STRATA_UPPER]));
        }
    }
    if (reached->csr.nnz > 0 && (!is_last || level > MAX_LEVEL)) {
        TRY(combine(filling, PATTERN_DIFFERENCE, reached->csr, filling->known.csr, reached));
        TRY(keep_level(filling, level, reached->csr));
    }
    return reached->csr.nnz > 0
               ? combine(filling, PATTERN_SUM, filling->known.csr, reached->csr, &filling->known)
               : STRATA_OK;
}

static strata_status add_levels(Filling *filling, Csr given, int64_t last)
{
    TRY(keep_level(filling, 0, given));
    for (int level = 1; level <= last && level <= 2 * filling->highest + 1; level++) {
        TRY(add_level(filling, level, level == last));
    }
    /* With no fill, the result must still be a copy. */
    return filling->known.arena.blocks != NULL
               ? STRATA_OK
               : combine(filling, PATTERN_SUM, given, given, &filling->known);
}

static int64_t entry_limit(Csr given, FillRule rule)
{
    const double by_default = fmax(LEAST_DEFAULT_LIMIT, (double)DEFAULT_GROWTH * given.nnz);
    return (int64_t)fmin(rule.most_entries > 0 ? (double)rule.most_entries : by_default, INT32_MAX);
}

strata_status fill_find(Csr given, FillRule rule, Pattern *filled)
{
    const Arena empty = {.context = filled->arena.context};
    Filling filling = {.context = empty.context,
                       .most_entries = entry_limit(given, rule),
                       .triangle_arena = empty,
                       .known = {empty, given},
                       .reached.arena = empty,
                       .product.arena = empty};
    strata_status status = add_levels(&filling, given, rule.level);
    if (status == STRATA_ERROR_OVERFLOW) {
        status = FAIL(STRATA_ERROR_OVERFLOW,
                      "too much fill: at level %" PRId64 ", the matrix's %d entries grow past the "
                      "limit of %" PRId64 "; lower fill, or raise fill_limit",
                      rule.level, given.nnz, filling.most_entries);
    }
    filled->csr = filling.known.csr;
    arena_release(&filling.triangle_arena, STRATA_OK);
    arena_release(&filling.reached.arena, STRATA_OK);
    arena_release(&filling.product.arena, STRATA_OK);
    return arena_keep(&filled->arena, &filling.known.arena, status);
}
