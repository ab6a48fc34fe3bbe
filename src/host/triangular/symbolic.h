/* Algebra on square patterns, with no values. */
#ifndef STRATA_TRIANGULAR_SYMBOLIC_H
#define STRATA_TRIANGULAR_SYMBOLIC_H

#include "core/arena.h"
#include "core/context.h"

/* A pattern and the memory that it is in. */
typedef struct {
    Arena arena;
    Csr csr;
} OwnedPattern;

typedef enum { PATTERN_PRODUCT, PATTERN_SUM, PATTERN_DIFFERENCE } PatternOperation;

/* Replaces `result`, which may hold an operand. More entries than a limit that is not 0 are a
 * STRATA_ERROR_OVERFLOW. Whatever it returns, the caller releases the result's arena. */
strata_status symbolic_combine(PatternOperation operation, Csr a, Csr b, int64_t most_entries,
                               OwnedPattern *result);

/* Copies the two strict triangles, by strata_triangle, into the arena. */
strata_status symbolic_split(Arena *arena, Csr entries, Csr triangles[2]);

#endif
