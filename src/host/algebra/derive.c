#include "algebra/derive.h"

strata_status derive_begin(const strata_matrix *a, strata_matrix **c)
{
    REQUIRE_GIVEN(c);
    *c = NULL;
    REQUIRE_GIVEN(a);
    return STRATA_OK;
}

static strata_status build(strata_matrix *made, const strata_matrix *a, Construction construction)
{
    made->base = a->base;
    made->derivation.kind = construction.kind;
    if (construction.kind != NOT_DERIVED) {
        made->derivation.operands[0] = pattern_retain(a->pattern);
    }
    Arena scratch = {.context = made->context};
    TRY(arena_release(&scratch, construction.build(made, a, construction.arguments, &scratch)));
    return matrix_complete(made);
}

strata_status derive(const strata_matrix *a, Construction construction, strata_matrix **c)
{
    strata_matrix *made = NULL;
    TRY(matrix_new(a->context, a->type, construction.rows, construction.cols, &made));
    return matrix_deliver(made, ON_DEVICE(a->context, build(made, a, construction)), c);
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

strata_status derive_builder(strata_matrix *made, CsrBuilder *builder)
{
    const Csr csr = made->pattern->csr;
    return builder_begin(&made->pattern->arena, &made->arena, made->type, csr.rows, csr.cols,
                         builder);
}

void derive_take_built(strata_matrix *made, const CsrBuilder *builder)
{
    made->pattern->csr = builder->matrix.csr;
    made->values = builder->matrix.values;
}
