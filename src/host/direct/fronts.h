/* Cuts the supernodes into fronts of a few pivots and a few children, and lists their rows. */
#ifndef STRATA_DIRECT_FRONTS_H
#define STRATA_DIRECT_FRONTS_H

#include "direct/assembly_tree.h"
#include "direct/pivot_order.h"

strata_status fronts_create(Arena *scratch, const PivotOrder *pivots, AssemblyTree *tree);

#endif
