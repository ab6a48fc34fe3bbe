/* Fronts with no pivots, which sum the updates of a front that has too many children. */
#ifndef STRATA_DIRECT_SUMS_H
#define STRATA_DIRECT_SUMS_H

#include "direct/assembly_tree.h"

/* It adds at most half as many fronts as there are. Their rests need only be estimates. */
strata_status sums_add(Arena *scratch, AssemblyTree *tree);

#endif
