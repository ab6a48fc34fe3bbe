/* What a call returns, and the detail of the calling thread's latest failure. */
#ifndef STRATA_STATUS_H
#define STRATA_STATUS_H

#include <strata/types.h>

/** The result of a call. A call that fails leaves its objects usable. */
typedef enum strata_status {
    STRATA_OK = 0,
    STRATA_ERROR_ARGUMENT = 1,      /**< An argument is wrong, or operands do not fit together. */
    STRATA_ERROR_STRUCTURE = 2,     /**< Index arrays do not describe a matrix. */
    STRATA_ERROR_OVERFLOW = 3,      /**< A size or an index is past 2^31 - 1. */
    STRATA_ERROR_OUT_OF_MEMORY = 4, /**< An allocation failed, on the host or the device. */
    STRATA_ERROR_MISSING_DIAGONAL = 5, /**< A row stores no diagonal entry, and one is needed. */
    STRATA_ERROR_PIVOT = 6,            /**< A pivot is zero, not finite or, in IC, negative. */
    STRATA_ERROR_FILE = 7,             /**< A file cannot be opened, read or written. */
    STRATA_ERROR_FORMAT = 8,           /**< A file's content is malformed. */
    STRATA_ERROR_UNSUPPORTED = 9,      /**< Valid input that Strata does not handle. */
    STRATA_ERROR_NO_DEVICE = 10,       /**< The GPU that was asked for is not there. */
    STRATA_ERROR_DEVICE = 11,          /**< CUDA reported a failure. */
    STRATA_ERROR_CAPTURE = 12,         /**< The call must wait or allocate, under graph capture. */
    STRATA_ERROR_CALLBACK = 13         /**< A callback failed, or a solve did on another rank. */
} strata_status;

/** A few words for a status, such as "out of memory". */
STRATA_API const char *strata_status_name(strata_status status);

/** The cause of this thread's latest failure, valid until its next one. Rows in the text count as
 *  the matrix's input did: from 1 for a file or for base-1 arrays. */
STRATA_API const char *strata_error_message(void);

/** The matrix row of this thread's latest failure, always from 0, or -1 if it has none. */
STRATA_API int64_t strata_error_row(void);

/** The file line of this thread's latest failure, from 1, or -1 if it has none. */
STRATA_API int64_t strata_error_line(void);

#endif
