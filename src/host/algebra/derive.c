#include "algebra/derive.h"

strata_status derive_begin(const strata_matrix *a, strata_matrix **c)
{
    REQUIRE_GIVEN(c);
    *c = NULL;
    REQUIRE_GIVEN(a);
    return STRATA_OK;
}

static strata_status build(strata_matrix *made, const strata_matrix *a, Recipe recipe)
{
    made->base = a->base;
    made->derivation.kind = recipe.kind;
    if (recipe.kind != NOT_DERIVED) {
        made->derivation.operands[0] = pattern_retain(a->pattern);
    }
    Arena scratch = {.context = made->context};
    TRY(arena_release(&scratch, recipe.build(made, a, recipe.arguments, &scratch)));
    return matrix_complete(made);
}

strata_status derive(const strata_matrix *a, Recipe recipe, strata_matrix **c)
{
    strata_matrix *made = NULL;
    TRY(matrix_new(a->context, a->type, recipe.rows, recipe.cols, &made));
    return matrix_deliver(made, ON_DEVICE(a->context, build(made, a, recipe)), c);
}

strata_status require_operand(const strata_matrix *c, DerivationKind kind, const char *makers,
                              int index, const strata_matrix *operand)
{
    const char *name = index == 0 ? "a" : "b";
    REQUIRE(c->derivation.kind == kind, "c was not made by %s", makers);
    REQUIRE(operand != NULL, "%s is NULL", name);
    REQUIRE(operand != c, "%s is c itself, but a result cannot be its own operand", name);
    return matrix_require_like(operand, c->type, c->derivation.operands[index]);
}

strata_status derive_draft(strata_matrix *made, Draft *draft)
{
    const Csr csr = made->pattern->csr;
    return draft_begin(&made->pattern->arena, &made->arena, made->type, csr.rows, csr.cols, draft);
}

void derive_take_draft(strata_matrix *made, const Draft *draft)
{
    made->pattern->csr = draft->matrix.csr;
    made->values = draft->matrix.values;
}
