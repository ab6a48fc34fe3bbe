/* What follows from the facts that the user has stated on a matrix. */
#ifndef STRATA_MATRIX_FACTS_H
#define STRATA_MATRIX_FACTS_H

#include "matrix/matrix.h"

/* The one that was stated or that the coordinates imply, or 0. */
static inline int32_t stated_block_size(const strata_matrix *matrix)
{
    const int32_t nodes = matrix->facts.coordinates.rows;
    return nodes > 0 ? matrix->pattern->csr.rows / nodes : matrix->facts.block_size;
}

/* As strata_matrix_get_block_size. */
strata_status matrix_block_size(const strata_matrix *matrix, int32_t *block_size);

/* Gives the block of field 0 those rows of the whole's near-null vectors. It waits for the device.
 */
strata_status matrix_inherit_near_null(strata_matrix *block, const strata_matrix *whole,
                                       Fields fields);

/* Whether the coordinates give the rigid motions of nodes of this size. */
static inline bool has_rigid_motions(const strata_matrix *matrix, int32_t block_size)
{
    const Table coordinates = matrix->facts.coordinates;
    return coordinates.values != NULL && coordinates.columns == block_size &&
           (int64_t)coordinates.rows * block_size == matrix->pattern->csr.rows;
}

/* Whether there are near-null vectors, stated or implied. */
static inline bool has_near_null(const strata_matrix *matrix)
{
    return matrix->facts.near_null.values != NULL ||
           has_rigid_motions(matrix, matrix->facts.coordinates.columns);
}

#endif
