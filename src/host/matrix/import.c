/* From the caller's CSR, block CSR or triplet arrays to a matrix in the inner form. */
#include "core/arrays.h"
#include "core/trace.h"
#include "core/transfer.h"
#include "matrix/facts.h"
#include "matrix/nodes.h"

#include <inttypes.h>

/* A product with fewer entries is bound by latency, and gains nothing from blocks. */
enum { LEAST_SEARCHED_ENTRIES = 1 << 18 };

/* CSR and triplets differ only in what `csr.row_offsets` holds. Block CSR is imported as the CSR of
 * its graph, and then expanded. */
typedef enum { FROM_CSR, FROM_BORROWED_CSR, FROM_TRIPLETS } Source;

typedef struct {
    Source source;
    strata_csr csr;
    strata_matrix *matrix;
    Arena *scratch;
} Import;

/* One of the caller's index arrays, and the rule that it must meet. */
typedef struct {
    const char *name;
    const void *data;
    int64_t count;
    int64_t last;
    bool are_offsets;
} IndexArray;

static IndexArray row_array(const Import *import)
{
    const strata_csr *csr = &import->csr;
    if (import->source == FROM_TRIPLETS) {
        return (IndexArray){"row_indices", csr->row_offsets, csr->nnz, csr->rows - 1, false};
    }
    const bool left_out = csr->row_offsets == NULL && csr->nnz == 0;
    return (IndexArray){"row_offsets", csr->row_offsets, left_out ? 0 : csr->rows + 1, csr->nnz,
                        true};
}

static IndexArray column_array(const Import *import)
{
    const strata_csr *csr = &import->csr;
    return (IndexArray){"col_indices", csr->col_indices, csr->nnz, csr->cols - 1, false};
}

/* Gives the number of values. */
static strata_status check_blocks(const Import *import, int64_t *values)
{
    const strata_csr *csr = &import->csr;
    TRY(check_count(csr->block_size, "block_size"));
    TRY(check_tag(csr->block_layout, STRATA_ROW_MAJOR, "block_layout"));
    const int64_t size = csr->block_size > 1 ? csr->block_size : 1;
    REQUIRE(size == 1 || import->source != FROM_BORROWED_CSR,
            "block CSR cannot be borrowed, as its values are not in the inner order; "
            "strata_matrix_create takes it");
    TRY(check_count(csr->rows * size, "rows times block_size"));
    TRY(check_count(csr->cols * size, "cols times block_size"));
    TRY(check_count(csr->nnz * size, "nnz times block_size"));
    *values = csr->nnz * size * size;
    return check_count(*values, "the number of values in the blocks");
}

static strata_status check_arguments(strata_context *context, const Import *import)
{
    const strata_csr *csr = &import->csr;
    TRY(check_count(csr->rows, "rows"));
    TRY(check_count(csr->cols, "cols"));
    TRY(check_count(csr->nnz, "nnz"));
    TRY(check_type(csr->type));
    TRY(check_index_form(csr->index, csr->base));
    int64_t values = 0;
    TRY(check_blocks(import, &values));
    REQUIRE(import->source != FROM_BORROWED_CSR ||
                (csr->memory == STRATA_DEVICE && csr->index == STRATA_I32 && csr->base == 0),
            "only device arrays with 32-bit indices from 0 can be borrowed; strata_matrix_create "
            "takes the others");
    const IndexArray rows = row_array(import);
    const size_t width = index_bytes(csr->index, 1);
    TRY(check_array(context, csr->memory, rows.data, rows.count, width, rows.name));
    TRY(check_array(context, csr->memory, csr->col_indices, csr->nnz, width, "col_indices"));
    return check_values(context, csr->memory, csr->type, csr->values, values, "values");
}

static strata_status read_index(strata_context *context, Indices indices, int64_t k, int64_t *index)
{
    union {
        int32_t narrow;
        int64_t wide;
    } copy = {0};
    TRY(host_copy(context, &copy, (const char *)indices.data + index_bytes(indices.width, k),
                  index_bytes(indices.width, 1)));
    *index = indices.width == STRATA_I64 ? copy.wide : copy.narrow;
    return STRATA_OK;
}

/* The row that holds an entry. Only errors ask, so it may read the offsets one at a time. */
static strata_status find_row(const Import *import, const int32_t *row_data, int64_t entry,
                              int64_t *row)
{
    strata_context *context = import->matrix->context;
    const Indices rows = {.data = row_data};
    if (import->source == FROM_TRIPLETS) {
        return read_index(context, rows, entry, row);
    }
    int64_t past = import->csr.rows;
    for (*row = 0; past - *row > 1;) {
        const int64_t middle = (*row + past) / 2;
        int64_t offset = 0;
        TRY(read_index(context, rows, middle, &offset));
        *(offset <= entry ? row : &past) = middle;
    }
    return STRATA_OK;
}

