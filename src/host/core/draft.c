#include "core/algebra_ops.h"
#include "core/arguments.h"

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
