/* The public matching and orders: checks, and the way from the host to the caller's arrays. */
#include "core/arrays.h"
#include "core/trace.h"
#include "core/transfer.h"
#include "ordering/fill_order.h"
#include "ordering/matching.h"

#include <strata/ordering.h>
#include <string.h>

/* The caller's arrays, each of which is skipped if it is NULL. */
typedef struct {
    strata_index index;
    int32_t base;
    void *order;
    void *row_scales;
    void *column_scales;
} Outputs;

typedef strata_status (*FillOrder)(Arena *scratch, Csr graph, int32_t *order);

static strata_status deliver_order(Arena *scratch, const int32_t *order, int32_t n, Outputs outputs)
{
    if (outputs.order == NULL) {
        return STRATA_OK;
    }
    void *widened = arena_host(scratch, index_bytes(outputs.index, n));
    TRY(arena_status(scratch));
    for (int32_t k = 0; k < n; k++) {
        set_index(widened, outputs.index, k, (int64_t)order[k] + outputs.base);
    }
    return host_copy(scratch->context, outputs.order, widened, index_bytes(outputs.index, n));
}

static strata_status find_matching(Arena *scratch, const strata_matrix *a, Outputs outputs)
{
    HostMatrix host;
    Matching matching;
    TRY(host_matrix_fetch(scratch, a, &host));
    TRY(matching_find(scratch, host, &matching));
    const int32_t n = host.csr.rows;
    int32_t *rows = HOST_ARRAY_IN(scratch, int32_t, n);
    TRY(arena_status(scratch));
    invert_permutation(matching.columns, n, rows);
    TRY(deliver_order(scratch, rows, n, outputs));
    TRY(scales_write(scratch, a->type, matching.row_scales, NULL, n, outputs.row_scales));
    return scales_write(scratch, a->type, matching.column_scales, NULL, n, outputs.column_scales);
}

static strata_status check_outputs(const strata_matrix *a, strata_memory memory, Outputs outputs)
{
    const int32_t n = a->pattern->csr.rows;
    TRY(check_index_form(outputs.index, outputs.base));
    const size_t element_bytes[] = {index_bytes(outputs.index, 1), value_bytes(a->type, 1),
                                    value_bytes(a->type, 1)};
    const size_t alignments[] = {element_bytes[0], value_alignment(a->type),
                                 value_alignment(a->type)};
    Extent arrays[] = {{"order", outputs.order, 0},
                       {"row_scales", outputs.row_scales, 0},
                       {"column_scales", outputs.column_scales, 0}};
    for (int k = 0; k < 3; k++) {
        TRY(check_optional(a->context, memory, arrays[k].start, n, alignments[k], arrays[k].name));
        arrays[k].bytes = element_bytes[k] * (size_t)n;
        for (int earlier = 0; earlier < k; earlier++) {
            TRY(check_disjoint(arrays[earlier], arrays[k]));
        }
    }
    return STRATA_OK;
}

strata_status strata_matrix_find_matching(const strata_matrix *a, strata_index index, int32_t base,
                                          strata_memory memory, void *order, void *row_scales,
                                          void *column_scales)
{
    TRACE("find matching");
    REQUIRE_GIVEN(a);
    TRY(matrix_require_square(a, "a matching"));
    const Outputs outputs = {index, base, order, row_scales, column_scales};
    TRY(check_outputs(a, memory, outputs));
    Arena scratch = {.context = a->context};
    return ON_DEVICE(a->context, arena_release(&scratch, find_matching(&scratch, a, outputs)));
}

static strata_status find_order(Arena *scratch, const strata_matrix *a, FillOrder method,
                                Outputs outputs)
{
    HostMatrix host;
    Csr graph;
    TRY(host_matrix_fetch(scratch, a, &host));
    const int32_t n = host.csr.rows;
    TRY(adjacency_create(scratch, host.csr, (NodeLabels){.count = n}, &graph));
    int32_t *order = HOST_ARRAY_IN(scratch, int32_t, n);
    TRY(arena_status(scratch));
    TRY(method(scratch, graph, order));
    return deliver_order(scratch, order, n, outputs);
}

strata_status strata_matrix_find_order(const strata_matrix *a, const char *method,
                                       strata_index index, int32_t base, strata_memory memory,
                                       void *order)
{
    TRACE("find order");
    REQUIRE_GIVEN(a);
    TRY(matrix_require_square(a, "an order"));
    REQUIRE_GIVEN(method);
    const bool is_amd = strcmp(method, "amd") == 0;
    REQUIRE(is_amd || strcmp(method, "dissection") == 0,
            "method is \"%.40s\", but must be amd or dissection", method);
    TRY(check_index_form(index, base));
    TRY(check_array(a->context, memory, order, a->pattern->csr.rows, index_bytes(index, 1),
                    "order"));
    const FillOrder chosen = is_amd ? order_by_minimum_degree : order_by_dissection;
    const Outputs outputs = {.index = index, .base = base, .order = order};
    Arena scratch = {.context = a->context};
    return ON_DEVICE(a->context, arena_release(&scratch, find_order(&scratch, a, chosen, outputs)));
}
