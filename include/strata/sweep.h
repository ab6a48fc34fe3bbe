/* Triangular solves: x = alpha op(T)^-1 b. */
#ifndef STRATA_SWEEP_H
#define STRATA_SWEEP_H

#include <strata/matrix.h>

/** An analysed triangle, with a snapshot of its values. */
typedef struct strata_sweep strata_sweep;

/** How to read the triangle, and the uses to prepare for. A use that was not declared is prepared
 *  by its first call, which then allocates and cannot be captured in a graph. */
typedef struct strata_sweep_options {
    int64_t size;
    int32_t unit_diagonal;  /**< Non-zero: the diagonal is 1, whatever is stored. */
    int32_t transposed_use; /**< Non-zero: prepare for STRATA_TRANSPOSED. */
    int64_t block_width;    /**< Above 1: prepare for blocks, of any width. */
} strata_sweep_options;

/** Analyses one triangle of a square matrix and ignores the other. Unless the diagonal is unit, a
 *  diagonal entry that is missing, zero or too small to invert is an error. Each entry divided by
 *  its row's diagonal must be within the range of the type. */
STRATA_API strata_status strata_sweep_create(const strata_matrix *matrix, strata_triangle triangle,
                                             const strata_sweep_options *options,
                                             strata_sweep **sweep);

/** Frees a sweep. */
STRATA_API void strata_sweep_destroy(strata_sweep *sweep);

/** Takes new values from a matrix with the same pattern: strata_sweep_enqueue_update, then
 *  strata_sweep_check. */
STRATA_API strata_status strata_sweep_update(strata_sweep *sweep, const strata_matrix *matrix);

/** Takes new values without allocating. Given the matrix that was analysed, it only enqueues;
 *  given another, it first waits to compare the patterns. */
STRATA_API strata_status strata_sweep_enqueue_update(strata_sweep *sweep,
                                                     const strata_matrix *matrix);

/** Waits for the latest update, and fails if it met a zero on the diagonal. From such an update
 *  until a good one, applying gives NaN. */
STRATA_API strata_status strata_sweep_check(strata_sweep *sweep);

/** x = alpha op(T)^-1 b. x may be b. Only enqueues. NaN and Inf propagate. */
STRATA_API strata_status strata_sweep_apply(strata_sweep *sweep, strata_op op, double alpha,
                                            const void *b, void *x);

/** The same for a block of `width` columns, which share their passes over the matrix. x may be b
 *  if the leading dimensions are equal. */
STRATA_API strata_status strata_sweep_apply_block(strata_sweep *sweep, strata_op op,
                                                  strata_layout layout, int64_t width, double alpha,
                                                  const void *b, int64_t ldb, void *x, int64_t ldx);

/** strata_sweep_apply_block with a complex factor. */
STRATA_API strata_status strata_sweep_apply_block_complex(strata_sweep *sweep, strata_op op,
                                                          strata_layout layout, int64_t width,
                                                          const void *alpha, const void *b,
                                                          int64_t ldb, void *x, int64_t ldx);

#endif
