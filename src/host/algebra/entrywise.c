/* Scaling and dropping, which treat each entry on its own. */
#include "algebra/derive.h"
#include "core/arrays.h"
#include "core/trace.h"

typedef struct {
    const void *rows;
    const void *columns;
} Factors;

static strata_status check_factors(const strata_matrix *a, Factors factors)
{
    const Csr csr = a->pattern->csr;
    const size_t bytes = value_alignment(a->type);
    TRY(check_optional(a->context, STRATA_DEVICE, factors.rows, csr.rows, bytes, "row_factors"));
    return check_optional(a->context, STRATA_DEVICE, factors.columns, csr.cols, bytes,
                          "column_factors");
}

static strata_status scale_values(strata_matrix *c, const strata_matrix *a, Factors factors)
{
    TRY(c->context->backend->algebra->scale(c->context, sparse_of(a), factors.rows, factors.columns,
                                            c->values));
    return matrix_values_written(c);
}

static strata_status build_scaled(strata_matrix *made, const strata_matrix *a,
                                  const void *arguments, Arena *scratch)
{
    (void)scratch;
    pattern_release(made->pattern);
    made->pattern = pattern_retain(a->pattern);
    TRY(matrix_complete(made));
    return scale_values(made, a, *(const Factors *)arguments);
}

strata_status strata_matrix_scale(const strata_matrix *a, const void *row_factors,
                                  const void *column_factors, strata_matrix **c)
{
    TRACE("scale");
    TRY(derive_begin(a, c));
    const Factors factors = {row_factors, column_factors};
    TRY(check_factors(a, factors));
    const Csr csr = a->pattern->csr;
    return derive(a, (Construction){DERIVED_SCALING, csr.rows, csr.cols, build_scaled, &factors},
                  c);
}

static strata_status rescale(strata_matrix *c, const strata_matrix *a, Factors factors)
{
    TRY(require_operand(c, DERIVED_SCALING, "strata_matrix_scale", 0, a));
    TRY(check_factors(a, factors));
    return scale_values(c, a, factors);
}

strata_status strata_matrix_scale_update(strata_matrix *c, const strata_matrix *a,
                                         const void *row_factors, const void *column_factors)
{
    TRACE("scale update");
    REQUIRE_GIVEN(c);
    return ON_DEVICE(c->context, rescale(c, a, (Factors){row_factors, column_factors}));
}

static strata_status build_dropped(strata_matrix *made, const strata_matrix *a,
                                   const void *arguments, Arena *scratch)
{
    (void)scratch;
    made->keeps_diagonal = a->keeps_diagonal;
    CsrBuilder builder;
    TRY(derive_builder(made, &builder));
    TRY(made->context->backend->algebra->drop(sparse_of(a), *(const double *)arguments,
                                              made->keeps_diagonal, &builder));
    derive_take_built(made, &builder);
    return STRATA_OK;
}

strata_status strata_matrix_drop(const strata_matrix *a, double tolerance, strata_matrix **c)
{
    TRACE("drop");
    TRY(derive_begin(a, c));
    REQUIRE(tolerance >= 0, "tolerance is %g, but must be 0 or more", tolerance);
    const Csr csr = a->pattern->csr;
    return derive(a, (Construction){NOT_DERIVED, csr.rows, csr.cols, build_dropped, &tolerance}, c);
}
