/* Checks of public arguments, made once, above the back ends. `name` is the argument's. */
#ifndef STRATA_CORE_ARGUMENTS_H
#define STRATA_CORE_ARGUMENTS_H

#include "core/context.h"

/* Copies the caller's size-prefixed struct, or NULL, into ours. Fields that it lacks become 0. */
#define READ_STRUCT(theirs, ours) read_struct((theirs), (ours), sizeof *(ours), #theirs)
strata_status read_struct(const void *theirs, void *ours, size_t our_bytes, const char *name);

/* Copies ours into as much as the caller's size-prefixed struct holds. */
#define WRITE_STRUCT(theirs, ours) write_struct((theirs), (ours), sizeof *(ours), #theirs)
strata_status write_struct(void *theirs, const void *ours, size_t our_bytes, const char *name);

/* Whether WRITE_STRUCT will succeed, for calls that should know before they start. */
strata_status check_struct(const void *theirs, const char *name);

/* A number from 0 to `last`. */
strata_status check_range(int64_t value, int64_t last, const char *name);

/* The same for an enumerator. Its type may be unsigned, but a caller who wrote -1 is told -1. */
strata_status check_tag(int tag, int last, const char *name);

/* A `reserved` field, which a later release may give a meaning. `name` is its struct's. */
strata_status check_reserved(int32_t reserved, const char *name);

/* A size from 0 to 2^31 - 1. */
strata_status check_count(int64_t count, const char *name);

/* An array that is there unless it is empty, is aligned for its elements, and lives where the
 * caller says. */
strata_status check_array(strata_context *context, strata_memory memory, const void *array,
                          int64_t count, size_t element_bytes, const char *name);

/* The same for an array that the caller may leave out, as NULL. */
strata_status check_optional(strata_context *context, strata_memory memory, const void *array,
                             int64_t count, size_t element_bytes, const char *name);

/* The bytes of a checked array; none if it is left out. */
typedef struct {
    const char *name;
    const void *start;
    size_t bytes;
} Extent;

strata_status check_disjoint(Extent first, Extent second);

/* The form of an array of the caller's indices. */
strata_status check_index_form(strata_index index, int32_t base);

strata_status check_values(strata_context *context, strata_memory memory, strata_type type,
                           const void *values, int64_t count, const char *name);

/* A block of columns in device memory, as the caller describes it. */
typedef struct {
    const char *name;
    const void *values;
    strata_layout layout;
    int64_t rows;
    int64_t columns;
    int64_t leading;
} BlockArgument;

strata_status check_block(strata_context *context, strata_type type, BlockArgument block,
                          Dense *dense);

/* Two checked blocks that share no element. */
strata_status check_apart(strata_type type, BlockArgument first, BlockArgument second);

/* A vector as a block of one column. */
BlockArgument vector_argument(const char *name, const void *values, int64_t rows);

/* The right side and the result of a solve that may run in place. */
strata_status check_in_place_pair(strata_context *context, strata_type type, BlockArgument b,
                                  BlockArgument x, Dense *dense_b, Dense *dense_x);

#endif
