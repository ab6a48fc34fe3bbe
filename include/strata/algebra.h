/* Matrices made from other matrices: products, sums, transposes and selections.
 *
 * Operands share a context and a type, and are never written. A result is an ordinary matrix, and a
 * snapshot: it keeps its values until its own update, and may outlive its operands. An update
 * allocates nothing. Given the operands that made the result, it only enqueues; given others, it
 * first waits to compare the patterns, and refuses any that differ. */
#ifndef STRATA_ALGEBRA_H
#define STRATA_ALGEBRA_H

#include <strata/matrix.h>

/** C = alpha op(A) op(B). Entries that cancel stay as stored zeros. */
STRATA_API strata_status strata_matrix_multiply(double alpha, strata_op op_a,
                                                const strata_matrix *a, strata_op op_b,
                                                const strata_matrix *b, strata_matrix **c);

/** The product's pattern, with zero values until an update. */
STRATA_API strata_status strata_matrix_multiply_pattern(strata_op op_a, const strata_matrix *a,
                                                        strata_op op_b, const strata_matrix *b,
                                                        strata_matrix **c);

/** Computes a product's values again, with the ops that made it. */
STRATA_API strata_status strata_matrix_multiply_update(strata_matrix *c, double alpha,
                                                       const strata_matrix *a,
                                                       const strata_matrix *b);

/** The same with a complex factor. For a first product with one, call this after
 *  strata_matrix_multiply_pattern. */
STRATA_API strata_status strata_matrix_multiply_update_complex(strata_matrix *c, const void *alpha,
                                                               const strata_matrix *a,
                                                               const strata_matrix *b);

/** C = alpha op(A) + beta op(B), on the union of the patterns, whatever alpha and beta are. */
STRATA_API strata_status strata_matrix_add(double alpha, strata_op op_a, const strata_matrix *a,
                                           double beta, strata_op op_b, const strata_matrix *b,
                                           strata_matrix **c);

/** The sum's pattern, with zero values until an update. */
STRATA_API strata_status strata_matrix_add_pattern(strata_op op_a, const strata_matrix *a,
                                                   strata_op op_b, const strata_matrix *b,
                                                   strata_matrix **c);

/** Computes a sum's values again, with the ops that made it. */
STRATA_API strata_status strata_matrix_add_update(strata_matrix *c, double alpha,
                                                  const strata_matrix *a, double beta,
                                                  const strata_matrix *b);

/** The same with complex factors. For a first sum with them, call this after
 *  strata_matrix_add_pattern. */
STRATA_API strata_status strata_matrix_add_update_complex(strata_matrix *c, const void *alpha,
                                                          const strata_matrix *a, const void *beta,
                                                          const strata_matrix *b);

/** Gives the position in the sum C of each entry of A and of B. Entries come in the number
 *  and order that strata_matrix_update takes. A NULL map is skipped. */
STRATA_API strata_status strata_matrix_add_maps(const strata_matrix *c, const strata_matrix *a,
                                                const strata_matrix *b, strata_index index,
                                                int32_t base, strata_memory memory, void *map_a,
                                                void *map_b);

/** C = A^T. The CSR arrays of either are the CSC arrays of the other. */
STRATA_API strata_status strata_matrix_transpose(const strata_matrix *a, strata_matrix **c);

/** C = A^H. */
STRATA_API strata_status strata_matrix_conjugate_transpose(const strata_matrix *a,
                                                           strata_matrix **c);

/** C(i, j) = A(order[i], order[j]) for a square A. `order` holds each row number once. */
STRATA_API strata_status strata_matrix_permute(const strata_matrix *a, strata_index index,
                                               int32_t base, strata_memory memory,
                                               const void *order, strata_matrix **c);

/** One triangle of A, in A's shape. A non-zero `with_diagonal` keeps the diagonal's entries too. */
STRATA_API strata_status strata_matrix_triangle(const strata_matrix *a, strata_triangle triangle,
                                                int32_t with_diagonal, strata_matrix **c);

/** C(i, j) = A(rows[i], columns[j]). Either set may be in any order, and holds no number twice. */
STRATA_API strata_status strata_matrix_submatrix(const strata_matrix *a, strata_index index,
                                                 int32_t base, strata_memory memory,
                                                 int64_t row_count, const void *rows,
                                                 int64_t column_count, const void *columns,
                                                 strata_matrix **c);

/** Takes A's values again, into a transpose, a permutation, a triangle or a submatrix of A. */
STRATA_API strata_status strata_matrix_refresh(strata_matrix *c, const strata_matrix *a);

/** C = diag(row_factors) A diag(column_factors). NULL factors are ones. */
STRATA_API strata_status strata_matrix_scale(const strata_matrix *a, const void *row_factors,
                                             const void *column_factors, strata_matrix **c);

/** Computes a scaled matrix's values again. */
STRATA_API strata_status strata_matrix_scale_update(strata_matrix *c, const strata_matrix *a,
                                                    const void *row_factors,
                                                    const void *column_factors);

/** A without its entries of magnitude below `tolerance`. NaN stays, and so does the diagonal of a
 *  factor from strata_precond_extract_factor. The pattern depends on the values, so C has no
 *  update. */
STRATA_API strata_status strata_matrix_drop(const strata_matrix *a, double tolerance,
                                            strata_matrix **c);

#endif
