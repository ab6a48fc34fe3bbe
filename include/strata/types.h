/* The tags that the rest of the API shares.
 *
 * These rules hold in every header:
 * - A struct starts with `size`, which the caller sets to its sizeof. A field left at zero takes
 *   its default, and so does every field when a pointer to options is NULL. `reserved` stays 0.
 * - What a call reads comes before what it writes, but an object that it changes comes first.
 * - A handle is made by a function whose last argument receives it, or NULL on failure. Handles may
 *   be destroyed in any order, and destroying NULL does nothing.
 * - A pointer to vector data is device memory unless the call says otherwise.
 * - An array of the caller's indices has a width, `index`, and counts from `base`, 0 or 1.
 * - A call whose name ends in _complex takes alpha and beta as pointers to one STRATA_C128 each, in
 *   host memory, whatever the matrix's type. With a real matrix they must be real.
 * - Later releases add values to enumerations and fields to the ends of structs. */
#ifndef STRATA_TYPES_H
#define STRATA_TYPES_H

#include <stdint.h>

#ifdef __cplusplus
#define STRATA_LINKAGE extern "C"
#else
#define STRATA_LINKAGE extern
#endif

#ifdef __GNUC__
#define STRATA_API STRATA_LINKAGE __attribute__((visibility("default")))
#else
#define STRATA_API STRATA_LINKAGE
#endif

/** The type of a matrix's values, and of every vector used with it. */
typedef enum strata_type {
    STRATA_F64 = 0,
    STRATA_F32 = 1,
    STRATA_C128 = 2, /**< A real and an imaginary f64, as in C99, C++, Fortran and NumPy. */
    STRATA_C64 = 3   /**< The same in f32. */
} strata_type;

/** "f64", "f32", "c128" or "c64"; NULL past the last type. */
STRATA_API const char *strata_type_name(strata_type type);

/** The size of one value; 0 past the last type. */
STRATA_API int64_t strata_type_bytes(strata_type type);

/** The width of the caller's indices. */
typedef enum strata_index { STRATA_I32 = 0, STRATA_I64 = 1 } strata_index;

/** Where the caller's array lives. In a CPU context both mean ordinary memory. */
typedef enum strata_memory {
    /** Any host memory. The call has finished with the array when it returns. */
    STRATA_HOST = 0,
    /** Memory that the context's GPU can address: its own, a peer's, pinned, managed or, with HMM,
     *  any. The array is read and written in stream order. */
    STRATA_DEVICE = 1
} strata_memory;

/** Whether an operation uses a matrix or its transpose. */
typedef enum strata_op {
    STRATA_PLAIN = 0,
    STRATA_TRANSPOSED = 1,
    /** For a real matrix, the same as the last. Whatever prepares for that prepares for this. */
    STRATA_CONJUGATE_TRANSPOSED = 2
} strata_op;

/** One side of the diagonal. */
typedef enum strata_triangle { STRATA_LOWER = 0, STRATA_UPPER = 1 } strata_triangle;

/** How a dense block with leading dimension ld is stored. */
typedef enum strata_layout {
    STRATA_COLUMN_MAJOR = 0, /**< Element (i, j) is at i + j * ld. */
    STRATA_ROW_MAJOR = 1     /**< Element (i, j) is at i * ld + j. */
} strata_layout;

#endif
