#include "core/algebra_ops.h"
#include "core/arguments.h"

strata_status draft_begin(Arena *pattern_arena, Arena *arena, strata_type type, int32_t rows,
                          int32_t cols, Draft *draft)
{
    int32_t *offsets = ARENA_ARRAY(pattern_arena, int32_t, (size_t)rows + 1);
    *draft = (Draft){.pattern_arena = pattern_arena,
                     .arena = arena,
                     .matrix = {type, {.rows = rows, .cols = cols, .offsets = offsets}, NULL},
                     .offsets = offsets};
    return arena_status(pattern_arena);
}

strata_status draft_allocate(Draft *draft, int64_t nnz, const char *what)
{
    TRY(check_count(nnz, what));
    if (draft->most_entries > 0 && nnz > draft->most_entries) {
        return FAIL(STRATA_ERROR_OVERFLOW, "%s is past its limit", what);
    }
    draft->columns = ARENA_ARRAY(draft->pattern_arena, int32_t, nnz);
    TRY(arena_status(draft->pattern_arena));
    draft->matrix.csr.nnz = (int32_t)nnz;
    draft->matrix.csr.columns = draft->columns;
    draft->matrix.values = arena_values(draft->arena, draft->matrix.type, nnz);
    return arena_status(draft->arena);
}
