#include "core/arguments.h"

#include <inttypes.h>
#include <string.h>

/* Far above any struct of ours, so that an unset size is caught before it is trusted. */
enum { MAX_STRUCT_BYTES = 4096 };

static size_t struct_bytes(const void *theirs)
{
    return (size_t)*(const int64_t *)theirs;
}

strata_status check_struct(const void *theirs, const char *name)
{
    REQUIRE(theirs != NULL, "%s is NULL", name);
    const size_t bytes = struct_bytes(theirs);
    REQUIRE(bytes > sizeof(int64_t) && bytes <= MAX_STRUCT_BYTES && bytes % sizeof(int64_t) == 0,
            "%s->size is %" PRId64 "; set it to the struct's sizeof", name, (int64_t)bytes);
    return STRATA_OK;
}

strata_status check_reserved(int32_t reserved, const char *name)
{
    if (reserved != 0) {
        return FAIL(STRATA_ERROR_UNSUPPORTED,
                    "%s sets a reserved field, or one that Strata %s does not have; zero the "
                    "struct first, or use a newer library",
                    name, STRATA_PROJECT_VERSION);
    }
    return STRATA_OK;
}

strata_status read_struct(const void *theirs, void *ours, size_t our_bytes, const char *name)
{
    memset(ours, 0, our_bytes);
    if (theirs == NULL) {
        return STRATA_OK;
    }
    TRY(check_struct(theirs, name));
    const size_t bytes = struct_bytes(theirs);
    for (size_t k = our_bytes; k < bytes; k++) {
        TRY(check_reserved(((const unsigned char *)theirs)[k], name));
    }
    memcpy(ours, theirs, bytes < our_bytes ? bytes : our_bytes);
    return STRATA_OK;
}

strata_status write_struct(void *theirs, const void *ours, size_t our_bytes, const char *name)
{
    TRY(check_struct(theirs, name));
    const size_t bytes = struct_bytes(theirs);
    memset(theirs, 0, bytes);
    memcpy(theirs, ours, bytes < our_bytes ? bytes : our_bytes);
    *(int64_t *)theirs = (int64_t)bytes;
    return STRATA_OK;
}

strata_status check_range(int64_t value, int64_t last, const char *name)
{
    REQUIRE(value >= 0 && value <= last, "%s is %" PRId64 ", but its values run from 0 to %" PRId64,
            name, value, last);
    return STRATA_OK;
}

strata_status check_tag(int tag, int last, const char *name)
{
    return check_range(tag, last, name);
}

strata_status check_count(int64_t count, const char *name)
{
    REQUIRE(count >= 0, "%s is negative: %" PRId64, name, count);
    if (count > INT32_MAX) {
        return FAIL(STRATA_ERROR_OVERFLOW, "%s is %" PRId64 ", past the limit of %d", name, count,
                    INT32_MAX);
    }
    return STRATA_OK;
}

static strata_status check_addressable(strata_context *context, const void *array, const char *name)
{
    REQUIRE(context->backend->runtime->can_address(context, array),
            "%s is not memory that GPU %d can address; pass device, pinned or managed memory", name,
            context->device);
    return STRATA_OK;
}

strata_status check_array(strata_context *context, strata_memory memory, const void *array,
                          int64_t count, size_t element_bytes, const char *name)
{
    TRY(check_tag(memory, STRATA_DEVICE, "memory"));
    if (count == 0) {
        return STRATA_OK;
    }
    REQUIRE(array != NULL, "%s is NULL", name);
    REQUIRE((uintptr_t)array % element_bytes == 0, "%s is not aligned to its %zu-byte elements",
            name, element_bytes);
    return memory == STRATA_HOST ? STRATA_OK
                                 : ON_DEVICE(context, check_addressable(context, array, name));
}

strata_status check_optional(strata_context *context, strata_memory memory, const void *array,
                             int64_t count, size_t element_bytes, const char *name)
{
    return check_array(context, memory, array, array != NULL ? count : 0, element_bytes, name);
}

