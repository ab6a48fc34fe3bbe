/* Permutations of a square matrix: one of its rows that makes the diagonal large, and one of its
 * unknowns that keeps the factors sparse. Preconditioners find and apply both themselves, as
 * `precond.matching` and `precond.ordering` ask; these calls are for your own use of them.
 *
 * Both are found on the host, so the calls wait. The same matrix gives the same result. */
#ifndef STRATA_ORDERING_H
#define STRATA_ORDERING_H

#include <strata/matrix.h>

/** The maximum-product matching: row order[j] goes with column j, and the product of those entries'
 *  magnitudes is the largest there is. In diag(row_scales) A diag(column_scales) they have
 *  magnitude 1, and no entry has more. The scales have A's type and numbering, and are cut off
 *  near 1e-148 and 1e148, or 1e-19 and 1e19 in f32. A NULL output is skipped. Stored zeros are
 *  never matched. A structurally singular A is STRATA_ERROR_PIVOT, at an unmatched row. */
STRATA_API strata_status strata_matrix_find_matching(const strata_matrix *a, strata_index index,
                                                     int32_t base, strata_memory memory,
                                                     void *order, void *row_scales,
                                                     void *column_scales);

/** A fill-reducing order for the pattern of A + A^T, as strata_matrix_permute and
 *  strata_matrix_set_order take it. `method` is "amd" or "dissection". One that the build lacks is
 *  STRATA_ERROR_UNSUPPORTED. */
STRATA_API strata_status strata_matrix_find_order(const strata_matrix *a, const char *method,
                                                  strata_index index, int32_t base,
                                                  strata_memory memory, void *order);

/** C(i, j) = A(order[i], j). `order` holds each row number once. strata_matrix_refresh is its
 *  update. */
STRATA_API strata_status strata_matrix_permute_rows(const strata_matrix *a, strata_index index,
                                                    int32_t base, strata_memory memory,
                                                    const void *order, strata_matrix **c);

#endif
