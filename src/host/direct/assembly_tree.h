/* The fronts and their parents, on the host. */
#ifndef STRATA_DIRECT_ASSEMBLY_TREE_H
#define STRATA_DIRECT_ASSEMBLY_TREE_H

#include "common/direct/views.h"
#include "core/arena.h"

typedef struct {
    int32_t count;
    Front *fronts;    /* With their pivots, rests and rows. */
    int32_t *parents; /* -1 at a root. */
    int32_t *tails;   /* The last front of each one's supernode. */
    int32_t *rows;
    int64_t row_count;

    int32_t *order;  /* The graph's node at each place of the final order, */
    int32_t *places; /* and the reverse. */
    int32_t *owners; /* The front that eliminates each place. */
} AssemblyTree;

/* The fronts of a level have one depth in the tree. */
typedef struct {
    int32_t count;
    int32_t *fronts; /* From the roots down, */
    int32_t *starts; /* and where each depth starts. */
} TreeLevels;

/* Level 0 is the deepest. */
static inline Span level_span(TreeLevels levels, int32_t level)
{
    const int32_t *start = &levels.starts[levels.count - 1 - level];
    return (Span){start[0], start[1]};
}

#endif