static bool starts_within(Extent inner, Extent outer)
{
    return inner.start != NULL && inner.bytes > 0 && outer.start != NULL &&
           (uintptr_t)inner.start - (uintptr_t)outer.start < outer.bytes;
}

strata_status check_disjoint(Extent first, Extent second)
{
    REQUIRE(!starts_within(first, second) && !starts_within(second, first), "%s and %s overlap",
            first.name, second.name);
    return STRATA_OK;
}

strata_status check_index_form(strata_index index, int32_t base)
{
    TRY(check_tag(index, STRATA_I64, "index"));
    return check_range(base, 1, "base");
}

strata_status check_values(strata_context *context, strata_memory memory, strata_type type,
                           const void *values, int64_t count, const char *name)
{
    return check_array(context, memory, values, count, value_bytes(type, 1), name);
}

/* A block is `runs` stretches of `run_length` adjacent elements, `leading` apart. */
static int64_t run_length(BlockArgument block)
{
    return block.layout == STRATA_COLUMN_MAJOR ? block.rows : block.columns;
}

static int64_t runs(BlockArgument block)
{
    return block.layout == STRATA_COLUMN_MAJOR ? block.columns : block.rows;
}

strata_status check_block(strata_context *context, strata_type type, BlockArgument block,
                          Dense *dense)
{
    TRY(check_tag(block.layout, STRATA_ROW_MAJOR, "layout"));
    TRY(check_count(block.columns, "width"));
    REQUIRE(block.leading >= run_length(block),
            "the leading dimension of %s is %" PRId64 ", but must be at least %" PRId64, block.name,
            block.leading, run_length(block));
    REQUIRE(block.leading <= INT64_MAX / (int64_t)sizeof(double) / (runs(block) + 1),
            "the leading dimension of %s is %" PRId64 ", more than memory can hold", block.name,
            block.leading);
    const bool by_columns = block.layout == STRATA_COLUMN_MAJOR;
    *dense = (Dense){.values = (void *)block.values,
                     .row_stride = by_columns ? 1 : block.leading,
                     .column_stride = by_columns ? block.leading : 1};
    return check_values(context, STRATA_DEVICE, type, block.values, block.rows * block.columns,
                        block.name);
}

static Extent block_extent(strata_type type, BlockArgument block)
{
    const int64_t elements = ((runs(block) - 1) * block.leading) + run_length(block);
    return (Extent){block.name, block.values, value_bytes(type, elements)};
}

/* Whether each run of `high` lies in a gap between the runs of `low`. */
static bool interleave(strata_type type, BlockArgument low, BlockArgument high)
{
    const uintptr_t gap = ((uintptr_t)high.values - (uintptr_t)low.values) / value_bytes(type, 1);
    const int64_t shift = (int64_t)gap % low.leading;
    return low.leading == high.leading && shift >= run_length(low) &&
           shift + run_length(high) <= low.leading;
}

/* Blocks with different leading dimensions count as overlapping if their extents do. */
strata_status check_apart(strata_type type, BlockArgument first, BlockArgument second)
{
    const bool ascending = (uintptr_t)first.values <= (uintptr_t)second.values;
    if (first.rows * first.columns == 0 || second.rows * second.columns == 0 ||
        (ascending ? interleave(type, first, second) : interleave(type, second, first))) {
        return STRATA_OK;
    }
    return check_disjoint(block_extent(type, first), block_extent(type, second));
}

BlockArgument vector_argument(const char *name, const void *values, int64_t rows)
{
    return (BlockArgument){name, values, STRATA_COLUMN_MAJOR, rows, 1, rows};
}

strata_status check_in_place_pair(strata_context *context, strata_type type, BlockArgument b,
                                  BlockArgument x, Dense *dense_b, Dense *dense_x)
{
    TRY(check_block(context, type, b, dense_b));
    TRY(check_block(context, type, x, dense_x));
    return b.values == x.values && b.leading == x.leading ? STRATA_OK : check_apart(type, b, x);
}
