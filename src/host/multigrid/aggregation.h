/* Smoothed aggregation (Vanek, Mandel and Brezina 1996): P = (I - omega D^-1 A) T, where T copies
 * each aggregate's value to its rows. The aggregates grow from a distance-2 maximal independent set
 * (Bell, Dalton and Olson 2012). common/multigrid/aggregation_rows.h has the rules for a row.
 * Without symmetry, R^T is smoothed with A^T in the same way (Sala and Tuminaro 2008). */
#ifndef STRATA_MULTIGRID_AGGREGATION_H
#define STRATA_MULTIGRID_AGGREGATION_H

#include "multigrid/aggregates.h"
#include "multigrid/parts.h"

extern const Coarsener smoothed_aggregation;

/* aggregates_find for the rows of a level whose weights are known. */
strata_status scalar_find_aggregates(Aggregates *aggregates, Arena *arena, const GridLevel *level);

#endif
