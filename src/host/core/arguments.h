/* Checks of public arguments, made once, above the back ends. `name` is the argument's. */
#ifndef STRATA_CORE_ARGUMENTS_H
#define STRATA_CORE_ARGUMENTS_H

#include "common/scalar.h"
#include "core/error.h"

/* Copies the caller's size-prefixed struct, or NULL, into ours. Fields that it lacks become 0. */
#define READ_STRUCT(theirs, ours) read_struct((theirs), (ours), sizeof *(ours), #theirs)
strata_status read_struct(const void *theirs, void *ours, size_t our_bytes, const char *name);

/* Copies ours into as much as the caller's size-prefixed struct holds. */
#define WRITE_STRUCT(theirs, ours) write_struct((theirs), (ours), sizeof *(ours), #theirs)
strata_status write_struct(void *theirs, const void *ours, size_t our_bytes, const char *name);

/* Fails if WRITE_STRUCT would, so that a call can check its output before it starts. */
strata_status check_struct(const void *theirs, const char *name);

/* A number from 0 to `last`. */
strata_status check_range(int64_t value, int64_t last, const char *name);

/* The same for an enumerator. Its type may be unsigned, but a caller who wrote -1 is told -1. */
strata_status check_tag(int tag, int last, const char *name);

/* A `reserved` field, which a later release may give a meaning. `name` is its struct's. */
strata_status check_reserved(int32_t reserved, const char *name);

strata_status check_type(strata_type type);

/* A factor such as alpha, which kernels round to the type. It may be infinite, but not become so,
 * and for a real type it must be real.
 */
strata_status check_factor(strata_type type, Number factor, const char *name);

/* Reads the c128 that the caller points to. It must still pass check_factor. */
strata_status read_factor(const void *given, const char *name, Number *factor);

/* For a real type, the conjugate transpose becomes the plain one. */
strata_status check_op(strata_type type, strata_op *op, const char *name);

/* A number as messages give it, such as 2 or 2-0.5i. */
typedef struct {
    char text[40];
} NumberText;

NumberText number_text(strata_type type, Number number);

/* A size from 0 to 2^31 - 1. */
strata_status check_count(int64_t count, const char *name);

/* The form of an array of the caller's indices. */
strata_status check_index_form(strata_index index, int32_t base);

#endif
