/* Orders in which to eliminate a graph's nodes, so that there is little fill. Each fills `order`
 * with the nodes, first to last. Without its library it is STRATA_ERROR_UNSUPPORTED. */
#ifndef STRATA_ORDERING_FILL_ORDER_H
#define STRATA_ORDERING_FILL_ORDER_H

#include "ordering/adjacency.h"

/* Approximate minimum degree (Amestoy, Davis and Duff 1996), by SuiteSparse's AMD. */
strata_status order_by_minimum_degree(Arena *scratch, Csr graph, int32_t *order);

/* Nested dissection (George 1973), by Scotch. It is slower to find, and on a large mesh gives less
 * fill and a shallower tree. */
strata_status order_by_dissection(Arena *scratch, Csr graph, int32_t *order);

#endif