static strata_status report_offset(strata_status status, Indices offsets, int64_t k, int64_t offset,
                                   int64_t nnz)
{
    const int32_t base = offsets.base;
    if (k == 0 && offset != base) {
        return FAIL_AT_ROW(status, 0,
                           "the first offset is %" PRId64 ", but base is %d; they must be equal",
                           offset, base);
    }
    const int64_t row = k > 0 ? k - 1 : 0;
    const bool misses_end = offset > nnz + base || (k + 1 == offsets.count && offset < nnz + base);
    if (misses_end) {
        return FAIL_AT_ROW(status, row,
                           "%s ends at offset %" PRId64 ", but nnz = %" PRId64
                           " means that the offsets end at %" PRId64,
                           row_name(row, base).text, offset, nnz, nnz + base);
    }
    return FAIL_AT_ROW(status, row, "%s ends at offset %" PRId64 ", before it starts",
                       row_name(row, base).text, offset);
}

/* `row_data` is the checked offsets or row indices when the fault is in a column, and else NULL. */
static strata_status report_index(const Import *import, IndexArray array, Indices indices,
                                  int64_t k, const int32_t *row_data)
{
    int64_t index = 0;
    TRY(read_index(import->matrix->context, indices, k, &index));
    const int32_t base = indices.base;
    const bool fits = index <= (int64_t)INT32_MAX + base;
    const strata_status status = fits ? STRATA_ERROR_STRUCTURE : STRATA_ERROR_OVERFLOW;
    if (array.are_offsets) {
        return report_offset(status, indices, k, index, array.last);
    }
    int64_t row = -1;
    if (row_data != NULL) {
        TRY(find_row(import, row_data, k, &row));
    }
    return FAIL_AT_ROW(
        status, row,
        "entry %" PRId64 " of %s%s%s is %" PRId64 ", %soutside the range %d to %" PRId64, k + base,
        array.name, row >= 0 ? ", in " : "", row >= 0 ? row_name(row, base).text : "", index,
        fits ? "" : "too large for 32 bits and ", base, array.last + base);
}

/* Checks an index array, and gives it in 32 bits from 0: a copy in `arena`, unless it is borrowed.
 */
static strata_status take_indices(const Import *import, IndexArray array, Arena *arena,
                                  const int32_t *row_data, const int32_t **taken)
{
    strata_context *context = arena->context;
    const strata_csr *csr = &import->csr;
    int32_t *narrowed = NULL;
    if (import->source != FROM_BORROWED_CSR) {
        narrowed = ARENA_ARRAY(arena, int32_t, array.count);
        TRY(arena_status(arena));
    }
    Indices indices = {.count = array.count, .width = csr->index, .base = csr->base};
    TRY(stage_input(import->scratch, csr->memory, array.data, index_bytes(csr->index, array.count),
                    &indices.data));
    int64_t invalid = -1;
    TRY(context->backend->pattern->narrow(context, indices, array.last, array.are_offsets, narrowed,
                                          &invalid));
    if (invalid >= 0) {
        return report_index(import, array, indices, invalid, row_data);
    }
    arena_free(import->scratch, indices.data);
    *taken = narrowed != NULL ? narrowed : array.data;
    return STRATA_OK;
}

static strata_status take_rows(const Import *import, Arena *arena, const int32_t **taken)
{
    const IndexArray array = row_array(import);
    if (!array.are_offsets || array.count > 0) {
        return take_indices(import, array, arena, NULL, taken);
    }
    const size_t bytes = index_bytes(STRATA_I32, import->csr.rows + 1);
    int32_t *zeros = arena_bytes(arena, bytes);
    TRY(arena_status(arena));
    *taken = zeros;
    return device_fill(arena->context, zeros, 0, bytes);
}

static strata_status assemble(const Import *import, Csr given, const int32_t *entry_rows)
{
    strata_matrix *matrix = import->matrix;
    matrix->input_count = given.nnz;
    return matrix->context->backend->pattern->assemble(&matrix->pattern->arena, given, entry_rows,
                                                       &matrix->pattern->csr, &matrix->arena,
                                                       &matrix->input_map);
}

static strata_status reorder(const Import *import, Csr given, int64_t first_disorder)
{
    strata_context *context = import->matrix->context;
    if (import->source == FROM_BORROWED_CSR) {
        int64_t row = 0;
        TRY(find_row(import, given.offsets, first_disorder, &row));
        return FAIL_AT_ROW(STRATA_ERROR_STRUCTURE, row,
                           "%s has unsorted or repeated columns, so it cannot be borrowed; "
                           "strata_matrix_create takes it",
                           row_name(row, 0).text);
    }
    int32_t *entry_rows = ARENA_ARRAY(import->scratch, int32_t, given.nnz);
    TRY(arena_status(import->scratch));
    TRY(context->backend->pattern->expand_rows(context, given, entry_rows));
    return assemble(import, given, entry_rows);
}

