#include "matrix/index_output.h"

#include "common/contract/pattern_ops.h"
#include "core/transfer.h"

static bool has_inner_form(IndexOutput output)
{
    return output.width == STRATA_I32 && output.base == 0;
}

strata_status check_index_output(strata_context *context, IndexOutput output)
{
    TRY(check_index_form(output.width, output.base));
    return check_optional(context, output.memory, output.data, output.count,
                          index_bytes(output.width, 1), output.name);
}

Extent index_extent(IndexOutput output)
{
    return (Extent){output.name, output.data, index_bytes(output.width, output.count)};
}

int32_t *stage_indices(Arena *scratch, IndexOutput output)
{
    const size_t bytes = index_bytes(STRATA_I32, output.count);
    return output.data == NULL || has_inner_form(output)
               ? stage_output(scratch, output.memory, output.data, bytes)
               : arena_bytes(scratch, bytes);
}

strata_status deliver_indices(Arena *scratch, const int32_t *indices, IndexOutput output)
{
    if (output.data == NULL) {
        return STRATA_OK;
    }
    strata_context *context = scratch->context;
    const size_t bytes = index_bytes(output.width, output.count);
    if (has_inner_form(output)) {
        return caller_copy(context, output.memory, output.data, indices, bytes);
    }
    void *staged = stage_output(scratch, output.memory, output.data, bytes);
    TRY(arena_status(scratch));
    TRY(context->backend->pattern->widen(context, indices, output.count, output.width, output.base,
                                         staged));
    return deliver_output(context, output.data, staged, bytes);
}
