/* Transposes, permutations, triangles and submatrices: each finds a pattern, and where its values
 * are in A. */
#include "algebra/rearrange.h"

#include "algebra/derive.h"
#include "core/arrays.h"
#include "core/trace.h"
#include "core/transfer.h"

#include <inttypes.h>
#include <strata/ordering.h>

static strata_status gather_values(strata_matrix *c, const strata_matrix *a)
{
    const ValueOps *ops = c->context->backend->values;
    const int32_t nnz = c->pattern->csr.nnz;
    const ValueMap map = {.sources = c->derivation.sources};
    TRY(ops->gather(c->context, c->type, map, nnz, a->values, c->values));
    if (c->derivation.conjugates) {
        const Dense values = dense_vector(c->values);
        TRY(ops->conjugate(c->context, c->type, nnz, 1, values, values));
    }
    return matrix_values_written(c);
}

static strata_status first_gather(strata_matrix *made, const strata_matrix *a)
{
    TRY(matrix_complete(made));
    return gather_values(made, a);
}

static strata_status refresh(strata_matrix *c, const strata_matrix *a)
{
    TRY(require_operand(c, DERIVED_GATHER,
                        "strata_matrix_transpose, strata_matrix_conjugate_transpose, "
                        "strata_matrix_permute, strata_matrix_permute_rows, strata_matrix_triangle "
                        "or strata_matrix_submatrix",
                        0, a));
    return gather_values(c, a);
}

strata_status strata_matrix_refresh(strata_matrix *c, const strata_matrix *a)
{
    TRACE("refresh");
    REQUIRE_GIVEN(c);
    return ON_DEVICE(c->context, refresh(c, a));
}

/* It is made afresh, as A's own transpose would stay in memory for as long as A does. */
static strata_status build_transpose(strata_matrix *made, const strata_matrix *a,
                                     const void *arguments, Arena *scratch)
{
    (void)scratch;
    made->derivation.conjugates = *(const bool *)arguments && is_complex(a->type);
    int32_t *sources = ARENA_ARRAY(&made->arena, int32_t, a->pattern->csr.nnz);
    TRY(arena_status(&made->arena));
    made->derivation.sources = sources;
    TRY(made->context->backend->pattern->transpose(&made->pattern->arena, a->pattern->csr,
                                                   &made->pattern->csr, sources));
    return first_gather(made, a);
}

static strata_status transpose(const strata_matrix *a, bool conjugates, strata_matrix **c)
{
    TRACE("transpose");
    TRY(derive_begin(a, c));
    const Csr csr = a->pattern->csr;
    return derive(
        a, (Construction){DERIVED_GATHER, csr.cols, csr.rows, build_transpose, &conjugates}, c);
}

strata_status strata_matrix_transpose(const strata_matrix *a, strata_matrix **c)
{
    return transpose(a, false, c);
}

strata_status strata_matrix_conjugate_transpose(const strata_matrix *a, strata_matrix **c)
{
    return transpose(a, true, c);
}

typedef struct {
    strata_memory memory;
    Indices order;
    bool moves_columns;
} Permutation;

static strata_status invert_order(Arena *scratch, const Permutation *permutation, int32_t n,
                                  int32_t *inverse)
{
    strata_context *context = scratch->context;
    Indices order = permutation->order;
    TRY(stage_input(scratch, permutation->memory, order.data, index_bytes(order.width, n),
                    &order.data));
    int32_t *narrowed = ARENA_ARRAY(scratch, int32_t, n);
    TRY(arena_status(scratch));
    int64_t fault = -1;
    TRY(context->backend->pattern->narrow(context, order, n - 1, false, narrowed, &fault));
    REQUIRE(fault < 0, "order[%" PRId64 "] is outside the range %d to %d", fault, order.base,
            n - 1 + order.base);
    TRY(context->backend->algebra->invert(context, narrowed, n, inverse, &fault));
    REQUIRE(fault < 0, "order is not a permutation: it repeats a row, and leaves out %" PRId64,
            fault + order.base);
    return STRATA_OK;
}

