/* Grouping the columns of an elimination tree into supernodes, whose rows are stored alike. Some
 * are merged though that stores zeros (Ashcraft and Grimes 1989), as fewer and larger fronts are
 * quicker.
 */
#ifndef STRATA_DIRECT_SUPERNODES_H
#define STRATA_DIRECT_SUPERNODES_H

#include "direct/tree.h"

/* Sets tops[j] to the last column of j's supernode. */
strata_status supernodes_find(Arena *scratch, const EliminationTree *tree, int32_t *tops);

#endif
