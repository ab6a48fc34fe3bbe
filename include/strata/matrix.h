/* Sparse matrices. Inside they are CSR in the inner form: indices from 0, and ascending, unique
 * columns in each row. A matrix's pattern is fixed; its values can change. */
#ifndef STRATA_MATRIX_H
#define STRATA_MATRIX_H

#include <strata/context.h>

/** A sparse matrix in a context's memory. */
typedef struct strata_matrix strata_matrix;

/** CSR or block CSR arrays. Columns may be unsorted, and repeated ones are summed in the order
 *  given. */
typedef struct strata_csr {
    int64_t size;
    int64_t rows;
    int64_t cols;
    int64_t nnz; /**< The entries in `col_indices` and in `values`. */
    /** rows + 1 of them. With no entries, all three arrays may be NULL. */
    const void *row_offsets;
    const void *col_indices;
    const void *values;
    strata_type type;
    strata_index index;     /**< The width of `row_offsets` and `col_indices`. */
    strata_memory memory;   /**< Where all three arrays live. */
    int32_t base;           /**< 0 or 1, for `row_offsets` and `col_indices` alike. */
    int32_t transposed_use; /**< Non-zero: prepare for STRATA_TRANSPOSED now. */
    int32_t reserved;
    /** Above 1, this is block CSR: each entry is a square block of this size, and `rows`, `cols`,
     *  `nnz` and the indices count blocks. Every other call counts scalars. A square matrix takes
     *  this block size as if from strata_matrix_set_block_size. */
    int32_t block_size;
    strata_layout block_layout; /**< How each block's values lie. The default is by columns. */
} strata_csr;

/** (row, column, value) triplets in any order. Repeated ones are summed in the order given. */
typedef struct strata_coo {
    int64_t size;
    int64_t rows;
    int64_t cols;
    int64_t nnz; /**< The length of all three arrays. */
    const void *row_indices;
    const void *col_indices;
    const void *values;
    strata_type type;
    strata_index index;     /**< The width of `row_indices` and `col_indices`. */
    strata_memory memory;   /**< Where all three arrays live. */
    int32_t base;           /**< 0 or 1. */
    int32_t transposed_use; /**< Non-zero: prepare for STRATA_TRANSPOSED now. */
    int32_t reserved;
} strata_coo;

/** What a pass over a matrix finds. */
typedef struct strata_matrix_properties {
    int64_t size;
    int64_t symmetric;          /**< 1 if A equals its transpose exactly; absent entries are 0. */
    int64_t missing_diagonals;  /**< Of the first min(rows, cols) rows, those that store none. */
    int64_t positive_diagonals; /**< Diagonal entries that are real and above zero. */
    double frobenius_norm;
    int64_t finite;    /**< 1 if no value is a NaN or an Inf. */
    int64_t hermitian; /**< 1 if A equals its conjugate transpose exactly. */
} strata_matrix_properties;

/** Checks and copies CSR or block CSR arrays. The arrays are never written. */
STRATA_API strata_status strata_matrix_create(strata_context *context, const strata_csr *csr,
                                              strata_matrix **matrix);

/** Checks device arrays that are already in the inner form, with 32-bit indices, and uses them
 *  where they are. They must outlive the matrix and everything made from it. */
STRATA_API strata_status strata_matrix_borrow(strata_context *context, const strata_csr *csr,
                                              strata_matrix **matrix);

/** Checks triplets and assembles them. The arrays are never written. */
STRATA_API strata_status strata_matrix_assemble(strata_context *context, const strata_coo *coo,
                                                strata_matrix **matrix);

/** Gives up the handle. */
STRATA_API void strata_matrix_destroy(strata_matrix *matrix);

/** Replaces the values. They come in the number and order of the arrays that made the matrix; for
 *  a matrix that Strata made, in the inner order. From device memory this only enqueues. Objects
 *  made from the matrix keep the old values until their own update. */
