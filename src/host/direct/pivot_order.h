/* Which entries of A are the pivots, and in what order: a matching, and then an order with little
 * fill.
 *
 * Pivots that are chosen in advance can be unstable. The remedy is to factor the augmented system
 *
 *     [ -d I  A^H ] [ x ]   [ 0 ]
 *     [  A    d I ] [ r ] = [ b ]
 *
 * of least squares with a small damping d (Saunders 1996). It is quasi-definite, so any order of
 * pivots will do (Vanderbei 1995). */
#ifndef STRATA_DIRECT_PIVOT_ORDER_H
#define STRATA_DIRECT_PIVOT_ORDER_H

#include "common/direct/views.h"
#include "direct/tree.h"
#include "ordering/matching.h"
#include "settings/table.h"

/* The graph's nodes are A's columns, and in an augmented system then its rows. */
typedef struct {
    FactorForm form;
    bool is_augmented;
    Csr pattern; /* Of A's entries among the nodes, on the host. */
    Matching matching;
    int32_t *row_nodes; /* The column that each row has its pivot in. */
    int32_t *twins;     /* For a node that is second in a 2 x 2 pivot the first, and for the rest
                           themselves. */
    Csr graph;
    EliminationTree tree;
} PivotOrder;

strata_status pivot_order_choose(Arena *scratch, const strata_matrix *matrix, FactorForm form,
                                 const PrecondSettings *settings, PivotOrder *chosen);

#endif
