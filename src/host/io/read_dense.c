/* Reading vectors, and blocks of columns. */
#include "core/arrays.h"
#include "core/transfer.h"
#include "io/contents.h"

#include <string.h>

static int64_t place_of(const Contents *contents, int64_t k)
{
    const Triplets *triplets = &contents->triplets;
    return (triplets->columns[k] - 1) * contents->header.rows + triplets->rows[k] - 1;
}

static void scatter(const Contents *contents, void *values)
{
    const Triplets *triplets = &contents->triplets;
    const strata_type type = triplets->type;
    memset(values, 0, value_bytes(type, contents->header.rows * contents->header.cols));
    /* Sums start from -0, which alone leaves the sign of every value as it is. */
    for (int64_t k = 0; k < triplets->count; k++) {
        store(type, values, place_of(contents, k), make_number(-0.0, -0.0));
    }
    for (int64_t k = 0; k < triplets->count; k++) {
        const Number before = load(type, values, place_of(contents, k));
        store(type, values, place_of(contents, k), before + load(type, triplets->values, k));
    }
}

strata_status strata_vector_read(const char *path, strata_type type, int64_t length, void *values)
{
    TRY(check_type(type));
    TRY(check_count(length, "length"));
    TRY(check_values(NULL, STRATA_HOST, type, values, length, "values"));
    Contents contents = contents_for(WANT_VECTOR, type, length);
    const strata_status status = contents_read(path, &contents);
    if (status == STRATA_OK && length > 0) {
        scatter(&contents, values);
    }
    return contents_release(&contents, status);
}

static strata_status read_block(const char *path, Contents *contents, Arena *scratch, void **buffer)
{
    strata_context *context = scratch->context;
    TRY(contents_read(path, contents));
    const size_t bytes =
        value_bytes(contents->triplets.type, contents->header.rows * contents->header.cols);
    void *values = arena_host(scratch, bytes);
    TRY(arena_status(scratch));
    scatter(contents, values);
    TRY(strata_buffer_create(context, (int64_t)bytes, buffer));
    return ON_DEVICE(context, host_copy(context, *buffer, values, bytes));
}

strata_status strata_block_read(strata_context *context, const char *path, strata_type type,
                                int64_t most_values, int64_t *rows, int64_t *width, void **values)
{
    REQUIRE_GIVEN(values);
    *values = NULL;
    REQUIRE_GIVEN(rows);
    REQUIRE_GIVEN(width);
    REQUIRE_GIVEN(context);
    TRY(check_count(most_values, "most_values"));
    Contents contents = contents_for(WANT_BLOCK, type, most_values);
    Arena scratch = {.context = context};
    const strata_status status =
        arena_release(&scratch, read_block(path, &contents, &scratch, values));
    if (status == STRATA_OK) {
        *rows = contents.header.rows;
        *width = contents.header.cols;
    } else {
        strata_buffer_destroy(context, *values);
        *values = NULL;
    }
    return contents_release(&contents, status);
}