static strata_status build_permutation(strata_matrix *made, const strata_matrix *a,
                                       const void *arguments, Arena *scratch)
{
    const Backend *backend = made->context->backend;
    const Permutation *permutation = arguments;
    Csr triplets = a->pattern->csr;
    int32_t *inverse = ARENA_ARRAY(scratch, int32_t, triplets.rows);
    int32_t *rows = ARENA_ARRAY(scratch, int32_t, triplets.nnz);
    int32_t *columns = ARENA_ARRAY(scratch, int32_t, triplets.nnz);
    TRY(arena_status(scratch));
    TRY(invert_order(scratch, permutation, triplets.rows, inverse));
    TRY(backend->algebra->renumber(made->context, triplets, inverse, rows, columns));
    triplets.columns = permutation->moves_columns ? columns : triplets.columns;
    ValueMap map;
    TRY(backend->pattern->assemble(&made->pattern->arena, triplets, rows, &made->pattern->csr,
                                   &made->arena, &map));
    arena_free(&made->arena, map.starts);
    made->derivation.sources = map.sources;
    return first_gather(made, a);
}

static strata_status permute(const strata_matrix *a, Permutation permutation, strata_matrix **c)
{
    TRACE("permute");
    TRY(derive_begin(a, c));
    TRY(matrix_require_square(a, permutation.moves_columns ? "a symmetric permutation"
                                                           : "a permutation of rows"));
    const int32_t n = a->pattern->csr.rows;
    Indices *order = &permutation.order;
    order->count = n;
    TRY(check_index_form(order->width, order->base));
    TRY(check_array(a->context, permutation.memory, order->data, n, index_bytes(order->width, 1),
                    "order"));
    return derive(a, (Construction){DERIVED_GATHER, n, n, build_permutation, &permutation}, c);
}

strata_status strata_matrix_permute(const strata_matrix *a, strata_index index, int32_t base,
                                    strata_memory memory, const void *order, strata_matrix **c)
{
    return permute(a, (Permutation){memory, {order, 0, index, base}, true}, c);
}

strata_status strata_matrix_permute_rows(const strata_matrix *a, strata_index index, int32_t base,
                                         strata_memory memory, const void *order, strata_matrix **c)
{
    return permute(a, (Permutation){memory, {order, 0, index, base}, false}, c);
}

static strata_status build_triangle(strata_matrix *made, const strata_matrix *a,
                                    const void *arguments, Arena *scratch)
{
    (void)scratch;
    TrianglePart part = *(const TrianglePart *)arguments;
    TRY(pattern_split(a->pattern));
    part.triangle = pattern_triangle(a->pattern, part.triangle.side);
    TRY(made->context->backend->pattern->join_triangles(&made->pattern->arena, part,
                                                        (TrianglePart){0}, &made->pattern->csr,
                                                        &made->arena, &made->derivation.sources));
    return first_gather(made, a);
}

strata_status strata_matrix_triangle(const strata_matrix *a, strata_triangle triangle,
                                     int32_t with_diagonal, strata_matrix **c)
{
    TRACE("triangle");
    TRY(derive_begin(a, c));
    TRY(check_tag(triangle, STRATA_UPPER, "triangle"));
    const Csr csr = a->pattern->csr;
    const TrianglePart part = {.triangle.side = triangle, .with_diagonal = with_diagonal != 0};
    return derive(a, (Construction){DERIVED_GATHER, csr.rows, csr.cols, build_triangle, &part}, c);
}

static strata_status build_selection(strata_matrix *made, const strata_matrix *a,
                                     const void *arguments, Arena *scratch)
{
    (void)scratch;
    TRY(made->context->backend->algebra->select(&made->pattern->arena, a->pattern->csr,
                                                *(const Selection *)arguments, &made->pattern->csr,
                                                &made->arena, &made->derivation.sources));
    return first_gather(made, a);
}

strata_status matrix_select(const strata_matrix *a, Selection selection, strata_matrix **c)
{
    return derive(
        a,
        (Construction){DERIVED_GATHER, selection.rows, selection.cols, build_selection, &selection},
        c);
}
