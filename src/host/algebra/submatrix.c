/* From the caller's two sets of indices to a submatrix. */
#include "algebra/derive.h"
#include "algebra/rearrange.h"
#include "core/arrays.h"
#include "core/trace.h"
#include "core/transfer.h"

#include <inttypes.h>

typedef struct {
    const char *name;
    const char *count_name;
    strata_memory memory;
    Indices indices;
    int32_t length; /* A's rows, or its columns. */
} IndexSet;

static strata_status find_places(Arena *scratch, IndexSet set, const int32_t **found)
{
    strata_context *context = scratch->context;
    Indices indices = set.indices;
    TRY(check_range(indices.count, set.length, set.count_name));
    TRY(check_array(context, set.memory, indices.data, indices.count, index_bytes(indices.width, 1),
                    set.name));
    TRY(stage_input(scratch, set.memory, indices.data, index_bytes(indices.width, indices.count),
                    &indices.data));
    int32_t *narrowed = ARENA_ARRAY(scratch, int32_t, indices.count);
    int32_t *places = ARENA_ARRAY(scratch, int32_t, set.length);
    TRY(arena_status(scratch));
    int64_t fault = -1;
    TRY(context->backend->pattern->narrow(context, indices, set.length - 1, false, narrowed,
                                          &fault));
    REQUIRE(fault < 0, "%s[%" PRId64 "] is outside the range %d to %d", set.name, fault,
            indices.base, set.length - 1 + indices.base);
    TRY(device_fill(context, places, 0xFF, index_bytes(STRATA_I32, set.length)));
    TRY(context->backend->algebra->place(context, narrowed, (int32_t)indices.count, places,
                                         &fault));
    REQUIRE(fault < 0, "%s holds %" PRId64 " twice", set.name, fault + indices.base);
    *found = places;
    return STRATA_OK;
}

static strata_status extract(Arena *scratch, const strata_matrix *a, IndexSet rows,
                             IndexSet columns, strata_matrix **c)
{
    TRY(context_refuse_capture(a->context, "making a submatrix"));
    Selection selection = {.rows = (int32_t)rows.indices.count,
                           .cols = (int32_t)columns.indices.count};
    TRY(find_places(scratch, rows, &selection.row_places));
    TRY(find_places(scratch, columns, &selection.column_places));
    return matrix_select(a, selection, c);
}

strata_status strata_matrix_submatrix(const strata_matrix *a, strata_index index, int32_t base,
                                      strata_memory memory, int64_t row_count, const void *rows,
                                      int64_t column_count, const void *columns, strata_matrix **c)
{
    TRACE("submatrix");
    TRY(derive_begin(a, c));
    TRY(check_index_form(index, base));
    const Csr csr = a->pattern->csr;
    const IndexSet row_set = {
        "rows", "row_count", memory, {rows, row_count, index, base}, csr.rows};
    const IndexSet column_set = {
        "columns", "column_count", memory, {columns, column_count, index, base}, csr.cols};
    Arena scratch = {.context = a->context};
    return ON_DEVICE(a->context,
                     arena_release(&scratch, extract(&scratch, a, row_set, column_set, c)));
}
