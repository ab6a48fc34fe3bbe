/* The matching of rows to columns whose entries have the largest product, with the scaling that
 * makes them 1 and no other entry larger (Duff and Koster 2001). */
#ifndef STRATA_ORDERING_MATCHING_H
#define STRATA_ORDERING_MATCHING_H

#include "ordering/host_matrix.h"

typedef struct {
    int32_t *columns; /* Each row's. */
    double *row_scales;
    double *column_scales;
} Matching;

/* Stored zeros do not count. A structurally singular matrix is STRATA_ERROR_PIVOT, at a row that is
 * left unmatched. */
strata_status matching_find(Arena *scratch, HostMatrix a, Matching *matching);

/* Each row with its own column, and the scaling to a unit diagonal. A row whose diagonal is zero is
 * scaled by its largest entry. */
strata_status matching_of_diagonal(Arena *scratch, HostMatrix a, Matching *matching);

/* For a symmetric matrix (Duff and Pralet 2005). It makes the two scalings equal, and cuts the
 * matching's cycles into pairs that can be 2 x 2 pivots. `columns` then holds each row's partner,
 * or the row itself. */
strata_status matching_make_symmetric(Arena *scratch, HostMatrix a, Matching *matching);

#endif
