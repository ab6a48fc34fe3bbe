#include "precond/reordering.h"

#include "common/contract/algebra_ops.h"
#include "core/arguments.h"
#include "core/transfer.h"
#include "matrix/given_order.h"
#include "ordering/fill_order.h"
#include "ordering/matching.h"
#include "ordering/permuted.h"

/* Wider blocks are solved in parts, which bounds the two blocks of workspace. */
enum { MOST_COLUMNS_AT_ONCE = 32 };

/* A Renumbering on the host. */
typedef struct {
    int32_t *order;
    int32_t *places;
    const double *scales;
} HostRenumbering;

/* Row i joins the graph as the node row_nodes[i], so that a matched entry stays on the diagonal. */
static strata_status find_order(Arena *scratch, const strata_matrix *a, Csr csr,
                                const int32_t *row_nodes, int64_t ordering, int32_t *order)
{
    const int32_t n = csr.rows;
    if (ordering == ORDERING_GIVEN) {
        return given_order_fetch(a, order);
    }
    if (ordering == ORDERING_AMD || ordering == ORDERING_DISSECTION) {
        Csr graph;
        TRY(adjacency_create(scratch, csr, (NodeLabels){.count = n, .rows = row_nodes}, &graph));
        return ordering == ORDERING_AMD ? order_by_minimum_degree(scratch, graph, order)
                                        : order_by_dissection(scratch, graph, order);
    }
    for (int32_t k = 0; k < n; k++) {
        order[k] = k;
    }
    return STRATA_OK;
}

static strata_status choose(Arena *scratch, const strata_matrix *a, HostMatrix host,
                            const PrecondSettings *settings, bool symmetric,
                            HostRenumbering sides[2])
{
    const int32_t n = host.csr.rows;
    Matching matching = {0};
    if (symmetric) {
        TRY(host_matrix_mirror(scratch, host, &host));
    }
    if (settings->matching == MATCHING_PRODUCT) {
        TRY(matching_find(scratch, host, &matching));
        TRY(symmetric ? matching_make_symmetric(scratch, host, &matching) : STRATA_OK);
    }
    const int32_t *row_nodes = symmetric ? NULL : matching.columns;
    const HostRenumbering rows = {HOST_ARRAY_IN(scratch, int32_t, n),
                                  HOST_ARRAY_IN(scratch, int32_t, n), matching.row_scales};
    const HostRenumbering columns = {HOST_ARRAY_IN(scratch, int32_t, n),
                                     HOST_ARRAY_IN(scratch, int32_t, n), matching.column_scales};
    TRY(arena_status(scratch));
    TRY(find_order(scratch, a, host.csr, row_nodes, settings->ordering, columns.order));
    invert_permutation(columns.order, n, columns.places);
    for (int32_t row = 0; row < n; row++) {
        rows.places[row] = columns.places[source_of(row_nodes, row)];
    }
    invert_permutation(rows.places, n, rows.order);
    sides[0] = rows;
    sides[1] = columns;
    return STRATA_OK;
}

static strata_status upload(Arena *arena, const int32_t *host, int64_t count,
                            const int32_t **device)
{
    int32_t *copy = ARENA_ARRAY(arena, int32_t, count);
    TRY(arena_status(arena));
    *device = copy;
    return host_copy(arena->context, copy, host, index_bytes(STRATA_I32, count));
}

static strata_status upload_renumbering(Arena *arena, Arena *scratch, const strata_matrix *a,
                                        HostRenumbering host, Renumbering *side)
{
    const int32_t n = a->pattern->csr.rows;
    TRY(upload(arena, host.order, n, &side->order));
    TRY(upload(arena, host.places, n, &side->places));
    if (host.scales == NULL) {
        return STRATA_OK;
    }
    side->scales = arena_values(arena, a->type, n);
    side->permuted_scales = arena_values(arena, a->type, n);
    TRY(arena_status(arena));
    TRY(scales_write(scratch, a->type, host.scales, NULL, n, side->scales));
    return scales_write(scratch, a->type, host.scales, host.order, n, side->permuted_scales);
}

/* Nothing is multiplied by B, so it needs no plan for that. */
static strata_status upload_matrix(Reordering *reordering, const strata_matrix *a, Sourced permuted)
{
    const Csr csr = permuted.csr;
    TRY(matrix_new(a->context, a->type, csr.rows, csr.cols, &reordering->matrix));
    strata_matrix *b = reordering->matrix;
    Pattern *pattern = b->pattern;
    pattern->csr.nnz = csr.nnz;
    TRY(upload(&pattern->arena, csr.offsets, (int64_t)csr.rows + 1, &pattern->csr.offsets));
    TRY(upload(&pattern->arena, csr.columns, csr.nnz, &pattern->csr.columns));
    TRY(upload(&b->arena, permuted.sources, csr.nnz, &reordering->sources));
    b->values = arena_values(&b->arena, b->type, csr.nnz);
    TRY(arena_status(&b->arena));
    return pattern_split(pattern);
}

/* An entry of B that lies above A's diagonal is the conjugate of its source. */
static strata_status conjugate_mirrored(Reordering *reordering, Arena *arena,
                                        const strata_matrix *a, const int32_t *order,
                                        Sourced permuted)
{
    const int64_t nnz = a->pattern->csr.nnz;
    TRY(check_count(2 * nnz, "twice the number of entries"));
    int32_t *sources = (int32_t *)permuted.sources;
    for (int32_t i = 0; i < permuted.csr.rows; i++) {
        for (int32_t e = permuted.csr.offsets[i]; e < permuted.csr.offsets[i + 1]; e++) {
            sources[e] += order[permuted.csr.columns[e]] > order[i] ? (int32_t)nnz : 0;
        }
    }
    reordering->with_conjugates = arena_values(arena, a->type, 2 * nnz);
    return arena_status(arena);
}

