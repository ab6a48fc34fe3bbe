/* Allocating the arrays of a matrix as its sizes become known. */
#ifndef STRATA_CORE_BUILDER_H
#define STRATA_CORE_BUILDER_H

#include "common/contract/algebra_ops.h"

/* Starts a matrix with room for its offsets. */
strata_status builder_begin(Arena *pattern_arena, Arena *arena, strata_type type, int32_t rows,
                            int32_t cols, CsrBuilder *builder);

/* Makes room for the columns and values. It is an error, about `what`, if they are too many. */
strata_status builder_allocate(CsrBuilder *builder, int64_t nnz, const char *what);

/* Fails if `nnz` entries, which may be only a lower bound, are more than the matrix may have. */
strata_status builder_check_size(const CsrBuilder *builder, int64_t nnz, const char *what);

#endif
