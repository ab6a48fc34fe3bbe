/* The assembly tree: supernodes cut into fronts of a few pivots and a few children, and each
 * front's rows. All of it is on the host. */
#ifndef STRATA_DIRECT_FRONTS_H
#define STRATA_DIRECT_FRONTS_H

#include "direct/pivot_order.h"

typedef struct {
    int32_t count;
    Front *fronts;    /* With their pivots, rests and rows. */
    int32_t *parents; /* -1 at a root. */
    int32_t *rows;
    int64_t row_count;

    int32_t *order;  /* The graph's node at each place of the final order, */
    int32_t *places; /* and the reverse. */
    int32_t *owners; /* The front that eliminates each place. */
} AssemblyTree;

strata_status fronts_create(Arena *scratch, const PivotOrder *pivots, AssemblyTree *tree);

#endif
