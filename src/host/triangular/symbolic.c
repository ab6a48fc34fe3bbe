#include "triangular/symbolic.h"

#include "common/contract/factor_ops.h"
#include "common/contract/pattern_ops.h"
#include "core/builder.h"

static strata_status form(PatternOperation operation, Csr a, Csr b, CsrBuilder *c)
{
    const Backend *backend = c->arena->context->backend;
    if (operation == PATTERN_DIFFERENCE) {
        return backend->factor->subtract(a, b, c);
    }
    const Operands operands = {1, without_values(a), 1, without_values(b)};
    const void *plan = NULL;
    return (operation == PATTERN_SUM ? backend->algebra->sum : backend->algebra->product)
        ->form(&operands, false, c, &plan);
}

strata_status symbolic_combine(PatternOperation operation, Csr a, Csr b, int64_t most_entries,
                               OwnedPattern *result)
{
    Arena made = {.context = result->arena.context};
    Arena unwanted = made;
    CsrBuilder builder;
    strata_status status = builder_begin(&made, &unwanted, STRATA_F32, a.rows, a.rows, &builder);
    if (status == STRATA_OK) {
        builder.most_entries = most_entries;
        status = arena_release(&unwanted, form(operation, a, b, &builder));
    }
    arena_release(&result->arena, STRATA_OK);
    *result = (OwnedPattern){made, builder.matrix.csr};
    return status;
}

static strata_status split(Arena *arena, Arena *scratch, Csr entries, Csr triangles[2])
{
    const PatternOps *ops = arena->context->backend->pattern;
    int32_t *splits = ARENA_ARRAY(scratch, int32_t, entries.rows);
    TRY(arena_status(scratch));
    int64_t missing = 0;
    int64_t first_missing = 0;
    TRY(ops->split_rows(arena->context, entries, splits, &missing, &first_missing));
    for (strata_triangle side = STRATA_LOWER; side <= STRATA_UPPER; side++) {
        const TrianglePart part = {.triangle = {entries, splits, side}};
        const int32_t *sources = NULL;
        triangles[side] = entries;
        TRY(ops->join_triangles(arena, part, (TrianglePart){0}, &triangles[side], scratch,
                                &sources));
    }
    return STRATA_OK;
}

strata_status symbolic_split(Arena *arena, Csr entries, Csr triangles[2])
{
    Arena scratch = {.context = arena->context};
    return arena_release(&scratch, split(arena, &scratch, entries, triangles));
}
