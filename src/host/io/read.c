/* Reading a matrix, and the vectors that an AmgX file has with it. */
#include "core/arrays.h"
#include "core/trace.h"
#include "core/transfer.h"
#include "io/contents.h"
#include "matrix/matrix.h"

static strata_status read_matrix(strata_context *context, const char *path, Contents *contents,
                                 strata_matrix **matrix)
{
    TRY(contents_read(path, contents));
    const Triplets *triplets = &contents->triplets;
    const strata_coo coo = {.size = sizeof coo,
                            .rows = contents->header.rows,
                            .cols = contents->header.cols,
                            .nnz = triplets->count,
                            .row_indices = triplets->rows,
                            .col_indices = triplets->columns,
                            .values = triplets->values,
                            .type = triplets->type,
                            .base = 1};
    TRY(strata_matrix_assemble(context, &coo, matrix));
    matrix_forget_input_order(*matrix);
    return STRATA_OK;
}

static strata_status upload_vector(const Contents *contents, int which, int64_t length,
                                   Arena *scratch, void **buffer)
{
    if (buffer == NULL || contents->starts[which] < 0 || length == 0) {
        return STRATA_OK;
    }
    const Triplets *numbers = &contents->numbers;
    const strata_type type = contents->triplets.type;
    const size_t bytes = value_bytes(type, length);
    const void *values =
        (const char *)numbers->values + value_bytes(numbers->type, contents->starts[which]);
    if (is_complex(type) && !contents->header.is_complex) {
        void *widened = arena_host(scratch, bytes);
        TRY(arena_status(scratch));
        for (int64_t k = 0; k < length; k++) {
            store(type, widened, k, load(numbers->type, values, k));
        }
        values = widened;
    }
    strata_context *context = scratch->context;
    TRY(strata_buffer_create(context, (int64_t)bytes, buffer));
    return ON_DEVICE(context, host_copy(context, *buffer, values, bytes));
}

static strata_status read_parts(const char *path, Contents *contents, Arena *scratch,
                                strata_matrix **matrix, void **b, void **guess)
{
    TRY(read_matrix(scratch->context, path, contents, matrix));
    TRY(upload_vector(contents, AMGX_RHS, contents->header.rows, scratch, b));
    return upload_vector(contents, AMGX_GUESS, contents->header.cols, scratch, guess);
}

strata_status strata_system_read(strata_context *context, const char *path, strata_type type,
                                 int32_t allow_complex, strata_matrix **matrix, void **b,
                                 void **guess)
{
    TRACE("matrix read");
    void **const vectors[] = {[AMGX_RHS] = b, [AMGX_GUESS] = guess};
    for (int k = 0; k < AMGX_VECTORS; k++) {
        if (vectors[k] != NULL) {
            *vectors[k] = NULL;
        }
    }
    REQUIRE_GIVEN(matrix);
    *matrix = NULL;
    REQUIRE_GIVEN(context);
    Contents contents = contents_for(WANT_MATRIX, type, 0);
    contents.may_turn_complex = allow_complex != 0;
    contents.wants_vectors = b != NULL || guess != NULL;
    Arena scratch = {.context = context};
    const strata_status status =
        arena_release(&scratch, read_parts(path, &contents, &scratch, matrix, b, guess));
    if (status != STRATA_OK) {
        strata_matrix_destroy(*matrix);
        *matrix = NULL;
        for (int k = 0; k < AMGX_VECTORS; k++) {
            if (vectors[k] != NULL) {
                strata_buffer_destroy(context, *vectors[k]);
                *vectors[k] = NULL;
            }
        }
    }
    return contents_release(&contents, status);
}

strata_status strata_matrix_read(strata_context *context, const char *path, strata_type type,
                                 strata_matrix **matrix)
{
    return strata_system_read(context, path, type, 0, matrix, NULL, NULL);
}