/* `taken` holds the checked arrays, which become the pattern's if they are in order already. */
static strata_status take_pattern(const Import *import, Arena *taken)
{
    Pattern *pattern = import->matrix->pattern;
    Csr given = pattern->csr;
    given.nnz = (int32_t)import->csr.nnz;
    const int32_t *row_data = NULL;
    TRY(take_rows(import, taken, &row_data));
    TRY(take_indices(import, column_array(import), taken, row_data, &given.columns));
    if (import->source == FROM_TRIPLETS) {
        return assemble(import, given, row_data);
    }
    given.offsets = row_data;
    int64_t first_disorder = -1;
    TRY(taken->context->backend->pattern->find_disorder(taken->context, given, &first_disorder));
    if (first_disorder >= 0) {
        return reorder(import, given, first_disorder);
    }
    pattern->csr = given;
    return arena_keep(&pattern->arena, taken, STRATA_OK);
}

static strata_status complete_from_blocks(const Import *import)
{
    strata_matrix *matrix = import->matrix;
    const strata_csr *csr = &import->csr;
    const int32_t size = csr->block_size;
    matrix->input_blocks = (Blocks){matrix->pattern->csr, size, size, NULL};
    matrix->input_layout = csr->block_layout;
    matrix->facts.block_size = csr->rows == csr->cols ? size : 0;
    TRY(pattern_expand(matrix->pattern, size));
    TRY(matrix_complete(matrix));
    matrix->input_count = csr->nnz * size * size;
    return pattern_use_blocks(matrix->pattern, size);
}

/* Blocks are looked for now, since a product must not wait for the device. */
static strata_status complete_from_scalars(strata_matrix *matrix)
{
    const Csr csr = matrix->pattern->csr;
    int32_t size = 1;
    TRY(matrix_complete(matrix));
    if (csr.rows == csr.cols && csr.nnz >= LEAST_SEARCHED_ENTRIES) {
        TRY(matrix_block_size(matrix, &size));
    }
    return pattern_use_blocks(matrix->pattern, size);
}

static strata_status fill_matrix(const Import *import)
{
    strata_matrix *matrix = import->matrix;
    const strata_csr *csr = &import->csr;
    Arena taken = {.context = matrix->context};
    TRY(arena_release(import->scratch, arena_release(&taken, take_pattern(import, &taken))));

    matrix->base = csr->base;
    matrix->borrowed = import->source == FROM_BORROWED_CSR;
    matrix->values = matrix->borrowed ? (void *)csr->values : NULL;
    TRY(csr->block_size > 1 ? complete_from_blocks(import) : complete_from_scalars(matrix));
    TRY(pattern_compress_columns(matrix->pattern));
    if (!matrix->borrowed) {
        TRY(strata_matrix_update(matrix, csr->memory, csr->values));
    }
    return csr->transposed_use ? matrix_prepare_transposed(matrix) : STRATA_OK;
}

static strata_status import_matrix(strata_context *context, Source source, strata_csr csr,
                                   strata_matrix **matrix)
{
    TRACE("matrix import");
    REQUIRE_GIVEN(context);
    Arena scratch = {.context = context};
    Import import = {.source = source, .csr = csr, .scratch = &scratch};
    TRY(check_arguments(context, &import));
    TRY(matrix_new(context, csr.type, (int32_t)csr.rows, (int32_t)csr.cols, &import.matrix));
    return matrix_deliver(import.matrix, ON_DEVICE(context, fill_matrix(&import)), matrix);
}

static strata_status import_csr(strata_context *context, Source source, const strata_csr *csr,
                                strata_matrix **matrix)
{
    REQUIRE_GIVEN(matrix);
    *matrix = NULL;
    REQUIRE_GIVEN(csr);
    strata_csr arrays;
    TRY(READ_STRUCT(csr, &arrays));
    TRY(check_reserved(arrays.reserved, "csr"));
    return import_matrix(context, source, arrays, matrix);
}

strata_status strata_matrix_create(strata_context *context, const strata_csr *csr,
                                   strata_matrix **matrix)
{
    return import_csr(context, FROM_CSR, csr, matrix);
}

strata_status strata_matrix_borrow(strata_context *context, const strata_csr *csr,
                                   strata_matrix **matrix)
{
    return import_csr(context, FROM_BORROWED_CSR, csr, matrix);
}

strata_status strata_matrix_assemble(strata_context *context, const strata_coo *coo,
                                     strata_matrix **matrix)
{
    REQUIRE_GIVEN(matrix);
    *matrix = NULL;
    REQUIRE_GIVEN(coo);
    strata_coo triplets;
    TRY(READ_STRUCT(coo, &triplets));
    TRY(check_reserved(triplets.reserved, "coo"));
    const strata_csr arrays = {
        .rows = triplets.rows,
        .cols = triplets.cols,
        .nnz = triplets.nnz,
        .row_offsets = triplets.row_indices,
        .col_indices = triplets.col_indices,
        .values = triplets.values,
        .type = triplets.type,
        .index = triplets.index,
        .memory = triplets.memory,
        .base = triplets.base,
        .transposed_use = triplets.transposed_use,
    };
    return import_matrix(context, FROM_TRIPLETS, arrays, matrix);
}