static strata_status analyze(Reordering *reordering, Arena *arena, Arena *scratch,
                             const strata_matrix *a, const PrecondSettings *settings,
                             bool symmetric)
{
    HostMatrix host;
    HostRenumbering sides[2];
    Sourced permuted;
    TRY(host_matrix_fetch(scratch, a, &host));
    TRY(choose(scratch, a, host, settings, symmetric, sides));
    TRY(permuted_pattern(scratch, host.csr, (Places){sides[0].places, sides[1].places, symmetric},
                         &permuted));
    if (symmetric && is_complex(a->type)) {
        TRY(conjugate_mirrored(reordering, arena, a, sides[0].order, permuted));
    }
    TRY(upload_renumbering(arena, scratch, a, sides[0], &reordering->rows));
    TRY(upload_renumbering(arena, scratch, a, sides[1], &reordering->columns));
    return upload_matrix(reordering, a, permuted);
}

strata_status reordering_widen(Reordering *reordering, Arena *arena, int32_t width)
{
    if (width <= reordering->width) {
        return STRATA_OK;
    }
    const strata_type type = reordering->matrix->type;
    const int64_t stride = basis_stride(reordering->matrix->pattern->csr.rows);
    const Dense both = {arena_values(arena, type, 2 * stride * width), 1, stride};
    TRY(arena_status(arena));
    reordering->width = width;
    reordering->staged = both;
    reordering->work = from_column(type, both, width);
    return STRATA_OK;
}

strata_status reordering_create(Reordering *reordering, Arena *arena, const strata_matrix *a,
                                const PrecondSettings *settings, bool symmetric)
{
    Arena scratch = {.context = a->context};
    TRY(arena_release(&scratch, analyze(reordering, arena, &scratch, a, settings, symmetric)));
    const int64_t declared = settings->block_width > 1 ? settings->block_width : 1;
    const int64_t width = declared < MOST_COLUMNS_AT_ONCE ? declared : MOST_COLUMNS_AT_ONCE;
    return reordering_widen(reordering, arena, (int32_t)width);
}

strata_status reordering_load(const Reordering *reordering, const strata_matrix *a)
{
    const strata_matrix *b = reordering->matrix;
    const Backend *backend = b->context->backend;
    const void *input = a->values;
    if (reordering->with_conjugates != NULL) {
        const int32_t nnz = a->pattern->csr.nnz;
        const Dense both = {reordering->with_conjugates, 1, nnz};
        const Dense conjugates = from_column(b->type, both, 1);
        TRY(backend->values->conjugate(b->context, b->type, nnz, 1, (Dense){a->values, 1, nnz},
                                       conjugates));
        TRY(backend->values->conjugate(b->context, b->type, nnz, 1, conjugates, both));
        input = both.values;
    }
    TRY(backend->values->gather(b->context, b->type, (ValueMap){.sources = reordering->sources},
                                b->pattern->csr.nnz, input, b->values));
    return reordering->rows.scales != NULL
               ? backend->algebra->scale(b->context, sparse_of(b), reordering->rows.permuted_scales,
                                         reordering->columns.permuted_scales, b->values)
               : STRATA_OK;
}

/* out(i, j) = in(sources[i], j), for columns whose elements are adjacent. */
static strata_status gather_rows(const strata_matrix *b, const int32_t *sources, Columns columns)
{
    for (int32_t j = 0; j < columns.count; j++) {
        TRY(b->context->backend->values->gather(b->context, b->type, (ValueMap){.sources = sources},
                                                b->pattern->csr.rows,
                                                from_column(b->type, columns.in, j).values,
                                                from_column(b->type, columns.out, j).values));
    }
    return STRATA_OK;
}

static strata_status scale_rows(const strata_matrix *b, const void *scales, Columns columns)
{
    return b->context->backend->vector->scale_rows(b->context, b->type, b->pattern->csr.rows,
                                                   columns.count, scales, columns.in, columns.out);
}

/* A gather neither scales nor strides, so either takes a pass through `staged`. */
static bool needs_staging(const Renumbering *side, Dense block)
{
    return side->scales != NULL || block.row_stride != 1;
}

static strata_status solve_part(const Reordering *reordering, Factorization *factors, strata_op op,
                                Columns part)
{
    const strata_matrix *b = reordering->matrix;
    const Renumbering *first = op == STRATA_PLAIN ? &reordering->rows : &reordering->columns;
    const Renumbering *last = op == STRATA_PLAIN ? &reordering->columns : &reordering->rows;
    const Dense staged = reordering->staged;
    const Dense work = reordering->work;
    if (needs_staging(first, part.in)) {
        TRY(scale_rows(b, first->scales, (Columns){part.count, part.in, staged}));
        part.in = staged;
    }
    TRY(gather_rows(b, first->order, (Columns){part.count, part.in, work}));
    TRY(factorization_solve(factors, op, (Columns){part.count, work, work}));
    if (!needs_staging(last, part.out)) {
        return gather_rows(b, last->places, (Columns){part.count, work, part.out});
    }
    TRY(gather_rows(b, last->places, (Columns){part.count, work, staged}));
    return scale_rows(b, last->scales, (Columns){part.count, staged, part.out});
}

strata_status reordering_solve(const Reordering *reordering, Factorization *factors, strata_op op,
                               Columns columns)
{
    const strata_type type = reordering->matrix->type;
    for (int64_t done = 0; done < columns.count; done += reordering->width) {
        TRY(solve_part(reordering, factors, op,
                       some_columns(type, columns, done, reordering->width)));
    }
    return STRATA_OK;
}