STRATA_API strata_status strata_matrix_update(strata_matrix *matrix, strata_memory memory,
                                              const void *values);

/** Takes the values of a matrix with the same pattern, however each was made. It first waits to
 *  compare the patterns. Borrowed values are never written: unless `source` borrows the same array,
 *  a borrowing matrix allocates its own, once, and a graph of yours must then be captured again. */
STRATA_API strata_status strata_matrix_update_from(strata_matrix *matrix,
                                                   const strata_matrix *source);

/** Tells a borrowing matrix that its value array was written. Only enqueues. */
STRATA_API strata_status strata_matrix_values_changed(strata_matrix *matrix);

/** Describes the matrix: its shape, its type and its own read-only device arrays, which are in
 *  the inner form and last as long as its handle. Costs nothing. A view always has 32-bit indices
 *  and scalar entries: any other form that a later release stores will have a call of its own. */
STRATA_API strata_status strata_matrix_view(const strata_matrix *matrix, strata_csr *view);

/** Copies the matrix out, sorted and unique, which is not the order that strata_matrix_update
 *  takes if the input was otherwise. A NULL array is skipped. */
STRATA_API strata_status strata_matrix_export(const strata_matrix *matrix, strata_index index,
                                              int32_t base, strata_memory memory, void *row_offsets,
                                              void *col_indices, void *values);

/** How many blocks of this size hold an entry. The size must divide the rows and the columns. The
 *  first call for a size may wait for the device. */
STRATA_API strata_status strata_matrix_count_blocks(const strata_matrix *matrix, int64_t block_size,
                                                    int64_t *blocks);

/** strata_matrix_export as block CSR, of any matrix. The arrays have rows / block_size + 1 offsets,
 *  and an index and block_size^2 values for each block that strata_matrix_count_blocks counts.
 *  Absent entries of a block are zeros. */
STRATA_API strata_status strata_matrix_export_blocks(const strata_matrix *matrix,
                                                     int64_t block_size, strata_layout block_layout,
                                                     strata_index index, int32_t base,
                                                     strata_memory memory, void *row_offsets,
                                                     void *col_indices, void *values);

/** Gives min(rows, cols) diagonal values, 0 where absent, and their positions in the inner order,
 *  `base` - 1 where absent. A NULL array is skipped. */
STRATA_API strata_status strata_matrix_diagonal(const strata_matrix *matrix, strata_index index,
                                                int32_t base, strata_memory memory, void *positions,
                                                void *values);

/** Measures the matrix on its device, and waits for the result. */
STRATA_API strata_status strata_matrix_inspect(const strata_matrix *matrix,
                                               strata_matrix_properties *properties);

/** y = alpha op(A) x + beta y. With beta = 0, y is not read; alpha = 0 still reads x. x and y must
 *  not overlap. Only enqueues, except that a first transposed use that was not declared prepares
 *  for it. */
STRATA_API strata_status strata_matrix_apply(strata_matrix *matrix, strata_op op, double alpha,
                                             const void *x, double beta, void *y);

/** strata_matrix_apply with complex factors. */
STRATA_API strata_status strata_matrix_apply_complex(strata_matrix *matrix, strata_op op,
                                                     const void *alpha, const void *x,
                                                     const void *beta, void *y);

/** strata_matrix_apply for a block of `width` columns, which share their passes over the matrix. No
 *  width needs preparing. */
STRATA_API strata_status strata_matrix_apply_block(strata_matrix *matrix, strata_op op,
                                                   strata_layout layout, int64_t width,
                                                   double alpha, const void *x, int64_t ldx,
                                                   double beta, void *y, int64_t ldy);

/** strata_matrix_apply_block with complex factors. */
STRATA_API strata_status strata_matrix_apply_block_complex(strata_matrix *matrix, strata_op op,
                                                           strata_layout layout, int64_t width,
                                                           const void *alpha, const void *x,
                                                           int64_t ldx, const void *beta, void *y,
                                                           int64_t ldy);

#endif
