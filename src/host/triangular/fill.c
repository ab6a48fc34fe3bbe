/* Level of fill (Saad 2003, section 10.3.3), by sparse products.
 *
 * A's entries have level 0, and eliminating m gives (i, j) the level of (i, m) plus that of (m, j)
 * plus 1, unless it has a lower one. With L(a) and U(a) the strict triangles of level a, level k is
 * therefore what is new in the sum of L(a) U(b) over a + b = k - 1. */
#include "triangular/fill.h"

#include "common/contract/factor_ops.h"
#include "triangular/fill_sample.h"
#include "triangular/symbolic.h"

#include <inttypes.h>

enum {
    MAX_LEVEL = 64, /* The number of products grows with its square. */
    /* If there is fill at this level and more than MAX_LEVEL is asked for, a few rows are sampled
     * first, since reaching MAX_LEVEL takes two thousand products. */
    SAMPLING_LEVEL = 3,
    DEFAULT_GROWTH = 20,
    LEAST_DEFAULT_LIMIT = 10000000,
};

typedef struct {
    strata_context *context;
    int64_t most_entries;
    Arena triangle_arena;
    Csr triangles[MAX_LEVEL + 1][2]; /* By level and side. */
    int highest;                     /* The last level that has entries. */
    OwnedPattern known;              /* All levels so far. */
    OwnedPattern reached;            /* The sum of this level's products so far. */
    OwnedPattern product;
} Filling;

static strata_status combine(const Filling *filling, PatternOperation operation, Csr a, Csr b,
                             OwnedPattern *result)
{
    return symbolic_combine(operation, a, b, filling->most_entries, result);
}

static strata_status refuse_level(void)
{
    return FAIL(STRATA_ERROR_UNSUPPORTED,
                "the matrix has fill past level %d, which is the limit; lower fill", MAX_LEVEL);
}

static strata_status keep_level(Filling *filling, int level, Csr entries)
{
    if (entries.nnz == 0) {
        return STRATA_OK;
    }
    if (level > MAX_LEVEL) {
        return refuse_level();
    }
    filling->highest = level;
    return symbolic_split(&filling->triangle_arena, entries, filling->triangles[level]);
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
    OwnedPattern *reached = &filling->reached;
    if (reached->csr.nnz == 0) {
        return combine(filling, PATTERN_PRODUCT, lower, upper, reached);
    }
    TRY(combine(filling, PATTERN_PRODUCT, lower, upper, &filling->product));
    return arena_release(&filling->product.arena, combine(filling, PATTERN_SUM, reached->csr,
                                                          filling->product.csr, reached));
}

static strata_status add_level(Filling *filling, int level, bool is_last)
{
    OwnedPattern *reached = &filling->reached;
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

/* If any fill lies past MAX_LEVEL, some has a level of at most 2 MAX_LEVEL + 1. */
static strata_status refuse_sampled_fill(const Filling *filling, Csr given, int64_t last)
{
    const Span levels = {MAX_LEVEL + 1, (int32_t)fmin((double)last, 2 * MAX_LEVEL + 1) + 1};
    bool found = false;
    TRY(fill_sample(filling->context, given, levels, filling->most_entries, &found));
    return found ? refuse_level() : STRATA_OK;
}

static strata_status add_levels(Filling *filling, Csr given, int64_t last)
{
    TRY(keep_level(filling, 0, given));
    for (int level = 1; level <= last && level <= 2 * filling->highest + 1; level++) {
        TRY(add_level(filling, level, level == last));
        if (level == SAMPLING_LEVEL && level == filling->highest && last > MAX_LEVEL) {
            TRY(refuse_sampled_fill(filling, given, last));
        }
    }
    /* With no fill, the result must still be a copy. */
    return filling->known.arena.blocks != NULL
               ? STRATA_OK
               : combine(filling, PATTERN_SUM, given, given, &filling->known);
}

static int64_t entry_limit(int64_t entries, FillRule rule)
{
    const double by_default = fmax(LEAST_DEFAULT_LIMIT, DEFAULT_GROWTH * (double)entries);
    return (int64_t)fmin(rule.most_entries > 0 ? (double)rule.most_entries : by_default, INT32_MAX);
}

strata_status fill_find(Csr given, FillRule rule, Pattern *filled)
{
    const Arena empty = {.context = filled->arena.context};
    const int64_t scalars = rule.block_size > 0 ? (int64_t)rule.block_size * rule.block_size : 1;
    const int64_t limit = entry_limit(given.nnz * scalars, rule);
    Filling filling = {.context = empty.context,
                       .most_entries = limit > scalars ? limit / scalars : 1,
                       .triangle_arena = empty,
                       .known = {empty, given},
                       .reached.arena = empty,
                       .product.arena = empty};
    strata_status status = add_levels(&filling, given, rule.level);
    if (status == STRATA_ERROR_OVERFLOW) {
        status = FAIL(STRATA_ERROR_OVERFLOW,
                      "too much fill: at level %" PRId64 ", the matrix's %" PRId64
                      " entries grow past the "
                      "limit of %" PRId64 "; lower fill, or raise fill_limit",
                      rule.level, given.nnz * scalars, limit);
    }
    filled->csr = filling.known.csr;
    arena_release(&filling.triangle_arena, STRATA_OK);
    arena_release(&filling.reached.arena, STRATA_OK);
    arena_release(&filling.product.arena, STRATA_OK);
    return arena_keep(&filled->arena, &filling.known.arena, status);
}
