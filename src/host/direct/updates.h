/* When each front's update is formed, and where it is kept.
 *
 * All a front's children are in the level before its own. So an update lives for two levels, and
 * levels take turns at the two ends of one array.
 *
 * Reading and writing a large update takes longer than one front's product. So within a
 * supernode only every fifth front forms it in full. Those between form just what the next front's
 * panels need, in place, and leave the rest of their products to it. */
#ifndef STRATA_DIRECT_UPDATES_H
#define STRATA_DIRECT_UPDATES_H

#include "direct/assembly_tree.h"

/* It sets each front's `width`, `owed`, `stride` and `updates`, and gives the array's length. */
int64_t updates_place(FactorForm form, AssemblyTree *tree, TreeLevels levels);

#endif
