/* What you know about the problem behind a square matrix. Preconditioners and the automatic choice
 * use it. Every fact is optional and outlasts updates of the values. A poor hint costs iterations,
 * and never gives a wrong answer.
 *
 * State the facts before making a preconditioner or a solver. Values have the matrix's type.
 * Arrays have no padding, and are copied. A block size or a count of 0 withdraws a fact, and a call
 * that fails leaves it as it was.
 */
#ifndef STRATA_FACTS_H
#define STRATA_FACTS_H

#include <strata/matrix.h>

/** The most null vectors that a matrix takes, and the most near-null vectors. */
#define STRATA_MAX_NULL_VECTORS 16

/** Each `block_size` consecutive rows are one node's unknowns. Products then go by blocks if most
 *  blocks are full, and Jacobi, ILU, IC and DILU invert the diagonal blocks. The call waits. */
STRATA_API strata_status strata_matrix_set_block_size(strata_matrix *matrix, int64_t block_size);

/** Gives the stated block size; failing that, the one that the coordinates or the pattern imply. */
STRATA_API strata_status strata_matrix_get_block_size(const strata_matrix *matrix,
                                                      int64_t *block_size);

/** A row for each node, in 2 or 3 columns. If a node has as many unknowns, they are taken for its
 *  displacements, and the rigid motions become the near-null vectors. */
STRATA_API strata_status strata_matrix_set_coordinates(strata_matrix *matrix, strata_memory memory,
                                                       strata_layout layout, int64_t nodes,
                                                       int64_t dimensions, const void *coordinates);

/** Columns that A nearly annihilates, in place of any rigid motions. Multigrid keeps them on every
 *  level, and drops those that depend on the others. */
STRATA_API strata_status strata_matrix_set_near_null(strata_matrix *matrix, strata_memory memory,
                                                     strata_layout layout, int64_t rows,
                                                     int64_t count, const void *vectors);

/** Columns that A annihilates, which is checked here and whenever a solve meets new values. Solves
 *  project them out of x and, if A is Hermitian, out of b. The verdict is then on the projected b.
 *  Columns that depend on the others are dropped. */
STRATA_API strata_status strata_matrix_set_null_space(strata_matrix *matrix, strata_memory memory,
                                                      strata_layout layout, int64_t rows,
                                                      int64_t count, const void *vectors);

/** strata_matrix_set_null_space with the vector of ones, as for a pure Neumann problem. */
STRATA_API strata_status strata_matrix_set_constant_null_space(strata_matrix *matrix);

/** Each row's field, 0 or 1, in any interleaving, such as 1 for the pressures. Neither field may be
 *  empty. Without this, the rows of a saddle point that have a zero diagonal are field 1. */
STRATA_API strata_status strata_matrix_set_fields(strata_matrix *matrix, strata_memory memory,
                                                  int64_t rows, const int32_t *fields);

/** A matrix close to minus the Schur complement of field 1, such as the pressure's mass matrix over
 *  the viscosity. Its rows are that field's, in A's order. It is kept and not copied, so a
 *  preconditioner's update takes its values as they then are. NULL withdraws it. */
STRATA_API strata_status strata_matrix_set_schur_matrix(strata_matrix *matrix,
                                                        strata_matrix *schur);

/** The order of elimination: unknown order[k] is the k-th, and each is there once. Complete
 *  factorizations use it unless another is named, and ILU and IC with precond.ordering=given. A
 *  NULL order withdraws it. */
STRATA_API strata_status strata_matrix_set_order(strata_matrix *matrix, strata_index index,
                                                 int32_t base, strata_memory memory,
                                                 const void *order);

#endif
