/* The pattern of a permuted matrix, on the host. */
#ifndef STRATA_ORDERING_PERMUTED_H
#define STRATA_ORDERING_PERMUTED_H

#include "common/contract/factor_ops.h"
#include "ordering/host_matrix.h"

/* Entry (i, j) moves to (rows[i], columns[j]). */
typedef struct {
    const int32_t *rows;
    const int32_t *columns;
    bool mirrors_lower; /* The upper triangle is replaced by the lower one's transpose first. */
} Places;

strata_status permuted_pattern(Arena *scratch, Csr csr, Places places, Sourced *permuted);

#endif
