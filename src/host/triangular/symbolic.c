#include "triangular/symbolic.h"

#include "core/factor_ops.h"

/* A kernel may read values that it has no use for, so the columns stand in for them. */
static Sparse without_values(Csr csr)
{
    return (Sparse){STRATA_F32, csr, (void *)csr.columns};
}

static strata_status form(PatternOperation operation, Csr a, Csr b, Draft *c)
{
    const Backend *backend = c->arena->context->backend;
    if (operation == PATTERN_DIFFERENCE) {
        return backend->factor->subtract(a, b, c);
    }
    const Terms terms = {1, without_values(a), 1, without_values(b)};
    const void *plan = NULL;
    return (operation == PATTERN_SUM ? backend->algebra->sum : backend->algebra->product)
        ->form(&terms, false, c, &plan);
}

strata_status symbolic_combine(PatternOperation operation, Csr a, Csr b, int64_t most_entries,
                               Owned *result)
{
    Arena made = {.context = result->arena.context};
    Arena unwanted = made;
    Draft draft;
    strata_status status = draft_begin(&made, &unwanted, STRATA_F32, a.rows, a.rows, &draft);
    if (status == STRATA_OK) {
        draft.most_entries = most_entries;
        status = arena_release(&unwanted, form(operation, a, b, &draft));
    }
    arena_release(&result->arena, STRATA_OK);
    *result = (Owned){made, draft.matrix.csr};
    return status;
}
