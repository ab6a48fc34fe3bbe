#include "core/builder.h"

#include "core/arena.h"
#include "core/arguments.h"

strata_status builder_begin(Arena *pattern_arena, Arena *arena, strata_type type, int32_t rows,
                            int32_t cols, CsrBuilder *builder)
{
    int32_t *offsets = ARENA_ARRAY(pattern_arena, int32_t, (size_t)rows + 1);
    *builder =
        (CsrBuilder){.pattern_arena = pattern_arena,
                     .arena = arena,
                     .matrix = {type, {.rows = rows, .cols = cols, .offsets = offsets}, NULL},
                     .offsets = offsets};
    return arena_status(pattern_arena);
}

strata_status builder_check_size(const CsrBuilder *builder, int64_t nnz, const char *what)
{
    TRY(check_count(nnz, what));
    if (builder->most_entries > 0 && nnz > builder->most_entries) {
        return FAIL(STRATA_ERROR_OVERFLOW, "%s is past its limit", what);
    }
    return STRATA_OK;
}

strata_status builder_allocate(CsrBuilder *builder, int64_t nnz, const char *what)
{
    TRY(builder_check_size(builder, nnz, what));
    builder->columns = ARENA_ARRAY(builder->pattern_arena, int32_t, nnz);
    TRY(arena_status(builder->pattern_arena));
    builder->matrix.csr.nnz = (int32_t)nnz;
    builder->matrix.csr.columns = builder->columns;
    builder->matrix.values = arena_values(builder->arena, builder->matrix.type, nnz);
    return arena_status(builder->arena);
}
