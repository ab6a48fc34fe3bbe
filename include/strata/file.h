/* Matrix Market files. Results do not depend on the process's locale. */
#ifndef STRATA_FILE_H
#define STRATA_FILE_H

#include <strata/matrix.h>

/** How a file lists a matrix. */
typedef enum strata_file_format {
    STRATA_FILE_COORDINATE = 0, /**< The stored entries. */
    STRATA_FILE_ARRAY = 1       /**< Every element, column by column. */
} strata_file_format;

/** What a file holds for each entry. */
typedef enum strata_file_field {
    STRATA_FILE_REAL = 0, /**< The value, which for a complex type is two real numbers. */
    STRATA_FILE_INTEGER = 1,
    STRATA_FILE_PATTERN = 2 /**< No value; each entry reads as 1. */
} strata_file_field;

/** Whether a file holds the whole matrix or one triangle of it. */
typedef enum strata_file_symmetry {
    STRATA_FILE_GENERAL = 0,
    STRATA_FILE_SYMMETRIC = 1,
    STRATA_FILE_SKEW_SYMMETRIC = 2,
    STRATA_FILE_HERMITIAN = 3,  /**< Real values are written as symmetric. */
    STRATA_FILE_FROM_VALUES = 4 /**< The first of those symmetries that holds, or general. */
} strata_file_symmetry;

/** The form of file to write. One that would change the matrix's values is refused, except that
 *  STRATA_FILE_PATTERN leaves them out. */
typedef struct strata_file_options {
    int64_t size;
    strata_file_format format;
    strata_file_field field;
    strata_file_symmetry symmetry;
    int32_t reserved;
} strata_file_options;

/** Reads a matrix from a file or a pipe, gzipped or not. Symmetry is expanded, repeated entries
 *  are summed, and an array's zeros are not stored. A complex file needs a complex type. */
STRATA_API strata_status strata_matrix_read(strata_context *context, const char *path,
                                            strata_type type, strata_matrix **matrix);

/** strata_matrix_read for a file that may also hold a right side and a first guess, as AmgX's do.
 *  Each comes in device memory, for strata_buffer_destroy, or as a null pointer if the file has
 *  none. A NULL `b` or `guess` is skipped. With a non-zero `allow_complex`, a complex file is read
 *  in the complex type of `type`'s precision, and strata_matrix_view tells which type it was. */
STRATA_API strata_status strata_system_read(strata_context *context, const char *path,
                                            strata_type type, int32_t allow_complex,
                                            strata_matrix **matrix, void **b, void **guess);

/** Writes a matrix so that its values read back to the same bits, gzipped if the path ends in
 *  ".gz". On failure an existing file stays as it was. */
STRATA_API strata_status strata_matrix_write(const strata_matrix *matrix, const char *path,
                                             const strata_file_options *options);

/** Reads one row or one column into host memory, from a Matrix Market file or a plain table of
 *  numbers. A file of another length is an error. On failure `values` is not written. */
STRATA_API strata_status strata_vector_read(const char *path, strata_type type, int64_t length,
                                            void *values);

/** Writes host values as an array of one column, with the guarantees of strata_matrix_write. */
STRATA_API strata_status strata_vector_write(const char *path, strata_type type, int64_t length,
                                             const void *values);

/** Reads columns, from a file like strata_vector_read's, and gives their shape. They come one
 *  after another in device memory, for strata_buffer_destroy. A file with more than `most_values`
 *  rows times columns is refused as soon as that is seen. */
STRATA_API strata_status strata_block_read(strata_context *context, const char *path,
                                           strata_type type, int64_t most_values, int64_t *rows,
                                           int64_t *width, void **values);

/** strata_vector_write for `width` columns, which lie one after another in host memory. */
STRATA_API strata_status strata_block_write(const char *path, strata_type type, int64_t rows,
                                            int64_t width, const void *values);

#endif
