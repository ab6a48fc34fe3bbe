#include "triangular/extract.h"

strata_status factorization_scatter(const Factorization *factorization, strata_matrix *factor)
{
    strata_context *context = factor->context;
    const Elimination *elimination = &factorization->elimination;
    const int32_t nnz = factor->pattern->csr.nnz;
    if (factorization->rule.cholesky) {
        TRY(context->backend->triangular->gather_cholesky(
            context, elimination, factor->derivation.sources, nnz, factor->values));
    } else {
        const ValueMap map = {.sources = factor->derivation.sources};
        TRY(context->backend->values->gather(context, factor->type, map, nnz, elimination->factors,
                                             factor->values));
    }
    return matrix_values_written(factor);
}

static strata_status fill_factor(Factorization *factorization, strata_triangle side,
                                 strata_matrix *factor)
{
    TrianglePart parts[2] = {0};
    parts[side].triangle = pattern_triangle(factorization->pattern, side);
    parts[side].with_diagonal = side == STRATA_UPPER || factorization->rule.cholesky;
    factor->keeps_diagonal = true;
    factor->derivation.kind = DERIVED_FACTOR;
    factor->derivation.operands[0] = pattern_retain(factorization->pattern);
    TRY(factor->context->backend->pattern->join_triangles(
        &factor->pattern->arena, parts[STRATA_LOWER], parts[STRATA_UPPER], &factor->pattern->csr,
        &factor->arena, &factor->derivation.sources));
    TRY(matrix_complete(factor));
    return factorization_scatter(factorization, factor);
}

strata_status factorization_extract(Factorization *factorization, strata_triangle side,
                                    int32_t base, strata_matrix **factor)
{
    const int32_t n = factorization->pattern->csr.rows;
    strata_matrix *made = NULL;
    TRY(matrix_new(factorization->arena.context, factorization->elimination.type, n, n, &made));
    made->base = base;
    return matrix_deliver(made, fill_factor(factorization, side, made), factor);
}
